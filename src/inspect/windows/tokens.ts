import { checkWords } from '../limits.ts';
import { matchAt } from '../value.ts';

/** Text, a variable's name, or a `$( )` inside a string. */
type Piece = string | { variable: string } | { script: string };

export interface Token {
  kind: 'word' | 'open' | 'close' | 'pipe' | 'end' | 'call' | 'redirect' | 'assign';
  text: string;
  start: number;
  /** No space comes before it, as in `$client.Send(` or `).Content`. */
  isGlued: boolean;
  pieces: Piece[];
}

const SIGNS: readonly (readonly [Token['kind'], RegExp])[] = [
  ['redirect', /[\d*]?>>?(?:&\d)?|</y],
  ['end', /&&|\|\||[\r\n;]/y],
  ['pipe', /\|/y],
  ['call', /&/y],
  ['open', /[$@]?\(|@?\{/y],
  ['close', /[)}]/y],
  ['assign', /\+?=(?!=)/y],
];
const POWERSHELL_VARIABLE = /\$(?:\{([^}]{1,200})\}|((?:(?:env|global|script|using):)?\w+))/iy;
/** `%NAME%` with any slice, a loop's `%%i`, or `!NAME!`. */
const CMD_VARIABLE = /%([a-z_][\w()]{0,60})(:[^%\s]{1,40})?%|%%?~?([a-z])\b|!([a-z_]\w{0,60})!/iy;
const PLAIN = /[\w./\\:*?[\]~-]+/y;
/** PowerShell takes typographic quotes and dashes for plain ones. */
const TYPOGRAPHIC = /[\u2013-\u2015\u2018-\u201e]/g;

/**
 * Splits PowerShell or cmd into tokens. It never fails: what is unclosed runs to the end. PowerShell's reading also
 * takes cmd's `%NAME%` and `^`, since a line of unknown dialect is read as PowerShell.
 */
export class Tokenizer {
  readonly #source: string;
  readonly #isCmd: boolean;
  #at = 0;
  #pieces: Piece[] = [];

  constructor(source: string, isCmd: boolean) {
    this.#source = source.replace(TYPOGRAPHIC, (sign) => (sign < '\u2018' ? '-' : sign < '\u201c' ? "'" : '"'));
    this.#isCmd = isCmd;
  }

  next(): Token | undefined {
    const before = this.#at;
    this.#skipBlanks();
    const start = this.#at;
    if (start >= this.#source.length) return undefined;
    this.#pieces = [];
    const kind = this.#sign() ?? this.#word();
    return { kind, text: this.#source.slice(start, this.#at), start, isGlued: start === before, pieces: this.#pieces };
  }

  #skipTo(end: string, from: number): number {
    const found = this.#source.indexOf(end, from);
    return found < 0 ? this.#source.length : found;
  }

  #skipBlanks(): void {
    for (const source = this.#source; this.#at < source.length; ) {
      const sign = source[this.#at]!;
      const continuation = matchAt(/[`^]\r?\n/y, source, this.#at);
      if (continuation) this.#at += continuation[0].length;
      else if (/[^\S\r\n]|,/.test(sign) || (this.#isCmd && /[;@=]/.test(sign))) this.#at++;
      else if (this.#isCmd) return;
      else if (sign === '#') this.#at += matchAt(/#[^\r\n]*/y, source, this.#at)![0].length;
      else if (source.startsWith('<#', this.#at)) this.#at = this.#skipTo('#>', this.#at + 2) + 2;
      else return;
    }
  }

  #sign(): Token['kind'] | undefined {
    if (this.#isCmd && /[{}$]/.test(this.#source[this.#at]!)) return undefined;
    for (const [kind, pattern] of SIGNS) {
      const match = matchAt(pattern, this.#source, this.#at);
      if (!match) continue;
      this.#at += match[0].length;
      return kind;
    }
    return undefined;
  }

  #word(): 'word' {
    const source = this.#source;
    const start = this.#at;
    const ends = this.#isCmd ? /[\s|&<>()]/ : /[\s|&;<>(){},]/;
    // `$a=1` and `'a'+'b'` are several tokens, and `--name=a+b` is one.
    const isExpression = !this.#isCmd && /[$'"+]/.test(source[start]!);
    while (this.#at < source.length) {
      const sign = source[this.#at]!;
      const plain = matchAt(PLAIN, source, this.#at);
      if (this.#at > start && (ends.test(sign) || (isExpression && (sign === '=' || sign === '+')))) break;
      if (plain) this.#take(plain[0], plain[0].length);
      else if (sign === '"') this.#quoted('"', 1, true);
      else if (sign === "'" && !this.#isCmd) this.#quoted("'", 1, false);
      else if (sign === '@' && matchAt(/@["']\r?\n/y, source, this.#at))
        this.#quoted(`\n${source[this.#at + 1]}@`, 2, source[this.#at + 1] === '"');
      else if (sign === '^' || (sign === '`' && !this.#isCmd)) this.#take(source[this.#at + 1] ?? '', 2);
      else if (!this.#variable()) this.#take(sign, 1);
      if (sign === '+' && this.#at === start + 1) break;
    }
    return 'word';
  }

  #take(text: string, length: number): void {
    const last = this.#pieces.length - 1;
    if (typeof this.#pieces[last] === 'string') this.#pieces[last] += text;
    else this.#pieces.push(text);
    this.#at += length;
  }

  #variable(): boolean {
    const sign = this.#source[this.#at];
    const isOwn = sign === '$' ? !this.#isCmd : sign === '%' || (sign === '!' && this.#isCmd);
    const match = isOwn && matchAt(sign === '$' ? POWERSHELL_VARIABLE : CMD_VARIABLE, this.#source, this.#at);
    if (!match) return false;
    checkWords(this.#pieces.length);
    // A slice of a cmd variable keeps its suffix, and so names nothing that is known.
    this.#pieces.push({
      variable: match
        .slice(1)
        .join('')
        .replace(/^(?:env|global|script|using):/i, '')
        .toUpperCase(),
    });
    this.#at += match[0].length;
    return true;
  }

  #quoted(end: string, opening: number, expands: boolean): void {
    const source = this.#source;
    this.#take('', opening);
    while (this.#at < source.length) {
      const sign = source[this.#at]!;
      if (this.#isCmd && sign === '\n') return;
      if (source.startsWith(end, this.#at)) {
        if (this.#isCmd || source[this.#at + 1] !== end) return this.#take('', end.length);
        this.#take(end, 2);
      } else if (expands && !this.#isCmd && sign === '`') {
        this.#take(source[this.#at + 1] === 'n' ? '\n' : (source[this.#at + 1] ?? ''), 2);
      } else if (expands && !this.#isCmd && source.startsWith('$(', this.#at)) {
        this.#subexpression();
      } else if (!expands || !this.#variable()) {
        const run = matchAt(/[^"'`$%!\n]+/y, source, this.#at)?.[0] ?? sign;
        this.#take(run, run.length);
      }
    }
  }

  #subexpression(): void {
    checkWords(this.#pieces.length);
    const start = this.#at + 2;
    let depth = 1;
    for (this.#at = start; this.#at < this.#source.length && depth > 0; this.#at++) {
      const sign = this.#source[this.#at];
      depth += sign === '(' ? 1 : sign === ')' ? -1 : 0;
    }
    this.#pieces.push({ script: this.#source.slice(start, depth > 0 ? undefined : this.#at - 1) });
  }
}
