import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The path of a built file. This module sits one folder below the package root, as source and when bundled. */
export function distFile(name: string): string {
  return join(import.meta.dirname, '..', 'dist', name);
}

/** Gives a heavy build entry, which is loaded, synchronously, when first asked for. Entries are listed in scripts/build.ts. */
export function onFirstUse<Exports>(entry: string): () => Exports {
  let loaded: Exports | undefined;
  return () => (loaded ??= createRequire(import.meta.url)(distFile(`${entry}.cjs`)) as Exports);
}
