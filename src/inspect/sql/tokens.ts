import { matchAt } from '../value.ts';

/** Dialects disagree on where a string or a comment ends, so a statement could hide in the difference. */
interface Dialect {
  backslashEscapes?: boolean;
  /** `#` starts a comment, and `--` only before a space. */
  isMysql?: boolean;
  nestsComments?: boolean;
  /** `$tag$ … $tag$` is a string. */
  dollarQuotes?: boolean;
  /** `[ … ]` is a name. */
  bracketQuotes?: boolean;
}

/** It reads what is between `$$` as statements, which is right for the body of a function. */
const STANDARD: Dialect = { nestsComments: true };

/** The others, each after what a text must hold for it to read differently. */
const VARIANTS: readonly (readonly [sign: RegExp, dialect: Dialect])[] = [
  [/[\\#]|\/\*|--\S/, { backslashEscapes: true, isMysql: true }],
  // Oracle, SQLite and SQL Server
  [/\/\*/, {}],
  [/\[/, { bracketQuotes: true }],
  [/\/\*/, { bracketQuotes: true, nestsComments: true }],
  // PostgreSQL, whose E'…' strings have escapes
  [/\$\w*\$/, { dollarQuotes: true, nestsComments: true }],
  [/\\/, { dollarQuotes: true, nestsComments: true, backslashEscapes: true }],
];
const WORD = /[\w\u0080-\uffff]+/y;
/** Where dollars quote, one inside a name does not. */
const WORD_WITH_DOLLARS = /[a-z_\u0080-\uffff][\w$\u0080-\uffff]*|\w+/iy;
const DOLLAR_TAG = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/iy;
/** MySQL runs what is inside such a comment, from the version that it names. */
const EXECUTABLE_COMMENT = /\/\*M?!\d{0,6}/y;

export function dialectsFor(sql: string): Dialect[] {
  const dialects = [STANDARD];
  for (const [sign, dialect] of VARIANTS) if (sign.test(sql)) dialects.push(dialect);
  return dialects;
}

/** Words in lower case and single signs. A string is its content after a `'`; comments are left out. */
export function* sqlTokens(sql: string, dialect: Dialect = STANDARD): Generator<string> {
  for (let at = 0; at < sql.length; ) {
    const sign = sql[at]!;
    const quote = quoteAt(sql, at, dialect);
    if (sign <= ' ') {
      at++;
    } else if (quote) {
      const start = (at += quote.length);
      const skipsEscapes = dialect.backslashEscapes && sign !== '$';
      while (at < sql.length && !sql.startsWith(quote, at)) at += skipsEscapes && sql[at] === '\\' ? 2 : 1;
      yield `'${sql.slice(start, at)}`;
      at += quote.length;
    } else if (startsLineComment(sql, at, dialect)) {
      while (at < sql.length && sql[at] !== '\n' && sql[at] !== '\r') at++;
    } else if (sign === '/' && sql[at + 1] === '*') {
      const opening = matchAt(EXECUTABLE_COMMENT, sql, at)?.[0];
      at = opening ? at + opening.length : commentEnd(sql, at, dialect);
    } else {
      const token = matchAt(dialect.dollarQuotes ? WORD_WITH_DOLLARS : WORD, sql, at)?.[0] ?? sign;
      at += token.length;
      yield token.toLowerCase();
    }
  }
}

/** What ends the string or quoted name that starts here, if one does. */
function quoteAt(sql: string, at: number, { dollarQuotes, bracketQuotes }: Dialect): string | undefined {
  const sign = sql[at];
  if (sign === "'" || sign === '"' || sign === '`') return sign;
  if (sign === '[' && bracketQuotes) return ']';
  return sign === '$' && dollarQuotes ? matchAt(DOLLAR_TAG, sql, at)?.[0] : undefined;
}

function startsLineComment(sql: string, at: number, { isMysql = false }: Dialect): boolean {
  if (sql[at] === '#') return isMysql;
  return sql[at] === '-' && sql[at + 1] === '-' && !(isMysql && sql[at + 2]! > ' ');
}

function commentEnd(sql: string, start: number, { nestsComments }: Dialect): number {
  let depth = 1;
  let at = start + 2;
  while (at < sql.length && depth > 0) {
    const step = sql.startsWith('*/', at) ? -1 : nestsComments && sql.startsWith('/*', at) ? 1 : 0;
    depth += step;
    at += step === 0 ? 1 : 2;
  }
  return at;
}
