import { join } from 'node:path';
import type { SqlDriver, Steps } from '../driver.ts';
import { migrations, SCHEMA_PART } from '../schema.ts';
import { type Connection, openConnection, type SqlValue } from './connection.ts';

const WATCH_MS = 15;

export class SqliteDriver implements SqlDriver {
  readonly name: string;
  readonly isRemote = false;
  readonly #home: string;
  readonly #prepared = new Map<string, (values: readonly SqlValue[]) => unknown[]>();
  readonly #listeners = new Set<() => void>();
  #connection: Connection | undefined;
  #watcher: NodeJS.Timeout | undefined;
  #dataVersion: number | undefined;

  constructor(home: string) {
    this.#home = home;
    this.name = join(home, 'store.db');
  }

  async query<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#execute(text, values) as Row[];
  }

  /** SQLite has one write lock, which stands for every named one. */
  async transaction<Result>(_locks: readonly string[], work: (now: number) => Steps<Result>): Promise<Result> {
    this.#execute('BEGIN IMMEDIATE');
    try {
      const steps = work(Date.now());
      let step = steps.next();
      while (!step.done) step = steps.next(this.#execute(step.value.sql, step.value.values));
      this.#execute('COMMIT');
      return step.value;
    } catch (error) {
      this.#rollBack();
      throw error;
    }
  }

  async now(): Promise<number> {
    return Date.now();
  }

  /** Other processes see the commit itself, through `data_version`. */
  async announce(): Promise<void> {
    for (const listener of this.#listeners) listener();
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.#watcher ??= setInterval(() => this.#lookForChange(), WATCH_MS).unref();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#stopWatching();
    };
  }

  async close(): Promise<void> {
    this.#stopWatching();
    this.#listeners.clear();
    this.#prepared.clear();
    this.#connection?.close();
    this.#connection = undefined;
  }

  #execute(text: string, values: readonly SqlValue[] = []): unknown[] {
    let run = this.#prepared.get(text);
    if (!run) {
      this.#connection ??= openConnection(this.#home, SCHEMA_PART, migrations('sqlite'));
      const statement = this.#connection.prepare(text);
      run = /^\s*(SELECT|PRAGMA)\b|\bRETURNING\b/.test(text)
        ? (bound) => statement.all(...bound)
        : (bound) => {
            statement.run(...bound);
            return [];
          };
      this.#prepared.set(text, run);
    }
    return run(values);
  }

  #rollBack(): void {
    try {
      this.#connection?.exec('ROLLBACK');
    } catch {
      // After some faults, such as a full disk, SQLite has rolled back already.
    }
  }

  #lookForChange(): void {
    try {
      const [row] = this.#execute('PRAGMA data_version') as { data_version: number }[];
      if (row?.data_version === this.#dataVersion) return;
      this.#dataVersion = row?.data_version;
    } catch {
      // The listeners' own queries will meet the fault and report it.
    }
    void this.announce();
  }

  #stopWatching(): void {
    clearInterval(this.#watcher);
    this.#watcher = undefined;
  }
}
