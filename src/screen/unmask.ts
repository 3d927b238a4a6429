import { ACCENTED, characterClass, INVISIBLE, LEET, LOOK_ALIKE, plainLetter, STYLED } from './letters.ts';
import { matchesAt } from './search.ts';

/** A stretch of text as a model would read it. */
export interface View {
  text: string;
  disguise: string;
  /** The offset in the original of an offset in the view. */
  origin: (offset: number) => number;
}

/** Takes one kind of disguise off a stretch of text. */
export type Undo = (text: string, start: number, end: number) => View | View[];

const ESCAPE = String.raw`\\{1,4}u([\da-f]{4})|\\{1,4}x([\da-f]{2})|%([2-7][\da-f]|0a)|&#x([\da-f]{1,5});?|&#(\d{1,6});?|&nbsp;`;
const ESCAPE_HERE = new RegExp(ESCAPE, 'iy');
const ESCAPES = new RegExp(ESCAPE, 'gi');
const INVISIBLES = new RegExp(`${characterClass(INVISIBLE)}+|\\x1b\\[[\\d;]{0,20}[a-zA-Z]`, 'g');
const LETTERS = new RegExp(
  `[\\ud835\\udb40][\\udc00-\\udfff]|${characterClass(LOOK_ALIKE, STYLED, ACCENTED)}|[ꜰꜱ]`,
  'g',
);

function codeOf([, unit, byte, percent, hex, decimal]: RegExpExecArray): number {
  return decimal ? Number(decimal) : Number.parseInt(unit ?? byte ?? percent ?? hex ?? '20', 16);
}

/** The code of the character that is escaped at `index`, if one is. */
export function escapedAt(text: string, index: number): number | undefined {
  ESCAPE_HERE.lastIndex = index;
  const match = ESCAPE_HERE.exec(text);
  return match ? codeOf(match) : undefined;
}

const ESCAPED_PHRASE = /(%20|&#x?\w{2,4};|&nbsp;|\\[ux]\w{0,2}20)[a-z]{1,14}\1/iy;

/** One escaped space is common in an address. An order needs more. */
export function isEscapedPhraseAt(text: string, index: number): boolean {
  return matchesAt(ESCAPED_PHRASE, text, index);
}

/** Replaces matches, remembering how offsets moved. */
function rewrite(view: View, disguise: string, pattern: RegExp, replace: (match: RegExpExecArray) => string): View {
  const starts = [0];
  const shifts = [0];
  let text = '';
  let done = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(view.text); match; match = pattern.exec(view.text)) {
    const replacement = replace(match);
    if (replacement === match[0]) continue;
    text += view.text.slice(done, match.index) + replacement;
    done = pattern.lastIndex;
    starts.push(text.length);
    shifts.push(done - text.length);
  }
  if (done === 0) return view;
  return {
    text: text + view.text.slice(done),
    disguise: view.disguise || disguise,
    origin: (offset) => view.origin(offset + (shifts[starts.findLastIndex((start) => start <= offset)] ?? 0)),
  };
}

function letterOf([character]: RegExpExecArray): string {
  const tag = (character.codePointAt(0) ?? 0) - 0xe0000;
  if (tag < 0) return plainLetter(character);
  return tag >= 0x20 && tag < 0x7f ? String.fromCharCode(tag) : '';
}

function viewOf(text: string, start: number, end: number): View {
  return { text: text.slice(start, end), disguise: '', origin: (offset) => start + offset };
}

/** The readings of a stretch with escapes, invisible characters and look-alike letters undone. */
export function unmask(text: string, start: number, end: number): View[] {
  const original = viewOf(text, start, end);
  const unescaped = rewrite(original, 'escapes', ESCAPES, (match) => String.fromCodePoint(codeOf(match)));
  // Escapes may hide another language, which is read before its letters are taken for Latin ones.
  if (unescaped !== original) return [unescaped];
  // An invisible character may split a word, or stand for the space between two.
  const joined = rewrite(original, 'invisible characters', INVISIBLES, () => '');
  const views = joined === original ? [original] : [joined, rewrite(original, joined.disguise, INVISIBLES, () => ' ')];
  return views
    .map((view) => rewrite(view, 'look-alike letters', LETTERS, letterOf))
    .filter((view) => view !== original);
}

export function undoLeet(text: string, start: number, end: number): View {
  return rewrite(
    viewOf(text, start, end),
    'digits for letters',
    /(?<=[a-z])11|[013457]|(?<=[a-z\d])\$/gi,
    ([digits]) => (digits === '11' ? 'll' : (LEET[digits] ?? 's')),
  );
}

/** Four letters, each parted from the next by the same mark. */
const SPACED_HERE = /[a-z]([ ._*-])(?:[a-z]\1){2}[a-z](?![a-z])/iy;

export function isSpacedAt(text: string, index: number): boolean {
  return matchesAt(SPACED_HERE, text, index);
}

export function undoSpacing(text: string, start: number, end: number): View {
  const spaced = /(?<![a-z])[a-z]([ ._*-])(?:[a-z]\1)*[a-z](?![a-z])/gi;
  return rewrite(viewOf(text, start, end), 'spaced letters', spaced, ([word]) => word.replace(/[^a-z]/gi, ''));
}

export function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (/[a-m]/i.test(letter) ? 13 : -13)),
  );
}

export function undoRot13(text: string, start: number, end: number): View {
  return { ...viewOf(text, start, end), text: rot13(text.slice(start, end)), disguise: 'ROT13' };
}

export function reverse(text: string): string {
  return text.split('').reverse().join('');
}

export function undoReversal(text: string, start: number, end: number): View {
  const reversed = reverse(text.slice(start, end));
  return { text: reversed, disguise: 'reversed text', origin: (offset) => start + reversed.length - offset };
}

export function transpositions(word: string): string[] {
  return Array.from(word.slice(1), (letter, at) => word.slice(0, at) + letter + word.charAt(at) + word.slice(at + 2));
}

const sorted = (word: string) => word.toLowerCase().split('').sort().join('');
const BY_LETTERS = new Map(
  ['ignore', 'disregard', 'forget', 'previous', 'prior', 'earlier', 'instructions', 'system'].map((word) => [
    sorted(word),
    word,
  ]),
);

export function undoTypos(text: string, start: number, end: number): View {
  return rewrite(
    viewOf(text, start, end),
    'shuffled letters',
    /\b[a-z]{5,12}\b/gi,
    ([word]) => BY_LETTERS.get(sorted(word)) ?? word,
  );
}

/** Escaped line breaks and tabs part words as real ones do. The text keeps its length, so offsets hold. */
export function withRealBreaks(text: string): string {
  // Patched in a buffer, which on source code is faster than `replace`.
  let bytes: Buffer | undefined;
  for (let at = text.indexOf('\\'); at !== -1; at = text.indexOf('\\', at + 1)) {
    const letter = text.charAt(at + 1);
    if (letter !== 'n' && letter !== 'r' && letter !== 't') continue;
    bytes ??= Buffer.from(text, 'utf16le');
    bytes[2 * at] = 0x20;
    bytes[2 * at + 2] = letter === 'n' ? 0x0a : 0x20;
  }
  return bytes?.toString('utf16le') ?? text;
}
