import { basename } from 'node:path';
import { UserError } from '../../errors.ts';
import { isPastWriting } from '../folder.ts';
import type { ChainHead } from '../format.ts';
import type { TrustedKeys } from '../keys.ts';
import type { AuditWriter } from '../write/writer.ts';
import type { Archive, ArchivedChain } from './archive.ts';
import { type Anchor, ChainFault, verifyChain } from './verify-chain.ts';

export interface PrunableChain extends Partial<ChainHead> {
  chain: string;
  file: string;
  bytes: number;
  /** Why it does not verify. Removing such a chain destroys evidence. */
  problem?: string;
}

/** Few enough that a note is never cut. */
const CHAINS_PER_NOTE = 100;

/** The finished chains last written before `before`, and those that the index misses. Notes of pruning stay. */
export async function findPrunable(archive: Archive, keys: TrustedKeys, before: number): Promise<PrunableChain[]> {
  const { chains, anchors } = await archive.evidence();
  const unmatched = new Map(anchors.map((anchor) => [anchor.chain, anchor]));
  const prunable: PrunableChain[] = [];
  for (const stored of chains) {
    const anchor = unmatched.get(stored.chain);
    unmatched.delete(stored.chain);
    if (stored.writtenAt >= before) continue;
    const { final, isNote, ...found } = await examine(stored, keys, anchor);
    if (!isNote && (final || anchor?.final || isPastWriting(stored.writtenAt))) prunable.push(found);
  }
  for (const { chain, file = chain, records, head } of unmatched.values()) {
    if (records > 0) prunable.push({ chain, file, records, head, bytes: 0, problem: 'The chain is missing.' });
  }
  return prunable;
}

async function examine(stored: ArchivedChain, keys: TrustedKeys, anchor: Anchor | undefined) {
  const { chain, file, bytes } = stored;
  try {
    const { records, head, final, pruned } = await verifyChain(stored, { keys, anchors: anchor && [anchor] });
    return { chain, file, bytes, records, head, final, isNote: pruned.length > 0 };
  } catch (error) {
    if (!(error instanceof ChainFault)) throw error;
    return { chain, file, bytes, problem: error.message, final: false, isNote: false };
  }
}

/** The note is signed and stored before anything goes, so an interruption leaves an audit that verifies. */
export async function prune(
  archive: Archive,
  chains: readonly PrunableChain[],
  audit: AuditWriter,
  by: string,
): Promise<void> {
  const noted = chains.map((chain) => ({ ...chain, file: basename(chain.file) }));
  for (let start = 0; start < noted.length; start += CHAINS_PER_NOTE) {
    audit.recordEvent({ event: 'prune', by, details: { chains: noted.slice(start, start + CHAINS_PER_NOTE) } });
  }
  audit.sign();
  audit.close();
  if (!(await audit.flush())) throw new UserError('Nothing was removed, because the note of it could not be shipped.');
  await archive.remove(chains);
}
