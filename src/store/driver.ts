import type { SqlValue } from './sqlite/connection.ts';

/** SQL that SQLite and PostgreSQL both accept, with `?` for each value. */
export interface Statement {
  sql: string;
  values: readonly SqlValue[];
}

/**
 * A transaction's body: it yields statements and is resumed with their rows. A generator rather than an async
 * function, so that SQLite runs it in one go. Held across an `await`, SQLite's write lock would deadlock with the
 * audit's connection in the same thread.
 */
export type Steps<Result> = Generator<Statement, Result, unknown[]>;

export function* sql<Row = never>(text: string, ...values: SqlValue[]): Steps<Row[]> {
  return (yield { sql: text, values }) as Row[];
}

/** All that a database must supply. It connects on first use, gives numeric columns as numbers, and never hangs. */
export interface SqlDriver {
  /** For banners and errors; holds no password. */
  readonly name: string;
  /** A query is a network round trip, so the gate reads the halt ahead of need. */
  readonly isRemote: boolean;
  query<Row = never>(text: string, ...values: SqlValue[]): Promise<Row[]>;
  /** Runs `work` atomically, apart from any transaction that names one of the same locks. `now` is read after locking. */
  transaction<Result>(locks: readonly string[], work: (now: number) => Steps<Result>): Promise<Result>;
  /** The database's clock, in whole milliseconds since 1970. */
  now(): Promise<number>;
  /** Tells the listeners of every process, this one too, that something changed. Never rejects. */
  announce(): Promise<void>;
  /** Listeners may be called needlessly, or miss a change: they also poll. Keeps no process alive. */
  listen(listener: () => void): () => void;
  close(): Promise<void>;
}

export function placeholders(values: readonly unknown[]): string {
  return values.map(() => '?').join(', ');
}
