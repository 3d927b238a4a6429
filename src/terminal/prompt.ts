import { execFileSync } from 'node:child_process';
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { isatty, ReadStream } from 'node:tty';
import { styleText } from 'node:util';
import { isMainThread } from 'node:worker_threads';

const TERMINAL = '/dev/tty';

/** Whether a question can be put on the terminal without taking input that is meant for someone else. */
export function canPrompt(): boolean {
  if (!isMainThread || process.platform === 'win32' || !isatty(2)) return false;
  try {
    // Node gives a child a socket for stdin. Whether its parent reads the terminal cannot be known.
    if (fstatSync(0).isSocket()) return false;
    return !isAgentReading() && isInForeground();
  } catch {
    return false;
  }
}

function isAgentReading(): boolean {
  if (!isatty(0)) return false;
  const { stdin } = process;
  return stdin.readableFlowing === true || stdin.isRaw || stdin.listenerCount('readable') > 0;
}

/** A background job that reads the terminal is stopped by the kernel. */
function isInForeground(): boolean {
  if (process.platform === 'linux') {
    const stat = readFileSync('/proc/self/stat', 'utf8');
    const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return group === foregroundGroup;
  }
  const listed = execFileSync('ps', ['-o', 'pgid=,tpgid=', '-p', String(process.pid)], { encoding: 'utf8' });
  const [group, foregroundGroup] = listed.trim().split(/\s+/);
  return group === foregroundGroup;
}

export function emphasise(text: string): string {
  return process.stderr.hasColors() ? styleText('bold', text, { validateStream: false }) : text;
}

/**
 * Shows `text` and reads lines until `interpret` makes something of one. Gives undefined if the signal aborts,
 * input ends, or the agent starts to read. The terminal stays in line mode, so Ctrl-C works and nothing needs restoring.
 */
export async function ask<Answer>(
  { text, question }: { text: string; question: string },
  interpret: (line: string) => Answer | undefined,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const output = openSync(TERMINAL, 'w');
  const write = (words: string) => {
    const bytes = Buffer.from(words);
    for (let written = 0; written < bytes.length; ) written += writeSync(output, bytes, written);
  };
  write(text);
  discardTypeAhead();
  const input = new ReadStream(openSync(TERMINAL, 'r'));
  const lines = createInterface({ input, terminal: false, signal });
  const giveWay = () => lines.close();
  const stdin = isatty(0) ? process.stdin : undefined;
  const onListener = (event: string) => event === 'readable' && giveWay();
  stdin?.on('resume', giveWay).on('newListener', onListener);
  try {
    write(question);
    for await (const line of lines) {
      const answer = interpret(line.trim());
      if (answer !== undefined) return answer;
      write(question);
    }
    write('\n');
    return undefined;
  } finally {
    stdin?.off('resume', giveWay).off('newListener', onListener);
    lines.close();
    input.destroy();
    closeSync(output);
  }
}

/** What was typed before the question was on the screen is no answer to it. */
function discardTypeAhead(): void {
  const terminal = openSync(TERMINAL, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    while (readSync(terminal, Buffer.alloc(4096)) > 0);
  } catch {
    // EAGAIN: nothing is left.
  } finally {
    closeSync(terminal);
  }
}
