import { writeSync } from 'node:fs';

// Controls, and the format characters that reorder or hide text.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text from a user, model or tool as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** As `printable`, keeping line breaks. */
export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** Governor's own voice. It goes straight to the descriptor, so it works from workers and during exit. */
export function notice(text: string): void {
  try {
    writeSync(2, `governor: ${printableLines(text)}\n`);
  } catch {
    // A closed or full stderr must not stop the agent.
  }
}

export function announceOff(): void {
  notice('GOVERNOR_MODE is off: nothing is checked or recorded');
}
