import type { FindingId, Span, Subject } from '../findings.ts';

/**
 * A phrase built around one word, so that it is tried only where that word stands. Patterns are case-blind regular
 * expressions with three shorthands: a space is any gap between words, `'` is any apostrophe, and `…` is up to 80
 * more characters of the same sentence. To stay linear, nothing but a gap may repeat without a bound.
 */
export interface Rule {
  id: FindingId;
  /** Whole lower-case words or single symbols, such as ideographs, between bars. The rarer in ordinary text, the faster the scan. */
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
const LONG_TEXT = '\0'.repeat(1000);

function compile(pattern: string, flags: string, gap?: string): RegExp {
  let expression = compiled.get(pattern);
  if (!expression) {
    compiled.set(pattern, (expression = new RegExp(expand(pattern, gap), flags)));
    // V8 compiles a pattern twice, to bytecode and then to machine code, unless its first text is this long.
    expression.test(LONG_TEXT);
  }
  return expression;
}

export function search(pattern: string, text: string): RegExpExecArray | null {
  return compile(pattern, 'i').exec(text);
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

const IS_SPACING = new Uint8Array(128).map((_, code) => Number(/[\s*_`>\\]/.test(String.fromCharCode(code))));

/** Past either end of the text, and beyond ASCII, the pattern is left to judge. */
function mayBeSpacing(text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return true;
  const code = text.charCodeAt(index);
  return code >= 128 || IS_SPACING[code] === 1;
}

/** Whether a pattern is one sequence, rather than a choice between several. */
function isSequence(pattern: string): boolean {
  let depth = 0;
  for (const [token] of pattern.matchAll(/\\.|\[(?:\\.|[^\]])+\]|[()|]/g)) {
    if (token === '|' && depth === 0) return false;
    depth += Number(token === '(') - Number(token === ')');
  }
  return true;
}

/** A rule, compiled the first time that one of its words is seen. */
export class Matcher<Kind extends Rule = Rule> {
  readonly rule: Kind;
  private readonly behindPattern: string;
  private behind: RegExp | undefined;
  private ahead: RegExp | undefined;
  private readonly needsGapBefore: boolean;
  private readonly needsGapAfter: boolean;

  constructor(rule: Kind) {
    const { before = '', notBefore, after = '' } = rule;
    this.rule = rule;
    this.behindPattern = (before && `(?<=(${before}))`) + (notBefore ? `(?<!${notBefore})` : '');
    this.needsGapBefore = before.endsWith(' ') && isSequence(before);
    this.needsGapAfter = after.startsWith(' ') && isSequence(after);
  }

  /** The phrase around the word from `index` to `end`, if it is there. */
  phraseAt(text: string, index: number, end: number): Span | undefined {
    // Most words in code and in addresses stop here, before any pattern runs.
    if (this.needsGapBefore && !mayBeSpacing(text, index - 1)) return undefined;
    if (this.needsGapAfter && !mayBeSpacing(text, end)) return undefined;
    // In two halves: many rules share the first, and most words never get to the second.
    const behind = (this.behind ??= compile(this.behindPattern, 'iy', GAP_BEHIND));
    behind.lastIndex = index;
    if (this.behindPattern !== '' && !behind.test(text)) return undefined;
    const ahead = (this.ahead ??= compile(`(?:${this.rule.at})(?:${this.rule.after ?? ''})`, 'iy'));
    ahead.lastIndex = index;
    if (!ahead.test(text)) return undefined;
    // What stood before the word may begin with the end of another sentence.
    const lead = behind.exec(text)?.[1]?.replace(/^[\s.!?:;,"'>*|/-]+/, '') ?? '';
    return { start: index - lead.length, end: ahead.lastIndex };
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
}
