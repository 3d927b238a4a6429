import type { Span } from './findings.ts';
import { matchesAt } from './search.ts';
import type { Sign } from './signs/sign.ts';

const SPACING = String.raw`[\s*_\x60>\\]`;
// A gap is taken whole, or what follows would be tried again at each of its characters. Look-behinds run backwards.
const GAP_AHEAD = `(?:${SPACING}+(?!${SPACING}))`;
const GAP_BEHIND = `(?:(?<!${SPACING})${SPACING}+)`;
const SAME_SENTENCE = String.raw`(?:[^.;{}]|\.\S){0,80}?`;

const inText = new Map<string, RegExp>();
const inWords = new Map<string, RegExp>();
const LONG_TEXT = '\0'.repeat(1000);

function compile(pattern: string, flags: string): RegExp {
  const expression = new RegExp(pattern.replaceAll('…', SAME_SENTENCE), flags);
  // V8 compiles a pattern twice, to bytecode and then to machine code, unless its first text is this long.
  expression.test(LONG_TEXT);
  return expression;
}

function forText(pattern: string, gap: string): RegExp {
  let expression = inText.get(pattern);
  if (!expression) {
    expression = compile(pattern.replaceAll(' ', gap).replace(/'(?=[a-z?])/g, "['’]"), 'iy');
    inText.set(pattern, expression);
  }
  return expression;
}

/** A pattern for the `words` of a sentence, compiled on first use. */
export function forWords(pattern: string): RegExp {
  let expression = inWords.get(pattern);
  if (!expression) inWords.set(pattern, (expression = compile(pattern, '')));
  return expression;
}

const IS_SPACING = new Uint8Array(128).map((_, code) => Number(/[\s*_`>\\]/.test(String.fromCharCode(code))));

/** Past either end of the text, and beyond ASCII, the pattern is left to judge. */
function mayBeSpacing(text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return true;
  const code = text.charCodeAt(index);
  return code >= 128 || IS_SPACING[code] === 1;
}

const [GAP_BEFORE, GAP_AFTER] = [1, 2];

/** A bit for each side of a word on which there may be a gap. */
export function gapsAround(text: string, start: number, end: number): number {
  return (mayBeSpacing(text, start - 1) ? GAP_BEFORE : 0) | (mayBeSpacing(text, end) ? GAP_AFTER : 0);
}

const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\]])+\]/g;
/** A group with none inside it: whether it only looks around, its choices, and whether it may be left out. */
const INNER_GROUP = /\(\?(?:(<?[=!])|:)([^()]*)\)(\?|\{0,\d+\})?/g;

/** Whether every match of a pattern has a gap at one side. Groups are folded, inside out, to a gap or an `x`. */
function hasGapAt(side: 'startsWith' | 'endsWith', pattern: string): boolean {
  const isGapped = (choices: string) => choices.split('|').every((choice) => choice[side](' '));
  const fold = (_: string, looks: string, choices: string, isOptional: string) => {
    if (!looks && !isGapped(choices)) return 'x';
    return looks || isOptional ? '' : ' ';
  };
  let outline = pattern.replace(ESCAPE_OR_CLASS, 'x').replaceAll(' ?', 'x');
  for (let earlier = ''; earlier !== outline; ) [earlier, outline] = [outline, outline.replace(INNER_GROUP, fold)];
  return isGapped(outline);
}

/** A part of a pattern that runs on over any words. */
const READS_FAR = /…|\[\^/;
const NO_MATCH = -1;

/** A sign, compiled the first time that one of its words is seen. */
export class Matcher {
  readonly sign: Sign;
  /** The sides on which its word needs a gap. Most words in code and in addresses are ruled out by that alone. */
  readonly gaps: number;
  // Copied from the sign, because signs come in many shapes and V8 reads those slowly.
  private readonly after: string;
  private readonly behindPattern: string;
  private readonly looksAheadFirst: boolean;
  private behind: RegExp | undefined;
  private ahead: RegExp | undefined;

  constructor(sign: Sign) {
    const { before = '', notBefore, after = '' } = sign;
    this.sign = sign;
    this.after = after;
    this.behindPattern = (before && `(?<=(${before}))`) + (notBefore ? `(?<!${notBefore})` : '');
    // Most words never get to the second half, so the one that is quicker to compile and to run goes first.
    this.looksAheadFirst = after.length < this.behindPattern.length && !READS_FAR.test(after);
    this.gaps = (hasGapAt('endsWith', before) ? GAP_BEFORE : 0) | (hasGapAt('startsWith', after) ? GAP_AFTER : 0);
  }

  /** The phrase around the word from `index` to `end`, if it is there. */
  phraseAt(text: string, index: number, end: number): Span | undefined {
    if (this.looksAheadFirst) {
      const last = this.endAfter(text, end);
      const start = last === NO_MATCH ? NO_MATCH : this.startBefore(text, index);
      return start === NO_MATCH ? undefined : { start, end: last };
    }
    const start = this.startBefore(text, index);
    const last = start === NO_MATCH ? NO_MATCH : this.endAfter(text, end);
    return last === NO_MATCH ? undefined : { start, end: last };
  }

  private startBefore(text: string, index: number): number {
    if (this.behindPattern === '') return index;
    const behind = (this.behind ??= forText(this.behindPattern, GAP_BEHIND));
    behind.lastIndex = index;
    const match = behind.exec(text);
    // What stood before the word may begin with the end of another sentence.
    return match ? index - (match[1]?.replace(/^[\s.!?:;,"'>*|/-]+/, '').length ?? 0) : NO_MATCH;
  }

  private endAfter(text: string, end: number): number {
    if (this.after === '') return end;
    const ahead = (this.ahead ??= forText(this.after, GAP_AHEAD));
    return matchesAt(ahead, text, end) ? ahead.lastIndex : NO_MATCH;
  }
}
