// Reading the audit can take seconds of CPU, so it runs in worker threads while the main one goes on deciding.

import { trustedKeys } from '../../audit/keys.ts';
import type { AuditFilter, AuditRecord, AuditSource, Page } from '../../audit/read/query.ts';
import { withArchive } from '../../audit/verify/archive.ts';
import { type Failure, type Success, verifyAudit } from '../../audit/verify/verify.ts';
import type { Config } from '../../config.ts';
import type { Decision } from '../../verdict.ts';
import { cursorOf } from './cursor.ts';

export interface ReadingSettings extends Pick<Config, 'home' | 'storeUrl' | 'signingKey'> {
  /** Keys to trust instead of the home's. */
  keys: readonly string[];
}

export interface RecordPage {
  records: AuditRecord[];
  /** The `before` of the next page. */
  next?: string;
}

export interface Verification {
  checkedAt: string;
  chains: number;
  keys: string[];
  result: Success | Failure;
}

/** Decisions by the start of their bucket. */
export type Tally = Map<number, Record<Decision, number>>;

export type Jobs = ReturnType<typeof jobsOn>;

export function jobsOn(source: AuditSource, settings: ReadingSettings) {
  return {
    async page(filter: AuditFilter, { limit, after }: Page & { limit: number }): Promise<RecordPage> {
      const records = [];
      for await (const record of source.list(filter, { newestFirst: true, limit, after })) records.push(record);
      const last = records[limit - 1];
      return { records, next: last && cursorOf(last) };
    },

    find: (receiptId: string) => source.find(receiptId),

    async count(filter: AuditFilter, bucketMs: number): Promise<Tally> {
      const tally: Tally = new Map();
      for await (const record of source.list(filter)) {
        if (record.type !== 'decision') continue;
        const start = Math.floor(Date.parse(record.time) / bucketMs) * bucketMs;
        const counts = tally.get(start) ?? { permit: 0, defer: 0, deny: 0 };
        counts[record.decision]++;
        tally.set(start, counts);
      }
      return tally;
    },

    verify: (): Promise<Verification> =>
      withArchive(settings, async (archive) => {
        const checkedAt = new Date().toISOString();
        const keys = trustedKeys(settings, settings.keys);
        const evidence = await archive.evidence();
        const result = await verifyAudit(evidence, { keys });
        return { checkedAt, chains: evidence.chains.length, keys: [...keys.keys()], result };
      }),
  };
}
