// The audit's format, as docs/audit-format.md specifies it.
import type { Kind } from '../call.ts';
import type { Verdict } from '../verdict.ts';

export const FORMAT_VERSION = 1;
export const HASH_LENGTH = 64;
/** What a chain's first line links to. */
export const FIRST_LINK = '0'.repeat(HASH_LENGTH);
/** Every line ends with its hash between these two. */
export const HASH_OPENING = ',"hash":"';
export const HASH_CLOSING = '"}';
/** No record is added to a chain that is older than this. */
export const MAX_CHAIN_AGE_MS = 86_400_000;

interface RecordBase {
  v: number;
  seq: number;
  receiptId: string;
  time: string;
  runId?: string;
  hash: string;
}

export interface DecisionRecord extends RecordBase, Omit<Verdict, 'receiptId'> {
  type: 'decision';
  agentId: string;
  tool: string;
  kind: Kind;
  aliases?: string[];
  server?: string;
  reportedServer?: string;
  /** The SDK agent's name. */
  agent?: string;
  principal?: string;
  annotations?: Record<string, boolean>;
  sandboxRoot?: string;
  folders?: string[];
  conversationId?: string;
  callId?: string;
  traceId?: string;
  spanId?: string;
  args?: unknown;
  /** Null if the arguments were nested too deeply to digest. */
  argsDigest: string | null;
  /** Secrets were taken out of `args`. */
  redacted?: true;
  /** `args` was too large to keep whole. */
  cut?: true;
  policyDigest: string;
}

/** Something other than a call: an approval, a halt, a prune. */
export interface EventRecord extends RecordBase {
  type: 'event';
  event: string;
  by: string;
  agentId?: string;
  details: Record<string, unknown>;
}

export type AuditRecord = DecisionRecord | EventRecord;

/** A point in a chain: `head` is the hash of a line, and `records` counts the records up to and including it. */
export interface ChainHead {
  chain: string;
  records: number;
  head: string;
}

export interface SignatureLine extends ChainHead {
  v: number;
  type: 'signature';
  /** The writer has finished: nothing may follow. */
  final: boolean;
  key: string;
  signature: string;
  hash: string;
}

export function signedMessage({ chain, records, head, final }: ChainHead & { final: boolean }): Buffer {
  return Buffer.from(`governor-audit/v1 ${chain} ${records} ${head} ${final ? 'final' : 'open'}`);
}

export function parseReceipt(receiptId: string): { chain: string; seq: number } | undefined {
  const [, chain, seq] = /^([\da-f]{16})-(\d{1,15})$/.exec(receiptId) ?? [];
  return chain === undefined ? undefined : { chain, seq: Number(seq) };
}

export function chainFileName(chain: string, startedAt: number): string {
  return `${new Date(startedAt).toISOString().replace(/[-:.]/g, '')}-${chain}.jsonl`;
}

export function parseChainFileName(name: string): { chain: string; startedAt: number } | undefined {
  const [, stamp, chain] = /^(\d{8}T\d{9})Z-([\da-f]{16})\.jsonl$/.exec(name) ?? [];
  if (stamp === undefined || chain === undefined) return undefined;
  return {
    chain,
    startedAt: Date.parse(stamp.replace(/(....)(..)(..)T(..)(..)(..)/, '$1-$2-$3T$4:$5:$6.').concat('Z')),
  };
}
