import { ApprovalStore } from './approvals.ts';
import { type SqlDriver, sql } from './driver.ts';
import { GrantStore } from './grants.ts';
import { LimitStore } from './limits.ts';
import { MarkStore } from './marks.ts';
import { PinStore } from './pins.ts';
import { StopStore } from './stops.ts';

export const SWEEP_EVERY_MS = 3_600_000;

/** The state that gates share. Its logic is written once, over whichever driver it is given. */
export class Store {
  readonly driver: SqlDriver;
  readonly approvals: ApprovalStore;
  readonly grants: GrantStore;
  readonly limits: LimitStore;
  readonly marks: MarkStore;
  readonly pins: PinStore;
  readonly stops: StopStore;

  constructor(driver: SqlDriver) {
    this.driver = driver;
    this.approvals = new ApprovalStore(driver);
    this.grants = new GrantStore(driver);
    this.limits = new LimitStore(driver);
    this.marks = new MarkStore(driver);
    this.pins = new PinStore(driver);
    this.stops = new StopStore(driver);
  }

  /** Deletes what has run out, unless some process did so within the hour. No answer depends on it. */
  async sweep(): Promise<void> {
    const sweptAt = await this.driver.transaction(['sweep'], function* (now) {
      const due = yield* sql(
        "UPDATE store_values SET value = ? WHERE name = 'swept_at' AND value <= ? RETURNING name",
        now,
        now - SWEEP_EVERY_MS,
      );
      return due.length > 0 ? now : undefined;
    });
    if (sweptAt === undefined) return;
    // Stops come last, because a fleet's agents may not delete those.
    for (const table of ['approvals', 'grants', 'spends', 'marks', 'stops']) {
      await this.driver.query(`DELETE FROM ${table} WHERE keep_until < ?`, sweptAt);
    }
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
