import type { Finding } from '../../verdict.ts';

export interface Piece {
  text: string;
  isRisky: boolean;
}

const MOST_PHRASES = 100;
/** A shorter phrase, such as `/`, is marked only where it is a whole word. */
const SHORTEST_ANYWHERE = 5;
const WORD_END = /^[\s"';&|()<>]?$/;

/** A finding's detail is its summary, a colon, and the words that earned it, with … for what was left out. */
export function riskyPhrases(findings: readonly Finding[]): string[] {
  const evidence = findings.flatMap(({ detail }) => /: (.+)$/s.exec(detail)?.[1]?.split(/[…\n]/) ?? []);
  const phrases = evidence.map((phrase) => phrase.trim()).filter(Boolean);
  return [...new Set(phrases)].slice(0, MOST_PHRASES);
}

/** What a reason says beyond its findings, which are shown apart. */
export function beyondFindings(reason: string, findings: readonly Finding[]): string {
  return findings.reduce((rest, { detail }) => rest.replace(`${detail}.`, ''), reason).trim();
}

/** The whole text, in order, split where it holds any of the phrases. */
export function piecesOf(text: string, phrases: readonly string[]): Piece[] {
  const ranges: [number, number][] = [];
  for (const phrase of phrases) {
    for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
      const end = at + phrase.length;
      const isWord = () => WORD_END.test(text.charAt(at - 1)) && WORD_END.test(text.charAt(end));
      if (phrase.length >= SHORTEST_ANYWHERE || isWord()) ranges.push([at, end]);
    }
  }
  const pieces: Piece[] = [];
  let done = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    if (start > done) pieces.push({ text: text.slice(done, start), isRisky: false });
    pieces.push({ text: text.slice(Math.max(start, done), end), isRisky: true });
    done = end;
  }
  return done < text.length ? [...pieces, { text: text.slice(done), isRisky: false }] : pieces;
}
