import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../errors.ts';
import { Database } from '../../store/postgres/database.ts';
import { notice } from '../../terminal/text.ts';
import { type AuditRecord, parseReceipt } from '../format.ts';
import { compareRecords, Matcher, parseRecord } from './filter.ts';
import type { AuditFilter, AuditSource, Page } from './query.ts';

/** A rare filter reads through much of the table, and no call waits on it. */
export const READ_DEADLINE_MS = 300_000;
const PAGE_ROWS = 500;
const FOLLOW_POLL_MS = 200;

/** A WHERE clause and its values. */
class Conditions {
  readonly values: unknown[] = [];
  text = 'seq IS NOT NULL';

  /** Narrows down on the server. The matcher has the last word on each line that comes back. */
  constructor(filter: AuditFilter, matcher: Matcher) {
    for (const needle of matcher.needles) this.add('strpos(line, ?) > 0', needle);
    if (matcher.toolHint) this.add('line ~* ?', matcher.toolHint.source);
    // The server's idea of letter case beyond ASCII depends on its locale.
    if (matcher.search && /^[ -~]+$/.test(matcher.search))
      this.add('strpos(lower(line COLLATE "C"), ?) > 0', matcher.search);
    if (filter.since !== undefined) this.add('time_ms >= ?', Math.ceil(filter.since));
    if (filter.until !== undefined) this.add('time_ms < ?', Math.ceil(filter.until));
  }

  add(condition: string, ...values: unknown[]): this {
    this.text += ` AND ${condition.replaceAll('?', () => `$${this.values.push(values.shift())}`)}`;
    return this;
  }
}

/** The records that every replica has shipped. */
export class FleetAudit implements AuditSource {
  readonly #database: Database;
  #isClosed = false;

  constructor(storeUrl: string) {
    this.#database = Database.acquire(storeUrl);
  }

  async *list(filter: AuditFilter = {}, page: Page = {}): AsyncGenerator<AuditRecord> {
    const matcher = new Matcher(filter);
    const [beyond, direction] = page.newestFirst ? ['<', 'DESC'] : ['>', 'ASC'];
    const start = page.after && parseReceipt(page.after.receiptId);
    let cursor: unknown[] | undefined = page.after && [Date.parse(page.after.time), start?.chain, start?.seq];
    // A caller that wants few rows must not wait for a whole page of rare ones.
    for (let left = page.limit ?? Infinity, size = Math.min(left, PAGE_ROWS); left > 0; size = PAGE_ROWS) {
      const where = new Conditions(filter, matcher);
      if (cursor) where.add(`(time_ms, chain, seq) ${beyond} (?, ?, ?)`, ...cursor);
      const rows = await this.#database.query<{ time_ms: number; chain: string; seq: number; line: string }>(
        `SELECT time_ms, chain, seq, line FROM audit_lines WHERE ${where.text}
         ORDER BY time_ms ${direction}, chain ${direction}, seq ${direction} LIMIT ${size}`,
        where.values,
        READ_DEADLINE_MS,
      );
      const records = rows.flatMap(({ line }) => matcher.recordsIn(line)).slice(0, left);
      yield* records;
      left -= records.length;
      const last = rows[size - 1];
      if (!last) return;
      cursor = [last.time_ms, last.chain, last.seq];
    }
  }

  async find(receiptId: string): Promise<AuditRecord | undefined> {
    const receipt = parseReceipt(receiptId);
    if (!receipt) return undefined;
    const [row] = await this.#database.query<{ line: string }>(
      'SELECT line FROM audit_lines WHERE chain = $1 AND seq = $2 ORDER BY end_offset LIMIT 1',
      [receipt.chain, receipt.seq],
      READ_DEADLINE_MS,
    );
    return row && parseRecord(row.line);
  }

  async follow(filter: AuditFilter, signal?: AbortSignal): Promise<AsyncIterable<AuditRecord>> {
    return this.#poll(filter, await this.#snapshot(), signal);
  }

  async close(): Promise<void> {
    if (!this.#isClosed) this.#database.release();
    this.#isClosed = true;
  }

  async #snapshot(): Promise<string> {
    const [row] = await this.#database.query<{ seen: string }>('SELECT pg_current_snapshot()::text AS seen');
    return String(row?.seen);
  }

  /** Gives what was committed between one snapshot and the next. An outage only pauses it. */
  async *#poll(filter: AuditFilter, firstSnapshot: string, signal?: AbortSignal): AsyncGenerator<AuditRecord> {
    const matcher = new Matcher(filter);
    let seen = firstSnapshot;
    let next: string | undefined;
    let cursor: unknown[] | undefined;
    let isFailing = false;
    while (!signal?.aborted && !this.#isClosed) {
      let rows: { shipped_in: string; chain: string; end_offset: number; line: string }[] = [];
      try {
        next ??= await this.#snapshot();
        const where = new Conditions(filter, matcher)
          .add('shipped_in >= pg_snapshot_xmin(?) AND NOT pg_visible_in_snapshot(shipped_in, ?)', seen, seen)
          .add('pg_visible_in_snapshot(shipped_in, ?)', next);
        if (cursor) where.add('(shipped_in, chain, end_offset) > (?, ?, ?)', ...cursor);
        rows = await this.#database.query(
          `SELECT shipped_in, chain, end_offset, line FROM audit_lines WHERE ${where.text}
           ORDER BY shipped_in, chain, end_offset LIMIT ${PAGE_ROWS}`,
          where.values,
        );
        const last = rows[PAGE_ROWS - 1];
        cursor = last && [last.shipped_in, last.chain, last.end_offset];
        if (!last) [seen, next] = [next, undefined];
        isFailing = false;
      } catch (error) {
        if (!isFailing) notice(`${messageOf(error)} Following goes on when it is back.`);
        isFailing = true;
      }
      yield* rows.flatMap(({ line }) => matcher.recordsIn(line)).sort(compareRecords);
      if (rows.length < PAGE_ROWS) await sleep(FOLLOW_POLL_MS);
    }
  }
}
