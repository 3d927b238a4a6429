// Gathers chains from files, and what the index knows of them, for the verifier.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../../errors.ts';
import { readIndex } from '../chain-index.ts';
import { parseChainFileName } from '../format.ts';
import { blocksForward, sizeOf } from '../lines.ts';
import type { ArchivedChain } from './archive.ts';
import type { Evidence } from './verify.ts';
import type { Anchor } from './verify-chain.ts';

/** Everything in the home's audit folder, which the index must account for. */
export function homeEvidence(home: string): Evidence<ArchivedChain> {
  const folder = join(home, 'audit');
  // Listed both before and after the index is read, so that a writer starting meanwhile is neither missing nor unknown.
  const listed = new Set(chainFilesIn(folder));
  const anchors = indexAnchors(home);
  const indexed = anchors.map(({ file }) => file).filter((file) => listed.has(file) || existsSync(file));
  return { chains: [...new Set([...listed, ...indexed])].sort().map(storedFile), anchors, isIndexed: true };
}

/** A file, a folder of them, or a whole home, under any name. */
export function copyEvidence(path: string, home: string): Evidence {
  if (!existsSync(path)) throw new UserError(`${path} does not exist. Name an audit file, or a folder of them.`);
  const isFolder = statSync(path).isDirectory();
  const folder = isFolder && existsSync(join(path, 'audit')) ? join(path, 'audit') : path;
  const ownFolder = join(home, 'audit');
  if (existsSync(ownFolder) && realpathSync(folder) === realpathSync(ownFolder)) return homeEvidence(home);
  if (!isFolder && !statSync(path).isFile())
    throw new UserError(`${path} is not a regular file. Save it as one first.`);

  const files = isFolder ? chainFilesIn(folder) : [path];
  if (files.every((file) => sizeOf(file) === 0))
    throw new UserError(`There are no audit records (*.jsonl) in ${path}.`);
  const chains = files.map(storedFile);
  // A copy may hold any of the chains, and may date from before the end of one that is still open.
  const present = new Set(chains.map(({ chain }) => chain));
  const anchors = indexAnchors(home).filter(({ chain, final }) => final && present.has(chain));
  return { chains, anchors, isIndexed: false };
}

function indexAnchors(home: string): (Anchor & { file: string })[] {
  return readIndex(home).map(({ file, final, ...head }) => ({
    ...head,
    final: final === 1,
    file: join(home, 'audit', file),
    knownFrom: 'the index',
  }));
}

function storedFile(file: string): ArchivedChain {
  const { size = 0, mtimeMs = 0 } = statSync(file, { throwIfNoEntry: false }) ?? {};
  return { chain: chainOf(file), file, bytes: size, writtenAt: mtimeMs, blocks: () => blocksForward(file) };
}

function chainFilesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const chains = names.filter((name) => name.endsWith('.jsonl') && !name.startsWith('.'));
  return chains.sort().map((name) => join(folder, name));
}

/** A copy may have been renamed, and then only its first record tells. */
function chainOf(file: string): string {
  const named = parseChainFileName(basename(file));
  if (named) return named.chain;
  const [first] = blocksForward(file);
  return /"receiptId":"([\da-f]{16})-/.exec(first?.toString('latin1', 0, 100) ?? '')?.[1] ?? file;
}
