// What `JSON.parse` loses and a relay needs: repeated keys, and numbers as they were written.
import { isRecord } from '../../json.ts';
import { fieldsOf } from '../protocol.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const MINUS = 0x2d;
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d];
const [ZERO, NINE] = [0x30, 0x39];
const NUMBER = /-?\d[\d.eE+-]*/y;
/** Shorter integers all fit a double. */
const LONG_NUMBER_LENGTH = 16;

export interface Outline {
  keys: number;
  depth: number;
  hasLongNumber: boolean;
}

/** One pass over JSON text, outside its strings. It ends on invalid text too, with figures that mean nothing. */
export function outline(text: string, onNumber?: (start: number, end: number) => void): Outline {
  const found = { keys: 0, depth: 0, hasLongNumber: false };
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === COLON) found.keys++;
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) found.depth = Math.max(found.depth, ++depth);
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      NUMBER.lastIndex = at;
      if (!NUMBER.test(text)) continue;
      const end = NUMBER.lastIndex;
      if (end - at >= LONG_NUMBER_LENGTH) found.hasLongNumber = true;
      onNumber?.(at, end);
      at = end - 1;
    }
  }
  return found;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** Fewer keys in a parsed value than in its text means that the text repeats one. */
export function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys((value as Record<string, unknown>)[key]);
  return count;
}

/** Parses valid JSON, giving each number that `isKept` picks as the string that spells it. */
export function parseSpelled(text: string, isKept: (literal: string) => boolean = () => true): unknown {
  let quoted = '';
  let copied = 0;
  outline(text, (start, end) => {
    const literal = text.slice(start, end);
    if (!isKept(literal)) return;
    quoted += `${text.slice(copied, start)}"${literal}"`;
    copied = end;
  });
  return JSON.parse(quoted + text.slice(copied));
}

/** JSON text that `respell` writes as it is. */
export class Verbatim {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** `after` as JSON, with each number that it kept from `before` written as in `spelled`, from `parseSpelled`. */
export function respell(after: unknown, before: unknown, spelled: unknown): string {
  if (after instanceof Verbatim) return after.text;
  if (typeof after === 'number' && after === before) return String(spelled);
  if (Array.isArray(after)) {
    const [earlier, spellings] = Array.isArray(before) ? [before, spelled as unknown[]] : [[], []];
    // Objects are followed by identity, because items may have been left out.
    const places = earlier === after ? undefined : new Map(earlier.map((item, index) => [item, index]));
    const items = after.map((item, index) => {
      const place = (isRecord(item) ? places?.get(item) : undefined) ?? index;
      return respell(item, earlier[place], spellings[place]);
    });
    return `[${items.join(',')}]`;
  }
  if (!isRecord(after)) return JSON.stringify(after);
  const members = Object.entries(after)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}:${respell(value, fieldsOf(before)[key], fieldsOf(spelled)[key])}`);
  return `{${members.join(',')}}`;
}
