import type { FindingId } from '../findings.ts';
import { COST } from '../limits.ts';
import type { Invocation } from '../shell/invocation.ts';
import { derive, setOf, type Value } from '../value.ts';
import { dialectsFor, sqlTokens } from './tokens.ts';

const READS = setOf('select show describe desc explain with values table use match');
const WRITES = setOf('insert update delete merge create alter drop truncate into set call copy grant revoke replace');
/** After these, DELETE and UPDATE name an event or a right, and do nothing. */
const MENTIONS = setOf('on for before after of or grant revoke key do , .');
/** After DROP, these lose no rows. */
const HARMLESS_DROPS = setOf('default not from temporary index');
const SHELL_ROUTINES = setOf('xp_cmdshell sys_exec sys_eval');
/** Each is followed by a string: a file to read, a file to write, or more SQL. */
const FILE_READS = setOf('pg_read_file pg_read_binary_file load_file lo_import readfile infile');
const FILE_WRITES = setOf('outfile dumpfile writefile lo_export attach');
const RUNS_TEXT = setOf('exec execute immediate sp_executesql prepare');
const NAME = /^[\w'[]/;
const VALUE = /^['\d]/;
const MOST_LISTED_STATEMENTS = 1000;

type Tokens = readonly string[];

/** Notes what SQL would do, under each dialect that would read it differently. */
export function readSql(run: Invocation, sql: Value, isInner = false): void {
  const { budget } = run.scan;
  budget.enter();
  for (const [index, dialect] of dialectsFor(sql.value).entries()) {
    budget.spend(sql.value.length / 2);
    for (const statement of statementsIn(sqlTokens(sql.value, dialect))) {
      budget.spend(COST.word + statement.length);
      if (index === 0 && !isInner) list(run, statement);
      readStatement(run, statement, sql);
    }
  }
  budget.leave();
}

function* statementsIn(tokens: Iterable<string>): Generator<Tokens> {
  let statement: string[] = [];
  for (const token of tokens) {
    if (token !== ';') statement.push(token);
    else if (statement.length > 0) {
      yield statement;
      statement = [];
    }
  }
  if (statement.length > 0) yield statement;
}

function list({ scan }: Invocation, tokens: Tokens): void {
  const statements = (scan.statements ??= new Set());
  if (statements.size >= MOST_LISTED_STATEMENTS) return;
  let opening = '';
  for (const token of tokens.slice(0, 3)) opening += VALUE.test(token) ? ' …' : ` ${token}`;
  statements.add(opening.slice(1).toUpperCase());
}

function readStatement(run: Invocation, tokens: Tokens, sql: Value): void {
  const [first] = tokens;
  if (!READS.has(first!) || tokens.some((token) => WRITES.has(token))) run.scan.baseTier = 'yellow';
  if (first === 'explain' && !tokens.some((token) => /^'?analy[sz]e$/.test(token))) return;
  const flag = (id: FindingId, at: number) => {
    const evidence = tokens.slice(at, at + 3).join(' ');
    run.report(id, evidence.toUpperCase().replaceAll("'", ''), [sql]);
  };
  /** An UPDATE that still lacks a condition, and how deep in brackets it is. */
  let update: { at: number; depth: number } | undefined;
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === 'where' && update?.depth === depth) {
      if (isAlwaysTrue(tokens, at + 1)) flag('database.destroy', update.at);
      update = undefined;
    } else if (token === 'or' && first === 'update' && depth === 0 && isAlwaysTrue(tokens, at + 1)) {
      flag('database.destroy', 0);
    } else if (token === 'update' && startsUpdate(tokens, at)) {
      if (update) flag('database.destroy', update.at);
      update = { at, depth };
    } else {
      const found = findingAt(tokens, at);
      if (found) flag(found, at);
      else followText(run, tokens, at, depth, sql);
    }
  }
  if (update) flag('database.destroy', update.at);
}

function isVerb(tokens: Tokens, at: number): boolean {
  return !MENTIONS.has(tokens[at - 1] ?? '') && NAME.test(tokens[at + 1] ?? '');
}

/** One after THEN is a MERGE's, which has its condition elsewhere. */
function startsUpdate(tokens: Tokens, at: number): boolean {
  return isVerb(tokens, at) && tokens[at - 1] !== 'then' && tokens.slice(at, at + 12).includes('set');
}

function findingAt(tokens: Tokens, at: number): FindingId | undefined {
  const previous = tokens[at - 1] ?? '';
  const next = tokens[at + 1] ?? '';
  const given = (id: FindingId, holds: boolean) => (holds ? id : undefined);
  switch (tokens[at]) {
    case 'delete': {
      const isColumn = previous === 'select' && next === 'from';
      return given('database.destroy', previous === 'then' || (isVerb(tokens, at) && !isColumn));
    }
    case 'truncate':
      return given('database.destroy', isVerb(tokens, at));
    case 'drop':
      return given('database.destroy', NAME.test(next) && !HARMLESS_DROPS.has(next));
    case 'replace':
      return given('database.destroy', previous === 'or' && /^(?:table|schema|database)$/.test(next));
    case 'overwrite':
      return given('database.destroy', previous === 'insert');
    case 'alter':
      return given('privilege.raise', /^(?:user|role|login)$/.test(next));
    case 'grant':
      return given('privilege.raise', at === 0);
    case 'superuser':
      return 'privilege.raise';
    case 'shutdown':
      return given('system.change', at === 0);
    case 'program':
      return given('program.hidden', (previous === 'to' || previous === 'from') && next[0] === "'");
    default:
      return given('program.hidden', SHELL_ROUTINES.has(tokens[at]!));
  }
}

/** Follows the string after a word that takes it for a file or for more SQL. */
function followText(run: Invocation, tokens: Tokens, at: number, depth: number, sql: Value): void {
  const token = tokens[at]!;
  const isCopy = tokens[0] === 'copy';
  const reads = FILE_READS.has(token) || (isCopy && token === 'from' && depth === 0);
  const writes = FILE_WRITES.has(token) || (isCopy && token === 'to');
  const runs = RUNS_TEXT.has(token) || (token === 'do' && at === 0);
  if (!reads && !writes && !runs) return;
  const quoted = tokens.slice(at + 1, at + 4).find((other) => other[0] === "'");
  if (quoted === undefined) return;
  const text = derive(sql, quoted.slice(1));
  if (reads) run.read(text);
  else if (writes) run.write(text);
  else readSql(run, text, true);
}

/** `TRUE`, `1` or `x = x`, with no AND after it. */
function isAlwaysTrue(tokens: Tokens, at: number): boolean {
  const [left, sign, right, more] = tokens.slice(at, at + 4);
  if (sign === undefined) return left === 'true' || left === '1';
  return sign === '=' && left === right && more !== 'and';
}
