import type { AuditFilter } from '../../audit/read/query.ts';
import { BoundedMap } from '../../bounded-map.ts';
import type { Decision } from '../../verdict.ts';
import type { Tally } from './jobs.ts';
import type { Readers } from './readers.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export const WINDOWS = {
  '1h': { buckets: 60, bucketMs: MINUTE },
  '24h': { buckets: 48, bucketMs: 30 * MINUTE },
  '7d': { buckets: 56, bucketMs: 3 * HOUR },
  '30d': { buckets: 60, bucketMs: 12 * HOUR },
};

export type Window = keyof typeof WINDOWS;

export interface Counts {
  bucketMs: number;
  buckets: ({ start: string } & Record<Decision, number>)[];
}

/** Records younger than this may still be on their way from a replica, so they are counted anew each time. */
const SETTLING_MS = 10_000;
/** How long one that came later still, or was pruned, can be miscounted. */
const KEPT_MS = 10 * MINUTE;

/** Counts decisions for the chart. A second look at the same filter reads only what is new. */
export class Counter {
  readonly #readers: Readers;
  readonly #settled = new BoundedMap<string, { tally: Tally; until: number; begunAt: number }>(100);

  constructor(readers: Readers) {
    this.#readers = readers;
  }

  async count(filter: AuditFilter, window: Window, signal: AbortSignal): Promise<Counts> {
    const { buckets, bucketMs } = WINDOWS[window];
    const now = Date.now();
    const first = (Math.floor(now / bucketMs) - buckets + 1) * bucketMs;
    const count = (since: number, until?: number) =>
      this.#readers.run('count', [{ ...filter, since, until }, bucketMs], signal);

    const key = JSON.stringify([filter, window]);
    const kept = this.#settled.get(key);
    const earlier = kept && now - kept.begunAt < KEPT_MS ? kept : { tally: new Map(), until: first, begunAt: now };
    const until = Math.max(earlier.until, now - SETTLING_MS);
    const settled = sum(earlier.tally, await count(earlier.until, until));
    this.#settled.set(key, { ...earlier, tally: settled, until });

    const tally = sum(settled, await count(until));
    const starts = Array.from({ length: buckets }, (_, index) => first + index * bucketMs);
    const none = { permit: 0, defer: 0, deny: 0 };
    return {
      bucketMs,
      buckets: starts.map((start) => ({ start: new Date(start).toISOString(), ...(tally.get(start) ?? none) })),
    };
  }
}

function sum(a: Tally, b: Tally): Tally {
  const total = new Map(a);
  for (const [start, { permit, defer, deny }] of b) {
    const { permit: permits = 0, defer: defers = 0, deny: denials = 0 } = a.get(start) ?? {};
    total.set(start, { permit: permit + permits, defer: defer + defers, deny: deny + denials });
  }
  return total;
}
