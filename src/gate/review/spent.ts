import { hash } from 'node:crypto';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../errors.ts';
import { homeFolder } from '../../home.ts';
import { PENDING_MS } from './request.ts';

/** Longer than a signature can be presented, with room for a store whose clock is behind. */
const KEPT_MS = 2 * PENDING_MS;

/**
 * Notes that a signed approval is used, and is false if it was used before. The note is in the home, because
 * signatures are there for those who do not trust the store, and a row of the store can be reopened.
 */
export function spendOnce(home: string, token: string): boolean {
  const folder = homeFolder(home, 'spent');
  for (const name of readdirSync(folder)) {
    const file = join(folder, name);
    const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    if (writtenAt !== undefined && Date.now() - writtenAt > KEPT_MS) rmSync(file, { force: true });
  }
  try {
    // The token comes from the store, so it is not fit to be a file's name.
    writeFileSync(join(folder, hash('sha256', token)), '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
