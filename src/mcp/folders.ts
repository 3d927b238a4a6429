// A server need not start a relative path where the agent would. The official filesystem server, for one, starts it at
// the folders that it was given.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isFolder } from '../policy/patterns/disk.ts';
import { fieldsOf } from './protocol.ts';

/** The folders among a server's arguments, as `DIR` or `--flag=DIR`; else the one it was started in, if it was given one. */
export function commandFolders(args: readonly string[], cwd?: string): string[] {
  const named = args
    .map((word) => word.replace(/^--?[\w-]+=/, '').replace(/^~(?=\/|$)/, homedir))
    .filter((word) => word !== '')
    .map((word) => resolve(cwd ?? '', word))
    .filter(isFolder);
  return named.length === 0 && cwd !== undefined ? [resolve(cwd)] : named;
}

/** The folders in a client's answer to `roots/list`. */
export function rootFolders(answer: unknown): string[] {
  const { roots } = fieldsOf(answer);
  if (!Array.isArray(roots)) return [];
  return roots.flatMap((root) => {
    try {
      return [resolve(fileURLToPath(String(fieldsOf(root).uri)))];
    } catch {
      return [];
    }
  });
}
