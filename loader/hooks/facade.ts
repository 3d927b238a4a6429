// Its lexer costs several megabytes and milliseconds, so this is a build entry that a warm start never loads.
import { readFileSync } from 'node:fs';
import { createWrapperModuleSync, type WrapperModule } from 'import-in-the-middle/wrapper.mjs';

export function createFacade(url: string): WrapperModule {
  const read = (target: string) => readFileSync(new URL(target), 'utf8');
  return createWrapperModuleSync({
    url,
    specifier: url,
    source: read(url),
    resolve: (specifier, { parentURL }) => ({ url: new URL(specifier, parentURL).href }),
    load: (target) => ({ source: read(target) }),
  });
}
