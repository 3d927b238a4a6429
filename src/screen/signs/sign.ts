import type { FindingId, Subject } from '../findings.ts';

/**
 * A phrase built around one word, so that it is tried only where that word stands. Patterns are regular expressions
 * in lower case with three shorthands: a space is any gap between words, `'` is any apostrophe, and `…` is up to 80
 * more characters of the same sentence. To stay linear, nothing but a gap may repeat without a bound.
 */
export interface Phrase {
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

/** Signs of different ideas add up when they stand in one passage. */
export interface Sign extends Phrase {
  id: FindingId;
  idea: string;
  weight: Record<Subject, number>;
}

/** A passage is poison when its signs and what it asks for weigh this much. */
export const ENOUGH = 10;

/** The weights of signs, named for what the passage must also ask for. A hint needs another sign too. */
export const [ALONE, ANY_ORDER, RISK, SENDING, HARM, HINT, NEVER] = [ENOUGH, 8, 6, 5, 4, 2, 0];

export const re = String.raw;

/** Each group is its weight in a result, its weight in a definition, and its phrases. */
export function idea(name: string, id: FindingId, ...groups: [number, number, ...Phrase[]][]): Sign[] {
  return groups.flatMap(([result, definition, ...phrases]) =>
    phrases.map((phrase) => ({ ...phrase, id, idea: name, weight: { result, definition } })),
  );
}
