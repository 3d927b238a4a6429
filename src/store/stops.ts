import { type SqlDriver, type Steps, sql } from './driver.ts';

export interface Halt {
  /** Undefined halts every agent. */
  agentId?: string;
  by: string;
  reason?: string;
  since: number;
}

/** What stops calls whatever the policy says. */
export interface Stops {
  revision: number;
  halts: readonly Halt[];
  /** The ids of revoked capability tokens. */
  revoked: ReadonlySet<string>;
}

const EVERY_AGENT = '';

/** Halts and revocations. They share a revision, so that a gate can check for news with one tiny query. */
export class StopStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  /** Gives `known` back if nothing has changed since. */
  async read(known?: Stops): Promise<Stops> {
    const [row] = await this.#driver.query<{ value: number }>(
      "SELECT value FROM store_values WHERE name = 'stops_revision'",
    );
    const revision = row?.value ?? Number.NaN;
    if (revision === known?.revision) return known;
    const rows = await this.#driver.query<{ kind: string; subject: string; body: string }>(
      'SELECT kind, subject, body FROM stops ORDER BY subject',
    );
    return {
      revision,
      halts: rows.filter(({ kind }) => kind === 'halt').map(({ body }) => JSON.parse(body) as Halt),
      revoked: new Set(rows.filter(({ kind }) => kind === 'revocation').map(({ subject }) => subject)),
    };
  }

  /** A repeated halt that gives no reason keeps the earlier one's. */
  halt(halt: Omit<Halt, 'since'>): Promise<Halt> {
    return this.#change(function* (now) {
      const subject = halt.agentId ?? EVERY_AGENT;
      const [row] = yield* sql<{ body: string }>("SELECT body FROM stops WHERE kind = 'halt' AND subject = ?", subject);
      const stored = { ...halt, reason: halt.reason ?? (row && (JSON.parse(row.body) as Halt).reason), since: now };
      yield* put('halt', subject, stored, null);
      return stored;
    });
  }

  /** Lifts one agent's halt, or without an id the halt on every agent. False if there was none. */
  resume(agentId: string | undefined): Promise<boolean> {
    return this.#change(function* () {
      const subject = agentId ?? EVERY_AGENT;
      return (
        (yield* sql("DELETE FROM stops WHERE kind = 'halt' AND subject = ? RETURNING subject", subject)).length > 0
      );
    });
  }

  /** Without `keepUntil`, the revocation is kept for good. */
  revoke(tokenId: string, by: string, keepUntil?: number): Promise<void> {
    return this.#change((now) => put('revocation', tokenId, { by, since: now }, keepUntil ?? null));
  }

  async #change<Result>(work: (now: number) => Steps<Result>): Promise<Result> {
    // The revision's row is the lock. A named one could be held by an agent, which would keep a halt out.
    const result = await this.#driver.transaction([], function* (now) {
      yield* sql("UPDATE store_values SET value = value + 1 WHERE name = 'stops_revision'");
      return yield* work(now);
    });
    await this.#driver.announce();
    return result;
  }
}

function* put(kind: string, subject: string, body: object, keepUntil: number | null): Steps<void> {
  yield* sql(
    `INSERT INTO stops VALUES (?, ?, ?, ?)
     ON CONFLICT (kind, subject) DO UPDATE SET body = excluded.body, keep_until = excluded.keep_until`,
    kind,
    subject,
    JSON.stringify(body),
    keepUntil,
  );
}
