import { createRequire } from 'node:module';
import type pg from 'pg';
import { codeOf, messageOf, UserError } from '../../errors.ts';
import { parseStoreUrl, type StoreAddress } from './address.ts';
import { migrate, NO_PRIVILEGE } from './migrate.ts';

/** The longest that anything on a call's path waits for the database. */
const DEADLINE_MS = 4000;
const TICK_MS = 250;
const CONNECT_TIMEOUT_MS = 3000;
const MAX_CONNECTIONS = 4;
const INT8 = 20;
export const ROLE_ADVICE = "docs/fleet.md lists the rights of an agent's role and of an operator's.";

export interface SessionOptions {
  deadlineMs?: number;
  /** The session starts after this, and the wait counts towards its deadline. */
  after?: Promise<unknown> | undefined;
  /** Whether it is still safe to start again, should the connection prove dead. */
  canRepeat?: () => boolean;
}

const inUse = new Map<string, { database: Database; users: number }>();

export function loadPg(): typeof pg {
  return createRequire(import.meta.url)('pg');
}

/** A thread's connections to one database, shared by its store and its audit. Nothing is loaded before first use. */
export class Database {
  readonly address: StoreAddress;
  readonly #url: string;
  #pool: pg.Pool | undefined;
  #isMigrated = false;

  /** Call `release` once for each `acquire`. */
  static acquire(url: string): Database {
    const shared = inUse.get(url) ?? { database: new Database(url), users: 0 };
    inUse.set(url, shared);
    shared.users++;
    return shared.database;
  }

  private constructor(url: string) {
    this.#url = url;
    this.address = parseStoreUrl(url);
  }

  release(): void {
    const shared = inUse.get(this.#url);
    if (shared?.database !== this || --shared.users > 0) return;
    inUse.delete(this.#url);
    // Not awaited: idle sockets hold no process, and a server that has gone would never answer.
    void this.#pool?.end().catch(() => {});
    this.#pool = undefined;
  }

  clientConfig(): pg.ClientConfig {
    const { types } = loadPg();
    return {
      connectionString: this.address.connectionString,
      fallback_application_name: 'governor',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
      // Per client, because the agent may use pg too, with parsers of its own.
      types: {
        getTypeParser: (oid: number, format?: 'text' | 'binary') =>
          oid === INT8 ? Number : types.getTypeParser(oid, format),
      },
    };
  }

  async query<Row>(text: string, values: readonly unknown[] = [], deadlineMs?: number): Promise<Row[]> {
    const canRepeat = () => text.startsWith('SELECT');
    const { rows } = await this.session((client) => client.query(text, [...values]), { deadlineMs, canRepeat });
    return rows as Row[];
  }

  /** Lends `work` a connection. If it throws or is late, the connection is dropped, which rolls it back. */
  async session<Result>(
    work: (client: pg.ClientBase) => Promise<Result>,
    options: SessionOptions = {},
  ): Promise<Result> {
    const { deadlineMs = DEADLINE_MS, after, canRepeat } = options;
    const deadline = startDeadline(deadlineMs);
    try {
      if (after) await Promise.race([after, deadline.passed]);
      for (let attempt = 0; ; attempt++) {
        const client = await this.#connect(deadline.passed);
        try {
          const result = await Promise.race([this.#migrated(client).then(work), deadline.passed]);
          client.release();
          return result;
        } catch (error) {
          client.release(true);
          // After a restart of the database, every pooled connection may be dead.
          if (attempt >= MAX_CONNECTIONS || !isLostConnection(error) || !canRepeat?.()) throw error;
        }
      }
    } catch (cause) {
      const why = messageOf(cause) || codeOf(cause);
      const advice = codeOf(cause) === NO_PRIVILEGE ? ` ${ROLE_ADVICE}` : '';
      throw new UserError(`Cannot use the store ${this.address.name}: ${why}.${advice}`, { cause });
    } finally {
      deadline.cancel();
    }
  }

  async #connect(deadlinePassed: Promise<never>): Promise<pg.PoolClient> {
    this.#pool ??= this.#createPool();
    const connecting = this.#pool.connect();
    try {
      return await Promise.race([connecting, deadlinePassed]);
    } catch (error) {
      connecting.then((client) => client.release()).catch(() => {});
      throw error;
    }
  }

  #createPool(): pg.Pool {
    const pool = new (loadPg().Pool)({ ...this.clientConfig(), max: MAX_CONNECTIONS, allowExitOnIdle: true });
    // Unheard, these would end the agent. The next query meets the fault, if it lasts.
    pool.on('error', () => {});
    pool.on('connect', (client) => client.on('error', () => {}));
    return pool;
  }

  async #migrated(client: pg.ClientBase): Promise<pg.ClientBase> {
    if (!this.#isMigrated) await migrate(client);
    this.#isMigrated = true;
    return client;
  }
}

/** Counts ticks rather than time, so that an agent which blocks its own event loop is not taken for a dead database. */
function startDeadline(ms: number): { passed: Promise<never>; cancel: () => void } {
  let timer: NodeJS.Timeout;
  let ticksLeft = ms / TICK_MS;
  const passed = new Promise<never>((_, reject) => {
    timer = setInterval(() => --ticksLeft <= 0 && reject(new Error(`no answer within ${ms / 1000} s`)), TICK_MS);
  });
  passed.catch(() => {});
  return { passed, cancel: () => clearInterval(timer) };
}

/** PostgreSQL is shutting down (57P01) or has crashed (57P02), or the socket has gone. */
export function isLostConnection(error: unknown): boolean {
  return (
    /^(?:57P0[12]|ECONNRESET|EPIPE)$/.test(codeOf(error) ?? '') || /terminated|not queryable/.test(messageOf(error))
  );
}
