import { rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { ChainIndex } from './chain-index.ts';
import { indexAnchors, storedFile } from './evidence.ts';
import { type ChainHead, parseChainFileName } from './format.ts';
import type { TrustedKeys } from './keys.ts';
import { sizeOf } from './lines.ts';
import { chainsIn, isPastWriting } from './local-source.ts';
import { type Anchor, ChainFault, verifyChain } from './verify-chain.ts';
import type { AuditWriter } from './writer.ts';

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
export async function findPrunable(home: string, keys: TrustedKeys, before: number): Promise<PrunableChain[]> {
  const unmatched = new Map(indexAnchors(home).map((anchor) => [anchor.chain, anchor]));
  const prunable: PrunableChain[] = [];
  for (const location of chainsIn(home)) {
    const anchor = unmatched.get(location.chain);
    unmatched.delete(location.chain);
    if (statSync(location.path).mtimeMs >= before) continue;
    const { final, isNote, ...found } = await examine(location.path, keys, anchor);
    if (!isNote && (final || anchor?.final || isPastWriting(location))) prunable.push(found);
  }
  for (const { chain, file, records, head } of unmatched.values()) {
    const startedAt = parseChainFileName(basename(file))?.startedAt ?? 0;
    if (records === 0 || startedAt >= before) continue;
    prunable.push({ chain, file, records, head, bytes: 0, problem: 'The chain is missing.' });
  }
  return prunable;
}

async function examine(file: string, keys: TrustedKeys, anchor: Anchor | undefined) {
  const stored = storedFile(file);
  const found = { chain: stored.chain, file, bytes: sizeOf(file) };
  try {
    const { records, head, final, pruned } = await verifyChain(stored, { keys, anchors: anchor && [anchor] });
    return { ...found, records, head, final, isNote: pruned.length > 0 };
  } catch (error) {
    if (!(error instanceof ChainFault)) throw error;
    return { ...found, problem: error.message, final: false, isNote: false };
  }
}

/** The note is signed and on disk before anything goes, so an interruption leaves an audit that verifies. */
export function prune(home: string, chains: readonly PrunableChain[], audit: AuditWriter, by: string): void {
  const noted = chains.map((chain) => ({ ...chain, file: basename(chain.file) }));
  for (let start = 0; start < noted.length; start += CHAINS_PER_NOTE) {
    audit.recordEvent({ event: 'prune', by, details: { chains: noted.slice(start, start + CHAINS_PER_NOTE) } });
  }
  audit.sign();
  audit.close();

  const index = new ChainIndex(home);
  try {
    for (const { chain, file } of chains) {
      rmSync(file, { force: true });
      index.remove(chain);
    }
  } finally {
    index.close();
  }
}
