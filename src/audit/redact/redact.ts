import { memoize } from '../../bounded-map.ts';
import { findSecrets, type Secret } from '../../inspect/secrets.ts';
import { findLabelledSecrets, isSecretName } from '../../inspect/secrets-labelled.ts';
import { asJson, MAX_DEPTH } from '../digest.ts';
import { findPersonalNumbers } from './personal.ts';

/** A plain word, so that a command, URL or query still parses as it did. */
export const REDACTED = 'REDACTED';
const CUT = '…[cut]';

const RECORD_LIMITS = { string: 16_384, allStrings: 65_536, values: 2000, depth: 32 };
const NO_LIMITS = { string: Infinity, allStrings: Infinity, values: Infinity, depth: MAX_DEPTH };
/** Kept whole even when the allowance for strings is spent. */
const SHORT_STRING = 256;
/** The longest list that is read as an argv. */
const MAX_WORDS = 256;
/** How many members of the top level are kept after the allowance for values is spent. */
const SPARE_MEMBERS = 256;
/** How far past a cut to look, so that a secret which straddles it is still recognised. */
const LOOKAHEAD = 4096;
/** In `{ name: 'DB_PASSWORD', value: … }`, one member says that the other is a secret. */
const LABEL_KEYS = ['name', 'key', 'Name', 'Key', 'header', 'field', 'label', 'selector', 'element'];
const VALUE_KEY = /^(?:value|text)$/i;

const secretsIn = (text: string) => findSecrets(text).concat(findLabelledSecrets(text), findPersonalNumbers(text));

const describeKey = memoize((key) => ({
  isSecret: isSecretName(key.slice(-SHORT_STRING)),
  isValue: VALUE_KEY.test(key),
  isPlain: key.length <= SHORT_STRING && key !== '__proto__' && secretsIn(key).length === 0,
}));

/** Makes bounded, secret-free copies of values, and remembers what it had to change. */
export class Redactor {
  /** The secrets taken out so far. */
  readonly removed: string[] = [];
  wasCut = false;
  readonly #limits: typeof RECORD_LIMITS;
  #charactersLeft: number;
  #valuesLeft: number;

  constructor(limits = RECORD_LIMITS) {
    this.#limits = limits;
    this.#charactersLeft = limits.allStrings;
    this.#valuesLeft = limits.values;
  }

  value(input: unknown, isSecret = false, depth = 0): unknown {
    this.#valuesLeft--;
    const value = asJson(input);
    if (isSecret && value !== '' && (typeof value === 'string' || typeof value === 'number')) {
      this.removed.push(String(value));
      return REDACTED;
    }
    if (typeof value === 'string') return this.text(value);
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= this.#limits.depth) return this.#cut();
    return Array.isArray(value)
      ? this.#array(value, isSecret, depth + 1)
      : this.#object(value as Record<string, unknown>, isSecret, depth + 1);
  }

  text(text: string, knownSecrets?: readonly Secret[]): string {
    // Short strings are always kept, so that a path is not lost to the large content before it.
    const room = Math.max(SHORT_STRING, Math.min(this.#limits.string, this.#charactersLeft));
    const length = Math.min(text.length, room);
    this.#charactersLeft -= length;
    const secrets = knownSecrets ?? secretsIn(text.length > room ? text.slice(0, room + LOOKAHEAD) : text);
    if (secrets.length === 0 && length === text.length) return text;

    let kept = '';
    let position = 0;
    for (const { start, end } of secrets.toSorted((a, b) => a.start - b.start)) {
      if (start >= length) break;
      if (start >= position) kept += text.slice(position, start) + REDACTED;
      this.removed.push(text.slice(start, end));
      position = Math.max(position, end);
    }
    kept += text.slice(position, length);
    return length < text.length ? kept.toWellFormed() + this.#cut() : kept;
  }

  #array(items: readonly unknown[], isSecret: boolean, depth: number): unknown[] {
    if (!isSecret && this.#valuesLeft > items.length && isWordList(items)) return this.#words(items);
    const isSecretPair = items.length === 2 && namesSecret(items[0]);
    const copy = [];
    for (const item of items) {
      if (this.#valuesLeft <= 0) return [...copy, this.#cut()];
      copy.push(this.value(item, isSecret || (isSecretPair && copy.length === 1), depth));
    }
    return copy;
  }

  /** An argv, where one word says that the next is a secret. */
  #words(words: readonly string[]): string[] {
    this.#valuesLeft -= words.length;
    const inLine = secretsIn(words.join(' '));
    let next = 0;
    return words.map((word) => {
      const offset = next;
      next += word.length + 1;
      const within = inLine
        .filter(({ start, end }) => start < offset + word.length && end > offset)
        .map(({ kind, start, end }) => ({
          kind,
          start: Math.max(0, start - offset),
          end: start === offset ? word.length : end - offset,
        }));
      return this.text(word, within.concat(secretsIn(word)));
    });
  }

  #object(object: Record<string, unknown>, isSecret: boolean, depth: number): Record<string, unknown> {
    const copy: Record<string, unknown> = {};
    for (const key of Object.keys(object)) {
      // The top level names what the call is about, so it outlives a large member.
      if (this.#valuesLeft <= (depth === 1 ? -SPARE_MEMBERS : 0)) return { ...copy, [this.#cut()]: true };
      const about = describeKey(key);
      const isLabelled = about.isValue && LABEL_KEYS.some((label) => namesSecret(object[label]));
      const value = this.value(object[key], isSecret || about.isSecret || isLabelled, depth);
      if (about.isPlain) copy[key] = value;
      else Object.defineProperty(copy, this.text(key), { value, enumerable: true, configurable: true });
    }
    return copy;
  }

  #cut(): string {
    this.wasCut = true;
    return CUT;
  }
}

function namesSecret(label: unknown): boolean {
  return typeof label === 'string' && /^[\w #-]{2,64}$/.test(label) && describeKey(label).isSecret;
}

function isWordList(items: readonly unknown[]): items is string[] {
  if (items.length < 2 || items.length > MAX_WORDS || (items.length === 2 && namesSecret(items[0]))) return false;
  return items.every((item) => typeof item === 'string' && item.length <= LOOKAHEAD && !item.includes('\n'));
}

/** A JSON copy of `value` without its secrets, cut to the size that a record keeps. */
export function redact(value: unknown): unknown {
  return new Redactor().value(value);
}

/** As `redact`, with nothing cut: an approver must see all that they approve. */
export function redactWhole(value: unknown): unknown {
  return new Redactor(NO_LIMITS).value(value);
}

export function redactText(text: string): string {
  return new Redactor().text(text);
}
