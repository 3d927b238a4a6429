import type { SqlDriver, Steps } from '../driver.ts';
import type { SqlValue } from '../sqlite/connection.ts';
import { Database } from './database.ts';
import { beginLocked, SELECT_NOW } from './locks.ts';
import { CHANNEL, Notifications } from './notifications.ts';

/** Uses no session state, named statement or start-up option, so it works through a transaction pooler. */
export class PostgresDriver implements SqlDriver {
  readonly name: string;
  readonly isRemote = true;
  readonly #database: Database;
  readonly #notifications: Notifications;
  /** The last transaction in line for each set of locks. */
  readonly #queues = new Map<string, Promise<unknown>>();
  #isClosed = false;

  constructor(url: string) {
    this.#database = Database.acquire(url);
    this.#notifications = new Notifications(this.#database);
    this.name = this.#database.address.name;
  }

  async query<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    const rows = await this.#database.query<Row>(numbered(text), values);
    this.#notifications.connectIfNeeded();
    return rows;
  }

  transaction<Result>(locks: readonly string[], work: (now: number) => Steps<Result>): Promise<Result> {
    // Waiting for a lock here rather than in the database leaves the other connections free to hear of a halt.
    const queue = locks.toSorted().join('\n');
    const result = this.#run(locks, work, this.#queues.get(queue));
    const leave = () => this.#queues.get(queue) === settled && this.#queues.delete(queue);
    const settled: Promise<unknown> = result.then(leave, leave);
    this.#queues.set(queue, settled);
    return result;
  }

  async now(): Promise<number> {
    const [row] = await this.query<{ now: number }>(SELECT_NOW);
    return Number(row?.now);
  }

  async announce(): Promise<void> {
    this.#notifications.tellListeners();
    await this.query(`NOTIFY ${CHANNEL}`).catch(() => {});
  }

  listen(listener: () => void): () => void {
    return this.#notifications.listen(listener);
  }

  async close(): Promise<void> {
    this.#notifications.close();
    if (this.#isClosed) return;
    this.#isClosed = true;
    await Promise.all(this.#queues.values());
    this.#database.release();
  }

  async #run<Result>(
    locks: readonly string[],
    work: (now: number) => Steps<Result>,
    after: Promise<unknown> | undefined,
  ): Promise<Result> {
    let hasBegun = false;
    const outcome = await this.#database.session(
      async (client): Promise<{ result: Result } | { refusal: unknown }> => {
        const steps = work(await beginLocked(client, locks));
        hasBegun = true;
        for (let rows: unknown[] = []; ; ) {
          let step;
          try {
            step = steps.next(rows);
          } catch (refusal) {
            // The caller's own error, which must reach it as it is.
            await client.query('ROLLBACK');
            return { refusal };
          }
          if (step.done) {
            await client.query('COMMIT');
            return { result: step.value };
          }
          ({ rows } = await client.query(numbered(step.value.sql), [...step.value.values]));
        }
      },
      { after, canRepeat: () => !hasBegun },
    );
    if ('refusal' in outcome) throw outcome.refusal;
    return outcome.result;
  }
}

function numbered(text: string): string {
  let count = 0;
  return text.replaceAll('?', () => `$${++count}`);
}
