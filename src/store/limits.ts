import { type SqlDriver, type Steps, sql } from './driver.ts';

/** An amount to count against a sliding window. */
export interface Charge {
  key: string;
  amount: number;
  max: number;
  windowMs: number;
  /** If it does not fit it is left out, and the other charges still go through. */
  observe: boolean;
}

export interface Excess<C> {
  charge: C;
  used: number;
  /** Undefined if the amount is more than the whole limit. */
  retryInMs: number | undefined;
}

export interface Spending<C> {
  exceeded: Excess<C>[];
  /** What was counted, for `refund`. */
  entries: Entry[];
}

interface Entry {
  key: string;
  spentAt: number;
  units: number;
  total: number;
  keepUntil: number;
}

// Amounts are whole millionths, so that ten payments of 0.1 make exactly 1.
const UNITS = 1_000_000;
const toUnits = (amount: number) => (amount > 0 ? Math.max(1, Math.round(amount * UNITS)) : 0);

/**
 * Each row holds one millisecond's spending and the running total after it. What a window holds is then the
 * difference of its last and first rows, however many lie between.
 */
export class LimitStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  /** Counts all of the charges, or none if one that is enforced does not fit. A dry run only looks. */
  spend<C extends Charge>(charges: readonly C[], { dryRun = false } = {}): Promise<Spending<C>> {
    return this.#driver.transaction(charges.map(lockOf), function* (now) {
      const exceeded: Excess<C>[] = [];
      // Identical rules share a counter, and a call is counted in it once.
      const entries = new Map<string, Entry>();
      for (const charge of charges) {
        const outcome = yield* measure(charge, now);
        if ('charge' in outcome) exceeded.push(outcome);
        else entries.set(charge.key, outcome);
      }
      if (dryRun || exceeded.some(({ charge }) => !charge.observe)) return { exceeded, entries: [] };
      for (const { key, spentAt, units, total, keepUntil } of entries.values()) {
        yield* sql(
          `INSERT INTO spends VALUES (?, ?, ?, ?, ?) ON CONFLICT (counter, spent_at) DO UPDATE
           SET amount = spends.amount + excluded.amount, total = excluded.total, keep_until = excluded.keep_until`,
          key,
          spentAt,
          units,
          total,
          keepUntil,
        );
      }
      return { exceeded, entries: [...entries.values()] };
    });
  }

  /** Takes back what was counted for a call that then did not run. */
  refund({ entries }: Pick<Spending<unknown>, 'entries'>): Promise<void> {
    return this.#driver.transaction(entries.map(lockOf), function* () {
      for (const { key, spentAt, units } of entries) {
        yield* sql('UPDATE spends SET amount = amount - ? WHERE counter = ? AND spent_at = ?', units, key, spentAt);
        yield* sql('UPDATE spends SET total = total - ? WHERE counter = ? AND spent_at >= ?', units, key, spentAt);
      }
    });
  }
}

function lockOf({ key }: { key: string }): string {
  return `limit ${key}`;
}

function* measure<C extends Charge>(charge: C, now: number): Steps<Entry | Excess<C>> {
  const { key, windowMs } = charge;
  const [last] = yield* sql<{ spent_at: number; total: number; opening: number | null }>(
    `SELECT spent_at, total,
       (SELECT total - amount FROM spends WHERE counter = ? AND spent_at > ? ORDER BY spent_at LIMIT 1) AS opening
     FROM spends WHERE counter = ? ORDER BY spent_at DESC LIMIT 1`,
    key,
    now - windowMs,
    key,
  );
  const total = last?.total ?? 0;
  const used = total - (last?.opening ?? total);
  const units = toUnits(charge.amount);
  const room = toUnits(charge.max) - units;
  if (used <= room) {
    // Totals must rise with time even if the clock is set back.
    const spentAt = Math.max(now, last?.spent_at ?? 0);
    return { key, spentAt, units, total: total + units, keepUntil: spentAt + windowMs };
  }
  if (room < 0) return { charge, used: used / UNITS, retryInMs: undefined };
  const [freeing] = yield* sql<{ spent_at: number }>(
    'SELECT spent_at FROM spends WHERE counter = ? AND spent_at > ? AND total >= ? ORDER BY spent_at LIMIT 1',
    key,
    now - windowMs,
    total - room,
  );
  return { charge, used: used / UNITS, retryInMs: (freeing?.spent_at ?? now) + windowMs - now };
}
