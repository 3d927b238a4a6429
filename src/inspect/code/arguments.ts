import type { Scope } from '../shell/scope.ts';
import { HOLE, matchAt } from '../value.ts';

const STRING = /[rbuf]{0,2}("""|'''|["'`])/y;
/** Each language's ways to say the home folder, or a variable that names it or governor's. */
const HOME =
  /(?:(?:pathlib\.)?Path\.home\(\)|(?:os|require\(.(?:node:)?os.\))\.homedir\(\)|Dir\.home|(?:process\.env\.|os\.environ(?:\[|\.get\().|os\.getenv\(.|\$?ENV[[{].?)(HOME|GOVERNOR_HOME)(?:["'][\])}]|\})?)/y;
/** Calls that make one path of their arguments. */
const WRAPPER =
  /(?:os\.path\.(?:expanduser|expandvars|abspath|join)|(?:path\.|File\.)(?:join|resolve)|File\.expand_path|str|(?:pathlib\.)?Path)\(/y;
const DEEPEST = 8;

/** The literal arguments of one call. What is computed becomes a HOLE. */
export class ArgumentReader {
  readonly #code: string;
  readonly #scope: Scope;
  at = 0;

  constructor(code: string, scope: Scope) {
    this.#code = code;
    this.#scope = scope;
  }

  list(depth = 0): string[] {
    const values = [];
    let current: string | undefined;
    for (const code = this.#code; this.at < code.length; ) {
      const sign = code[this.at]!;
      if (/[)\];\n]/.test(sign) && (sign !== '\n' || current !== undefined)) break;
      if (sign === ',' || sign === '[' || /[\s+.]/.test(sign)) {
        this.at++;
        if (sign === ',') {
          values.push(current ?? HOLE);
          current = undefined;
        } else if (sign === '[' && depth < DEEPEST) {
          const items = this.list(depth + 1);
          current = items.pop();
          values.push(...items);
        }
      } else if (sign === '/' && current !== undefined) {
        current += code[this.at++];
      } else {
        current = (current ?? '') + this.#term(depth);
      }
    }
    this.at++;
    return current === undefined ? values : [...values, current];
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    const match = matchAt(pattern, this.#code, this.at);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  #term(depth: number): string {
    const quote = this.#match(STRING);
    if (quote) return this.#string(quote[1]!, quote[0].includes('f') || quote[1] === '`');
    const home = this.#match(HOME);
    if (home) return this.#scope.get(home[1] ?? 'HOME').value;
    const wrapper = depth < DEEPEST && this.#match(WRAPPER);
    if (wrapper) return this.list(depth + 1).join('/');
    const name = this.#match(/[^\s,()[\]"'`;+]+|./sy)![0];
    if (this.#code[this.at] === '(' && depth < DEEPEST) {
      this.at++;
      this.list(depth + 1);
    }
    if (name === 'split') return '';
    // A keyword argument or an object of options is marked, for the caller to leave out.
    return name === 'sys.executable' ? 'python' : /^\w+=|^\{/.test(name) ? `${HOLE}=` : HOLE;
  }

  #string(quote: string, interpolates: boolean): string {
    const code = this.#code;
    const start = this.at;
    while (this.at < code.length && !code.startsWith(quote, this.at)) this.at += code[this.at] === '\\' ? 2 : 1;
    const text = code
      .slice(start, this.at)
      .replace(/\\(?:x([\da-f]{2})|(["'\\n]))/gi, (_, hex?: string, sign?: string) =>
        hex ? String.fromCharCode(Number.parseInt(hex, 16)) : sign === 'n' ? '\n' : sign!,
      );
    this.at += quote.length;
    return interpolates ? text.replace(/\$?\{[^{}]*\}/g, HOLE) : text;
  }
}
