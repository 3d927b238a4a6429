// The chains in a home's audit folder.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_CHAIN_AGE_MS, parseChainFileName } from './format.ts';

export interface ChainLocation {
  chain: string;
  path: string;
  startedAt: number;
}

const CLOCK_SLACK_MS = 3_600_000;

/** Oldest first. */
export function chainsIn(home: string): ChainLocation[] {
  const folder = join(home, 'audit');
  return (existsSync(folder) ? readdirSync(folder).sort() : []).flatMap((name) => {
    const parsed = parseChainFileName(name);
    return parsed ? [{ ...parsed, path: join(folder, name) }] : [];
  });
}

/** Whether a chain that existed at this time has had its last record, even if its writer never signed off. */
export function isPastWriting(existedAt: number): boolean {
  return Date.now() - existedAt > MAX_CHAIN_AGE_MS + CLOCK_SLACK_MS;
}
