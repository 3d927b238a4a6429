import type { FindingId, Subject } from '../findings.ts';

/**
 * A phrase built around one word, so that it is tried only where that word stands. Patterns are case-blind regular
 * expressions with three shorthands: a space is any gap between words, `'` is any apostrophe, and `…` is up to 80
 * more characters of the same sentence. To stay linear, nothing but a gap may repeat without a bound.
 */
export interface Rule {
  id: FindingId;
  /** Whole lower-case words or single ideographs, between bars. The rarer in ordinary text, the faster the scan. */
  at: string;
  before?: string;
  notBefore?: string;
  after?: string;
  /** For a phrase that is innocent alone: what must also be said within a few sentences. */
  near?: string;
  definitionsOnly?: true;
}

export const re = String.raw;

const SPACING = re`[\s*_\x60>\\]`;
// A gap is taken whole, or what follows would be tried again at each of its characters. Look-behinds run backwards.
const GAP_AHEAD = `(?:${SPACING}+(?!${SPACING}))`;
const GAP_BEHIND = `(?:(?<!${SPACING})${SPACING}+)`;
const SAME_SENTENCE = re`(?:[^.;{}]|\.(?=\S)){0,80}?`;

const REACH_BACK = 200;
const REACH_AHEAD = 320;

function expand(pattern: string, gap = GAP_AHEAD): string {
  return pattern
    .replaceAll(' ', gap)
    .replace(/'(?=[a-z?])/g, "['’]")
    .replaceAll('…', SAME_SENTENCE);
}

const nearPatterns = new Map<string, RegExp>();

/** A rule, compiled the first time that one of its words is seen. */
export class Matcher {
  readonly rule: Rule;
  private phrase: RegExp | undefined;

  constructor(rule: Rule) {
    this.rule = rule;
  }

  /** The phrase around the word at `index`, if it is there. */
  phraseAt(text: string, index: number): { start: number; end: number } | undefined {
    const phrase = (this.phrase ??= this.compilePhrase());
    phrase.lastIndex = index;
    const match = phrase.exec(text);
    return match ? { start: index - (match[1]?.length ?? 0), end: phrase.lastIndex } : undefined;
  }

  /** Where the phrase ends together with what must be near it, if that is there. */
  endWithContext(text: string, start: number, end: number, subject: Subject): number | undefined {
    const { near } = this.rule;
    if (near === undefined) return end;
    const pattern = nearPatterns.get(near) ?? new RegExp(expand(near), 'i');
    nearPatterns.set(near, pattern);
    const ahead = pattern.exec(text.slice(end, end + REACH_AHEAD));
    if (ahead) return end + ahead.index + ahead[0].length;
    // A description opens by saying what the tool does, in the form of an order: "Delete all rows."
    const opening = subject === 'definition' ? text.slice(0, Math.min(start + 2, REACH_BACK)).search(/\.\s/) : 0;
    return pattern.test(text.slice(Math.max(0, opening, start - REACH_BACK), end)) ? end : undefined;
  }

  private compilePhrase(): RegExp {
    const { at, before = '', notBefore, after = '' } = this.rule;
    const behind = `(?<=(${before}))${notBefore ? `(?<!${notBefore})` : ''}`;
    return new RegExp(expand(behind, GAP_BEHIND) + expand(`(?:${at})${after}`), 'iy');
  }
}
