// The hooks as `module.register` runs them, in a thread of their own, where Node has no `registerHooks`.
import { readFileSync } from 'node:fs';
import type { LoadFnOutput, LoadHookContext } from 'node:module';
import { load as loadFacade, requireAttachment } from './esm.ts';
import { attachment, INSTALLED_MODULE, packageFileOf } from './packages.ts';

export { resolve } from './esm.ts';

export async function load(
  url: string,
  context: LoadHookContext,
  nextLoad: (url: string, context: LoadHookContext) => Promise<LoadFnOutput>,
): Promise<LoadFnOutput> {
  return selfAttaching(url, await loadFacade(url, withSource(url, context), nextLoad));
}

/** Node's own load takes a source that it is handed. Left to read each file through the thread pool, it slows a start by a tenth. */
function withSource(url: string, context: LoadHookContext): LoadHookContext & { source?: Buffer } {
  if (context.format !== 'module' || !INSTALLED_MODULE.test(url)) return context;
  try {
    return { ...context, source: readFileSync(new URL(url)) };
  } catch {
    // Another hook may serve it, or else Node will say what is wrong.
    return context;
  }
}

/** The requires of a CommonJS file that a hook transformed, as tsx does, bypass the require hook. */
function selfAttaching(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const found = loaded.format === 'commonjs' && packageFileOf(url);
  if (!found || !attachment().seamFor(found)) return loaded;
  const source = `${readFileSync(new URL(url), 'utf8')}\n;${requireAttachment()}.attach(__filename, 'commonjs', module.exports);`;
  return { ...loaded, source };
}
