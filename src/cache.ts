// What makes a second start quick. It is kept in the home, where no agent may write, and losing it loses nothing.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { messageOf } from './errors.ts';
import { homeFolder } from './home.ts';

const FOLDER = 'cache';

export function cacheFolderOf(home: string): string {
  return join(home, FOLDER);
}

export function makeCacheFolder(home: string): string {
  return homeFolder(home, FOLDER);
}

/** Only once a launch has made the folder, so that Node never makes the home with a mode of its own. */
export function useCompileCache(home: string): void {
  if (existsSync(cacheFolderOf(home))) Module.enableCompileCache?.(join(cacheFolderOf(home), 'compiled'));
}

/** Node would wait for the exit, which an agent that is always ended by a signal never reaches. */
export function saveCompileCache(): void {
  Module.flushCompileCache?.();
}

/** Changes whenever the file does. */
export function stampOf(file: string | URL): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** The JSON value that `entry` holds for `key`, or else a newly computed one, which is saved there. */
export function cached<Value>(entry: string, key: string, compute: () => Value): Value {
  try {
    const saved = JSON.parse(readFileSync(entry, 'utf8')) as { key: string; value: Value };
    if (saved.key === key) return saved.value;
  } catch {
    // A missing or damaged entry is written anew.
  }
  const value = compute();
  try {
    const draft = `${entry}.${crypto.randomUUID()}`;
    writeFileSync(draft, JSON.stringify({ key, value }), { mode: 0o600 });
    renameSync(draft, entry);
  } catch {
    // Without a cache the next start is only slower.
  }
  return value;
}
