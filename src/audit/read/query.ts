import type { Kind } from '../../call.ts';
import type { Config } from '../../config.ts';
import type { Decision, Tier } from '../../verdict.ts';
import type { AuditRecord } from '../format.ts';
import { FleetAudit } from './fleet-source.ts';
import { LocalAudit } from './local-source.ts';

export type { AuditRecord, DecisionRecord, EventRecord } from '../format.ts';

/** A record must match every field that is set. */
export interface AuditFilter {
  type?: AuditRecord['type'];
  agentId?: string;
  /** Case-blind, with `*` for any text. As in a policy, `notify.send` is `notify_send`. */
  tool?: string;
  decision?: Decision;
  reasonCode?: string;
  tier?: Tier;
  kind?: Kind;
  server?: string;
  principal?: string;
  runId?: string;
  traceId?: string;
  /** Only calls that observe mode let through and enforcing would not have. */
  observed?: boolean;
  /** Case-blind text anywhere in the record. */
  search?: string;
  /** Milliseconds since the epoch; `since` is inclusive and `until` is not. */
  since?: number;
  until?: number;
}

export interface Page {
  /** Oldest first if left out. */
  newestFirst?: boolean;
  limit?: number;
  /** The last record of the page before. */
  after?: Pick<AuditRecord, 'time' | 'receiptId'>;
}

/** Records in order of time, from this home's files or the fleet's database. Reading verifies nothing. */
export interface AuditSource {
  list(filter?: AuditFilter, page?: Page): AsyncIterable<AuditRecord>;
  find(receiptId: string): Promise<AuditRecord | undefined>;
  /** Resolves once it is watching, to the records written from then on. They end when `signal` aborts. */
  follow(filter: AuditFilter, signal?: AbortSignal): Promise<AsyncIterable<AuditRecord>>;
  close(): Promise<void>;
}

export async function openAuditSource(config: Pick<Config, 'home' | 'storeUrl'>): Promise<AuditSource> {
  return config.storeUrl === undefined ? new LocalAudit(config.home) : new FleetAudit(config.storeUrl);
}
