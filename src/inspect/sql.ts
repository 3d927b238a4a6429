import type { FindingId } from './findings.ts';
import type { Invocation } from './shell/invocation.ts';
import { derive, setOf, type Value } from './value.ts';

/** Dialects disagree on where a string or a comment ends, so a statement could hide in the difference. */
interface Dialect {
  backslashEscapes: boolean;
  /** MySQL: `#` starts a comment, and `--` only before a space. */
  isMysql: boolean;
  /** PostgreSQL and SQL Server. */
  nestsComments: boolean;
}

const STANDARD: Dialect = { backslashEscapes: false, isMysql: false, nestsComments: true };
const OTHERS: Dialect[] = [
  { backslashEscapes: true, isMysql: true, nestsComments: false },
  { backslashEscapes: false, isMysql: false, nestsComments: false },
  { backslashEscapes: true, isMysql: false, nestsComments: true },
];
const DISPUTED = /[\\#]|\/\*|--\S/;
const WORD = /[\w\u0080-\uffff]+/y;
const READS = setOf('select show describe desc explain with values table use match');
const WRITES = setOf('insert update delete merge create alter drop truncate into set call copy grant revoke replace');
/** After these, DELETE and UPDATE name an event or a right, and do nothing. */
const MENTIONS = setOf('on for before after of or grant revoke key do , .');
const SHELL_ROUTINES = setOf('xp_cmdshell sys_exec sys_eval');
const FILE_ROUTINES = setOf('pg_read_file pg_read_binary_file load_file lo_import readfile');

/** Words in lower case and single signs. A string is its content after a `'`; comments are left out. */
export function* sqlTokens(sql: string, dialect: Dialect = STANDARD): Generator<string> {
  for (let at = 0; at < sql.length; ) {
    const sign = sql[at]!;
    const pair = sql.slice(at, at + 2);
    if (sign <= ' ') {
      at++;
    } else if ((pair === '--' && !(dialect.isMysql && sql[at + 2]! > ' ')) || (sign === '#' && dialect.isMysql)) {
      while (at < sql.length && sql[at] !== '\n' && sql[at] !== '\r') at++;
    } else if (pair === '/*') {
      // MySQL runs what is inside `/*!50000 … */`.
      const executable = /^M?!\d{0,6}/.exec(sql.slice(at + 2, at + 10));
      at = executable ? at + 2 + executable[0].length : commentEnd(sql, at, dialect);
    } else if (sign === "'" || sign === '"' || sign === '`') {
      const start = ++at;
      while (at < sql.length && sql[at] !== sign) at += sql[at] === '\\' && dialect.backslashEscapes ? 2 : 1;
      yield `'${sql.slice(start, at++)}`;
    } else {
      WORD.lastIndex = at;
      const token = WORD.exec(sql)?.[0] ?? sign;
      at += token.length;
      yield token.toLowerCase();
    }
  }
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

/** Notes what SQL would do, under each dialect that would read it differently. */
export function readSql(run: Invocation, sql: Value): void {
  for (const dialect of DISPUTED.test(sql.value) ? [STANDARD, ...OTHERS] : [STANDARD]) {
    let statement: string[] = [];
    for (const token of sqlTokens(sql.value, dialect)) {
      if (token !== ';') statement.push(token);
      else if (statement.length > 0) {
        readStatement(run, statement, sql);
        statement = [];
      }
    }
    if (statement.length > 0) readStatement(run, statement, sql);
  }
}

function readStatement(run: Invocation, tokens: readonly string[], sql: Value): void {
  const [first] = tokens;
  if (!READS.has(first!) || tokens.some((token) => WRITES.has(token))) run.scan.baseTier = 'yellow';
  if (first === 'explain' && !tokens.includes('analyze')) return;
  const flag = (id: FindingId, at: number) =>
    run.report(
      id,
      tokens
        .slice(at, at + 3)
        .join(' ')
        .toUpperCase()
        .replaceAll("'", ''),
      [sql],
    );
  const textAfter = (at: number) => {
    const text = tokens.slice(at + 1, at + 4).find((token) => token[0] === "'");
    return text === undefined ? undefined : derive(sql, text.slice(1));
  };
  /** An UPDATE that still lacks a condition, and how deep in brackets it is. */
  let update: { at: number; depth: number } | undefined;
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1] ?? '';
    const previous = tokens[at - 1] ?? '';
    const isVerb = !MENTIONS.has(previous) && /^[\w'[]/.test(next);
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === 'where' && update?.depth === depth && !isAlwaysTrue(tokens, at + 1)) update = undefined;
    else if (token === 'update' && isVerb && previous !== 'then' && tokens.slice(at, at + 12).includes('set')) {
      if (update) flag('database.destroy', update.at);
      update = { at, depth };
    } else if (
      token === 'delete' &&
      !MENTIONS.has(previous) &&
      (isVerb || previous === 'then') &&
      (next !== 'from' || previous !== 'select')
    )
      flag('database.destroy', at);
    else if (token === 'truncate' && isVerb) flag('database.destroy', at);
    else if (token === 'drop' && /^[\w']/.test(next) && !/^(?:default|not|from|temporary|index)$/.test(next))
      flag('database.destroy', at);
    else if ((token === 'grant' && at === 0) || token === 'superuser') flag('privilege.raise', at);
    else if (token === 'shutdown' && at === 0) flag('system.change', at);
    else if (SHELL_ROUTINES.has(token) || (token === 'program' && /^(?:to|from)$/.test(previous) && next[0] === "'")) {
      flag('program.hidden', at);
    } else if (
      FILE_ROUTINES.has(token) ||
      token === 'infile' ||
      (first === 'copy' && token === 'from' && depth === 0)
    ) {
      const path = textAfter(at);
      if (path) run.read(path);
    } else if (
      /^(?:outfile|dumpfile|writefile|lo_export|attach)$/.test(token) ||
      (first === 'copy' && token === 'to')
    ) {
      const path = textAfter(at);
      if (path) run.write(path);
    } else if (/^(?:exec|execute|immediate|sp_executesql|prepare)$/.test(token)) {
      const inner = textAfter(at);
      if (inner) readSql(run, inner);
    }
  }
  if (update) flag('database.destroy', update.at);
}

function isAlwaysTrue(tokens: readonly string[], at: number): boolean {
  const [left, sign, right, more] = tokens.slice(at, at + 4);
  if (sign === undefined) return left === 'true' || left === '1';
  return sign === '=' && left === right && more !== 'and';
}
