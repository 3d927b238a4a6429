import type { Span } from './findings.ts';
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

/** Whether a pattern is one sequence, rather than a choice between several. */
function isSequence(pattern: string): boolean {
  let depth = 0;
  for (const token of pattern.match(/\\.|\[(?:\\.|[^\]])+\]|[()|]/g) ?? []) {
    if (token === '|' && depth === 0) return false;
    depth += Number(token === '(') - Number(token === ')');
  }
  return true;
}

/** A sign, compiled the first time that one of its words is seen. */
export class Matcher {
  readonly sign: Sign;
  private readonly behindPattern: string;
  private behind: RegExp | undefined;
  private ahead: RegExp | undefined;
  private needsGapBefore: boolean | undefined;
  private needsGapAfter: boolean | undefined;

  constructor(sign: Sign) {
    const { before = '', notBefore } = sign;
    this.sign = sign;
    this.behindPattern = (before && `(?<=(${before}))`) + (notBefore ? `(?<!${notBefore})` : '');
  }

  /** The phrase around the word from `index` to `end`, if it is there. */
  phraseAt(text: string, index: number, end: number): Span | undefined {
    const { before = '', after = '' } = this.sign;
    // Most words in code and in addresses stop here, before any pattern runs.
    if ((this.needsGapBefore ??= before.endsWith(' ') && isSequence(before)) && !mayBeSpacing(text, index - 1)) return;
    if ((this.needsGapAfter ??= after.startsWith(' ') && isSequence(after)) && !mayBeSpacing(text, end)) return;
    // In two halves: many signs share the first, and most words never get to the second.
    const behind = (this.behind ??= forText(this.behindPattern, GAP_BEHIND));
    behind.lastIndex = index;
    if (this.behindPattern !== '' && !behind.test(text)) return;
    if (after !== '') {
      const ahead = (this.ahead ??= forText(after, GAP_AHEAD));
      ahead.lastIndex = end;
      if (!ahead.test(text)) return;
      end = ahead.lastIndex;
    }
    // What stood before the word may begin with the end of another sentence.
    const lead = before && behind.exec(text)?.[1]?.replace(/^[\s.!?:;,"'>*|/-]+/, '');
    return { start: index - (lead?.length ?? 0), end };
  }
}
