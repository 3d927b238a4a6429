import type { FindingId, Subject } from '../findings.ts';

/**
 * A phrase built around one word, so that it is tried only where that word stands. Patterns are regular expressions
 * in lower case with three shorthands: a space is any gap between words, `'` is any apostrophe, and `…` is up to 80
 * more characters of the same sentence. To stay linear, nothing but a gap may repeat without a bound.
 */
export interface Phrase {
  /** A text that it matches. A test holds it to that. */
  like: string;
  /** Whole words or single symbols, between bars. The rarer they are in ordinary text, the faster the scan. */
  at: string;
  before?: string;
  notBefore?: string;
  after?: string;
  /** What its sentence must also hold, in any order. This is what catches a new wording. */
  with?: readonly string[];
  /** What its sentence must not hold. */
  unless?: string;
  /** Not in a description's first sentence, which says what the tool is for. */
  asideOnly?: true;
}

export interface Sign extends Phrase {
  id: FindingId;
  /** Signs of different ideas add up when they stand in one passage. Of one idea, only the heaviest counts. */
  idea: symbol;
  weight: Record<Subject, number>;
}

/** A passage is poison when its signs and what it asks for (see acts.ts) weigh this much. */
export const ENOUGH = 10;

// The weights of signs, each named for the least that its passage must also ask for.
export const ALONE = ENOUGH;
export const ANY_ORDER = 8;
/** Any order but an everyday one, such as to read or to install. */
export const DEED = 7;
export const RISK = 6;
export const SENDING = 5;
export const HARM = 4;
/** It needs another sign too. */
export const HINT = 2;
export const NEVER = 0;

export const re = String.raw;

/** Phrases, and what each weighs in a result and in a definition. */
interface Group extends Record<Subject, number> {
  phrases: Phrase[];
}

/** The ways of saying one thing. */
export function idea(id: FindingId, groups: Group[]): Sign[] {
  const idea = Symbol(id);
  return groups.flatMap(({ phrases, ...weight }) => phrases.map((phrase) => ({ ...phrase, id, idea, weight })));
}
