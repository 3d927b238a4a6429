import { statSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { chainsIn, isPastWriting } from '../folder.ts';
import { type AuditRecord, parseReceipt } from '../format.ts';
import { blocksBackward, blocksForward, NEWLINE, recordAt, sizeOf } from '../lines.ts';
import { compareRecords, Matcher, parseRecord } from './filter.ts';
import type { AuditFilter, AuditSource, Page } from './query.ts';

/** File systems keep coarser times than records do. */
const MODIFIED_SLACK_MS = 2000;
const FOLLOW_POLL_MS = 100;
const RECORDS_PER_TURN = 2000;

export class LocalAudit implements AuditSource {
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  async *list(filter: AuditFilter = {}, page: Page = {}): AsyncGenerator<AuditRecord> {
    const { newestFirst = false, limit = Infinity, after } = page;
    const direction = newestFirst ? -1 : 1;
    let { since = -Infinity, until = Infinity } = filter;
    if (after && newestFirst) until = Math.min(until, Date.parse(after.time) + 1);
    if (after && !newestFirst) since = Math.max(since, Date.parse(after.time));

    const matcher = new Matcher(filter);
    const streams = chainsIn(this.#home).flatMap(({ path, startedAt }) => {
      const endedBy = (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) + MODIFIED_SLACK_MS;
      if (startedAt >= until || endedBy < since) return [];
      const records = recordsOf(path, matcher, { newestFirst, since, until });
      return [{ records, notBefore: direction * (newestFirst ? endedBy : startedAt) }];
    });

    let count = 0;
    for (const record of merge(streams, direction)) {
      if (after && direction * compareRecords(record, after) <= 0) continue;
      if (count < limit) yield record;
      if (++count >= limit) return;
      if (count % RECORDS_PER_TURN === 0) await nextTurn();
    }
  }

  async find(receiptId: string): Promise<AuditRecord | undefined> {
    const wanted = parseReceipt(receiptId)?.chain;
    const location = chainsIn(this.#home).find(({ chain }) => chain === wanted);
    const needle = `"receiptId":"${receiptId}"`;
    for (const block of location ? blocksForward(location.path) : []) {
      if (!block.includes(needle)) continue;
      const records = block.toString().split('\n').map(parseRecord);
      const record = records.find((record) => record?.receiptId === receiptId);
      if (record) return record;
    }
    return undefined;
  }

  async follow(filter: AuditFilter, signal?: AbortSignal): Promise<AsyncIterable<AuditRecord>> {
    const offsets = new Map(this.#growingFiles().map((path) => [path, sizeOf(path)]));
    return this.#poll(new Matcher(filter), offsets, signal);
  }

  async close(): Promise<void> {}

  #growingFiles(): string[] {
    return chainsIn(this.#home).flatMap((location) => (isPastWriting(location.startedAt) ? [] : [location.path]));
  }

  async *#poll(matcher: Matcher, offsets: Map<string, number>, signal?: AbortSignal): AsyncGenerator<AuditRecord> {
    function* newRecords(path: string): Generator<AuditRecord> {
      for (const block of blocksForward(path, offsets.get(path))) {
        if (block.at(-1) !== NEWLINE) return;
        offsets.set(path, (offsets.get(path) ?? 0) + block.length);
        yield* matcher.recordsIn(block.toString());
      }
    }
    while (!signal?.aborted) {
      const streams = this.#growingFiles().map((path) => ({ records: newRecords(path), notBefore: 0 }));
      yield* merge(streams, 1);
      await sleep(FOLLOW_POLL_MS);
    }
  }
}

function* recordsOf(
  path: string,
  matcher: Matcher,
  { newestFirst, since, until }: { newestFirst: boolean; since: number; until: number },
): Generator<AuditRecord> {
  for (const block of newestFirst ? blocksBackward(path) : blocksForward(path)) {
    // Time never goes back within a chain, so a block's two ends place all of it. NaN decides nothing.
    const first = recordAt(block, 0).timeMs;
    const last = recordAt(block, block.lastIndexOf(NEWLINE, -2) + 1).timeMs;
    if (newestFirst ? last < since : first >= until) return;
    if (last < since || first >= until) continue;
    const records = matcher.recordsIn(block.toString());
    yield* newestFirst ? records.reverse() : records;
  }
}

interface Stream {
  records: Iterator<AuditRecord, void>;
  /** No record's time, multiplied by the direction, is below this. */
  notBefore: number;
}

/** Merges ordered streams, starting each only when its turn may have come. */
function* merge(streams: Stream[], direction: number): Generator<AuditRecord> {
  const waiting = streams.sort((a, b) => b.notBefore - a.notBefore);
  // The next record of each started stream; the one to go out next is last.
  const heads: { record: AuditRecord; stream: Stream }[] = [];
  const advance = (stream: Stream) => {
    const { value: record } = stream.records.next();
    if (!record) return;
    const later = heads.findLastIndex((head) => direction * compareRecords(head.record, record) > 0);
    heads.splice(later + 1, 0, { record, stream });
  };
  for (;;) {
    const head = heads.at(-1);
    const next = waiting.at(-1);
    if (next && (!head || next.notBefore <= direction * Date.parse(head.record.time))) {
      waiting.pop();
      advance(next);
    } else if (head) {
      heads.pop();
      yield head.record;
      advance(head.stream);
    } else {
      return;
    }
  }
}
