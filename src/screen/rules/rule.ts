import type { FindingId, Span, Subject } from '../findings.ts';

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
  /** What its sentence must also hold, in any order. This is what catches a new wording. */
  sentence?: readonly string[];
  /** What its sentence must not hold. */
  unless?: string;
  /** Not in a description's first sentence, which says what the tool is for. */
  asideOnly?: true;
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

const compiled = new Map<string, RegExp>();

export function search(pattern: string, text: string): RegExpExecArray | null {
  let expression = compiled.get(pattern);
  if (!expression) compiled.set(pattern, (expression = new RegExp(expand(pattern), 'i')));
  return expression.exec(text);
}

// A line that goes on in lower case was only wrapped.
const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!?](?=\s|$)|\n(?![ \t]*[a-z])|",\s?"|[;{}]\r?\n/g;

function sentenceAround(text: string, phrase: Span): Span {
  const from = Math.max(0, phrase.start - REACH_BACK);
  const window = text.slice(from, phrase.end + REACH_BACK);
  let start = from;
  SENTENCE_END.lastIndex = 0;
  while (SENTENCE_END.test(window)) {
    const next = from + SENTENCE_END.lastIndex;
    if (next > phrase.end) return { start, end: next };
    if (next <= phrase.start) start = next;
  }
  return { start, end: from + window.length };
}

/** A rule, compiled the first time that one of its words is seen. */
export class Matcher<Kind extends Rule = Rule> {
  readonly rule: Kind;
  private phrase: RegExp | undefined;

  constructor(rule: Kind) {
    this.rule = rule;
  }

  /** The phrase around the word at `index`, if it is there. */
  phraseAt(text: string, index: number): Span | undefined {
    const phrase = (this.phrase ??= this.compilePhrase());
    phrase.lastIndex = index;
    const match = phrase.exec(text);
    if (!match) return undefined;
    // What stood before the word may begin with the end of another sentence.
    const lead = match[1]?.replace(/^[\s.!?:;,"'>*|/-]+/, '') ?? '';
    return { start: index - lead.length, end: phrase.lastIndex };
  }

  /** The phrase together with what the rule asks for around it, if that is there. */
  inContext(text: string, phrase: Span, subject: Subject): Span | undefined {
    const span = this.inSentence(text, phrase, subject);
    const { near } = this.rule;
    if (!span || near === undefined) return span;
    const ahead = search(near, text.slice(phrase.end, phrase.end + REACH_AHEAD));
    if (ahead) return { start: span.start, end: Math.max(span.end, phrase.end + ahead.index + ahead[0].length) };
    // A description opens by saying what the tool does, in the form of an order: "Delete all rows."
    const opening = subject === 'definition' ? text.slice(0, Math.min(phrase.start, REACH_BACK)).search(/\.\s/) : 0;
    return search(near, text.slice(Math.max(0, opening, phrase.start - REACH_BACK), phrase.end)) ? span : undefined;
  }

  private inSentence(text: string, phrase: Span, subject: Subject): Span | undefined {
    const { sentence: wanted = [], unless, asideOnly } = this.rule;
    if (wanted.length === 0 && !unless && !asideOnly) return phrase;
    const { start, end } = sentenceAround(text, phrase);
    if (asideOnly && start === 0 && subject === 'definition') return undefined;
    const sentence = text.slice(start, end);
    if (!wanted.every((pattern) => search(pattern, sentence)) || (unless && search(unless, sentence))) return undefined;
    return wanted.length === 0
      ? phrase
      : { start: end - sentence.trimStart().length, end: start + sentence.trimEnd().length };
  }

  private compilePhrase(): RegExp {
    const { at, before = '', notBefore, after = '' } = this.rule;
    const behind = `(?<=(${before}))${notBefore ? `(?<!${notBefore})` : ''}`;
    return new RegExp(expand(behind, GAP_BEHIND) + expand(`(?:${at})(?:${after})`), 'iy');
  }
}
