import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The path of a built file. This module sits one folder below the package root, as source and when bundled. */
export function distFile(name: string): string {
  return join(import.meta.dirname, '..', 'dist', name);
}

/** Loads a heavy build entry synchronously, and only when it is needed. Entries are listed in scripts/build.ts. */
export function requireDist(entry: string): unknown {
  return createRequire(import.meta.url)(distFile(`${entry}.cjs`));
}
