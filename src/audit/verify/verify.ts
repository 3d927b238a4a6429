import { KeyedLists } from '../../keyed-lists.ts';
import type { ChainHead } from '../format.ts';
import type { TrustedKeys } from '../keys.ts';
import { type Anchor, ChainFault, type ChainReport, type StoredChain, verifyChain } from './verify-chain.ts';

/** What is to be verified: a home, a copy or the fleet's database. */
export interface Evidence<Chain = StoredChain> {
  chains: readonly Chain[];
  /** The chain of each must be present, or in a signed note of pruning. */
  anchors: readonly Anchor[];
  /** Every chain should have an anchor, because an index was kept. */
  isIndexed: boolean;
}

export interface Failure {
  ok: false;
  file: string;
  at: number;
  problem: string;
}

export interface Success {
  ok: true;
  /** Decisions on calls, and how many of them a trusted signature covers. */
  entries: number;
  signed: number;
  /** Chains whose last line a crash left half written. */
  torn?: number;
  /** Records of any type that no signature covers. */
  unsigned?: number;
  notes?: string[];
}

export interface VerifyOptions {
  keys: TrustedKeys;
  /** Fail on what a crash leaves, too. */
  strict?: boolean;
  onBlock?: (bytes: number) => void;
  onChain?: (head: ChainHead) => void;
}

const MAX_NOTES = 20;
const UNINDEXED =
  'The chain is not in the index and has no closing signature. If the store was deleted, verify a copy of the folder.';

export async function verifyAudit(evidence: Evidence, options: VerifyOptions): Promise<Success | Failure> {
  const anchorsByChain = new KeyedLists<Anchor>();
  for (const anchor of evidence.anchors) anchorsByChain.add(anchor.chain, anchor);
  const totals = { entries: 0, signed: 0, torn: 0, unsigned: 0 };
  const seen = new Set<string>();
  const pruned = new Set<string>();
  const notes: string[] = [];

  for (const stored of evidence.chains) {
    const { chain, file } = stored;
    const anchors = anchorsByChain.get(chain);
    try {
      const report = await verifyChain(stored, { ...options, anchors });
      if (seen.has(chain)) throw new ChainFault(0, `Another file holds the same chain, ${chain}.`);
      if (evidence.isIndexed && anchors.length === 0 && !report.final)
        throw new ChainFault(report.signedRecords, UNINDEXED);
      const doubt = doubtAbout(report, evidence.isIndexed);
      if (doubt && options.strict) throw new ChainFault(report.signedRecords, `The chain ${doubt}.`);
      if (doubt) notes.push(`${file} ${doubt}.`);
      seen.add(chain);
      for (const gone of report.pruned) pruned.add(gone);
      totals.entries += report.decisions;
      totals.signed += report.signedDecisions;
      totals.torn += Number(report.torn);
      totals.unsigned += report.records - report.signedRecords;
      options.onChain?.({ chain, records: report.records, head: report.head });
    } catch (error) {
      if (error instanceof ChainFault) return { ok: false, file, at: error.at, problem: error.message };
      throw error;
    }
  }

  // A writer that died between entering its chain and making the file left nothing to miss.
  for (const { chain, records, knownFrom, file = chain } of evidence.anchors) {
    if (seen.has(chain) || records === 0) continue;
    const known = `${knownFrom} has ${records} records for it`;
    if (!pruned.has(chain)) return { ok: false, file, at: 0, problem: `The chain ${chain} is missing: ${known}.` };
    notes.unshift(`The chain ${chain} was pruned, with a signed note; ${known}.`);
  }
  return success(totals, notes);
}

function doubtAbout({ records, signedRecords, torn, final }: ChainReport, isIndexed: boolean): string | undefined {
  const doubts = [
    torn && 'ends in a torn line',
    records > signedRecords && `is unsigned from record ${signedRecords} on`,
    !final && !isIndexed && 'has no closing signature, so it is still open or its end is missing',
  ];
  return doubts.filter(Boolean).join(' and ') || undefined;
}

function success(totals: Required<Omit<Success, 'ok' | 'notes'>>, notes: string[]): Success {
  const { entries, signed, torn, unsigned } = totals;
  const rest = notes.length > MAX_NOTES ? [`And ${notes.length - MAX_NOTES} more.`] : [];
  return {
    ok: true,
    entries,
    signed,
    ...(torn > 0 && { torn }),
    ...(unsigned > 0 && { unsigned }),
    ...(notes.length > 0 && { notes: [...notes.slice(0, MAX_NOTES), ...rest] }),
  };
}
