import { rmSync } from 'node:fs';
import type { Config } from '../../config.ts';
import { ChainIndex } from '../chain-index.ts';
import { homeEvidence } from './evidence.ts';
import { FleetArchive } from './fleet-archive.ts';
import type { Evidence } from './verify.ts';
import type { StoredChain } from './verify-chain.ts';

export interface ArchivedChain extends StoredChain {
  /** When it last grew. */
  writtenAt: number;
}

/** Where whole chains are kept, for verifying and pruning: this home's files, or the fleet's database. */
export interface Archive {
  evidence(): Promise<Evidence<ArchivedChain>>;
  remove(chains: readonly { chain: string; file: string }[]): Promise<void>;
  close(): void;
}

export async function withArchive<Result>(
  { home, storeUrl }: Pick<Config, 'home' | 'storeUrl'>,
  use: (archive: Archive) => Promise<Result>,
): Promise<Result> {
  const archive = storeUrl === undefined ? homeArchive(home) : new FleetArchive(storeUrl);
  try {
    return await use(archive);
  } finally {
    archive.close();
  }
}

function homeArchive(home: string): Archive {
  let index: ChainIndex | undefined;
  return {
    evidence: async () => homeEvidence(home),
    async remove(chains) {
      index ??= new ChainIndex(home);
      for (const { chain, file } of chains) {
        rmSync(file, { force: true });
        index.remove(chain);
      }
    },
    close: () => index?.close(),
  };
}
