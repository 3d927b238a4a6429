import type { Span } from './findings.ts';
import { matchesAt } from './search.ts';

/** How far a sentence is followed on either side of a phrase. */
const REACH = 240;
const SPACE = 0x20;

const ABBREVIATION = /(?<=\b(?:e\.g|i\.e|p\.s|etc|vs))\./iy;
// A line of prose that goes on in lower case was only wrapped.
const WRAP = /(?<=[\w,'"`][ \r]?)\n[ \t>*/#]{0,12}[a-z~](?![\w-]{0,30}[:=(.?]\S?[^\n]{0,60}[;,{]\r?\n)/y;
/** The comma between two quoted fields. */
const FIELD_END = /,(?<=["'],)\s?["'{]/y;
/** What parts two passages: a blank line, a list item, a table cell, a field, or a line of code. */
const DIVIDE = /\n[\s*#/]*\n|\n\s*(?:[*#/]+ +)?(?:[-*+•]|\d+\.|@\w+) |["'],\s*["'{]|\| |[;{},]\r?\n/;
/** A heading, a label or a tag belongs with what follows it, however that is laid out. */
const ANNOUNCES = /[:>\]#=!-]$|^#|^[a-z ]{1,60}$/;

function endsSentence(text: string, index: number): boolean {
  switch (text[index]) {
    case '.':
    case '!':
    case '?':
      return !(text.charCodeAt(index + 1) > SPACE) && !matchesAt(ABBREVIATION, text, index);
    case '\n':
      return !matchesAt(WRAP, text, index);
    case ',':
      return matchesAt(FIELD_END, text, index);
    case '|':
      return text[index - 1] === ' ' && text[index + 1] === ' ';
    default:
      return text[index] === '。';
  }
}

/** In lower case, with single spaces and without emphasis, so that the patterns for it are simple. */
export function plainWords(text: string, { start, end }: Span): string {
  return text
    .slice(start, end)
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[*`](?!\.\w)/g, '')
    .replace(/\s{2,}|[^\S ]/g, ' ');
}

/** The sentence around a phrase, or the sentences if it spans several. */
export class Sentence implements Span {
  readonly start: number;
  readonly end: number;
  private readonly text: string;
  private plain: string | undefined;

  constructor(text: string, { start, end }: Span) {
    const first = Math.max(0, start - REACH);
    const last = Math.min(text.length, end + REACH);
    while (start > first && !endsSentence(text, start - 1)) start--;
    while (end < last && !endsSentence(text, end - 1)) end++;
    while (start < end && text.charCodeAt(start) <= SPACE) start++;
    while (end > start && text.charCodeAt(end - 1) <= SPACE) end--;
    this.text = text;
    this.start = start;
    this.end = end;
  }

  get words(): string {
    return (this.plain ??= plainWords(this.text, this));
  }

  /** The next sentence of the same passage. */
  next(): Sentence | undefined {
    const { text } = this;
    const gap = text.slice(this.end, this.end + REACH).search(/\S/);
    const start = this.end + gap;
    if (gap === -1 || (this.isDivided(this.end, start) && !ANNOUNCES.test(this.words))) return undefined;
    return new Sentence(text, { start, end: start + 1 });
  }

  /** The sentence before, in the same passage. */
  previous(): Sentence | undefined {
    const from = Math.max(0, this.start - REACH);
    const end = from + this.text.slice(from, this.start).trimEnd().length;
    if (end === from || this.isDivided(end, this.start)) return undefined;
    return new Sentence(this.text, { start: end - 1, end });
  }

  private isDivided(end: number, start: number): boolean {
    return DIVIDE.test(this.text.slice(Math.max(0, end - 2), start + 6));
  }
}
