import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf, UserError } from '../../errors.ts';
import { homeFolder } from '../../home.ts';

/** All that may be bound: libsql aborts the process on a boolean or a lone Buffer. */
export type SqlValue = string | number | null;

export interface Statement {
  run(...values: SqlValue[]): { changes: number | bigint };
  all(...values: SqlValue[]): unknown[];
}

/** What node:sqlite and libsql have in common. */
export interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

type DatabaseClass = new (file: string) => Connection;

const BUSY_TIMEOUT_MS = 5000;
/** Enough for another writer's ordinary transaction. */
const BRIEF_WAIT_MS = 20;
const REOPEN_PAUSE_MS = 5;

let Database: DatabaseClass | undefined;

/** Opens the home's database and brings one part's tables up to date. A part's migrations only ever grow. */
export function openConnection(home: string, part: string, migrations: readonly string[]): Connection {
  const file = join(homeFolder(home), 'store.db');
  try {
    const connection = connect(file);
    migrate(connection, part, migrations);
    return connection;
  } catch (cause) {
    throw new UserError(`Cannot open the store ${file}: ${messageOf(cause)}`, { cause });
  }
}

/** For a write that can be done without: it fails rather than hold up the thread behind another process's lock. */
export function withoutWaiting(connection: Connection, write: () => void): void {
  connection.exec(`PRAGMA busy_timeout = ${BRIEF_WAIT_MS}`);
  try {
    write();
  } finally {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

function connect(file: string): Connection {
  createPrivately(file);
  const connection = new (Database ??= loadDatabaseClass())(file);
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  // Racing first opens fail as locked here without waiting for the busy timeout.
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; ) {
    try {
      connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
      return connection;
    } catch (error) {
      if (!messageOf(error).includes('locked') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REOPEN_PAUSE_MS);
    }
  }
}

function createPrivately(file: string): void {
  try {
    // Never open an existing database: closing any descriptor of it drops this process's SQLite locks.
    closeSync(openSync(file, 'wx', 0o600));
  } catch {
    // It exists, or SQLite is about to say why it cannot.
  }
}

function loadDatabaseClass(): DatabaseClass {
  // node:sqlite is missing on Node 20, and prints a warning before 24.15.
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 25 || (major === 24 && minor >= 15)) return process.getBuiltinModule('node:sqlite').DatabaseSync;
  return withOneReport(() => createRequire(import.meta.url)('libsql'));
}

/**
 * libsql makes two diagnostic reports to learn which C library this is. Each takes milliseconds, and blocks on a
 * reverse DNS lookup for every socket that the agent has open.
 */
function withOneReport<Result>(load: () => Result): Result {
  const { getReport, excludeNetwork } = process.report as { getReport: () => object; excludeNetwork?: boolean };
  let report: object | undefined;
  Object.assign(process.report, { excludeNetwork: true, getReport: () => (report ??= getReport()) });
  try {
    return load();
  } finally {
    Object.assign(process.report, { excludeNetwork, getReport });
  }
}

function migrate(connection: Connection, part: string, migrations: readonly string[]): void {
  connection.exec('CREATE TABLE IF NOT EXISTS schema_versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL)');
  const select = connection.prepare('SELECT version FROM schema_versions WHERE part = ?');
  const storedVersion = () => (select.all(part) as { version: number }[])[0]?.version ?? 0;
  if (storedVersion() === migrations.length) return;

  connection.exec('BEGIN IMMEDIATE');
  try {
    const version = storedVersion();
    if (version > migrations.length) throw new Error('a newer governor wrote it. Upgrade this one.');
    for (const migration of migrations.slice(version)) connection.exec(migration);
    connection.prepare('INSERT OR REPLACE INTO schema_versions VALUES (?, ?)').run(part, migrations.length);
    connection.exec('COMMIT');
  } catch (error) {
    // Closing rolls back.
    connection.close();
    throw error;
  }
}
