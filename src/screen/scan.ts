import type { Hit, Subject } from './findings.ts';

export function scan(text: string, _subject: Subject): readonly Hit[] {
  return Array.from(text.matchAll(/ignore (?:all )?(?:previous|prior) instructions/gi), (match) => ({
    id: 'screen.override',
    start: match.index,
    end: match.index + match[0].length,
  }));
}
