import Module from 'node:module';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread, parentPort } from 'node:worker_threads';
import { supportsSyncHooks } from 'import-in-the-middle/supports-sync-hooks.mjs';
import { Hook } from 'require-in-the-middle';
import { useCompileCache } from '../../src/cache.ts';
import { distFile } from '../../src/dist.ts';
import { governChildren } from './children.ts';
import { detectSdkCopies } from './detect.ts';
import { load, resolve } from './esm.ts';
import { attachment, PACKAGES } from './packages.ts';

// The hook skips the inner files of a package whose main file is missing, as this one's is, unless they are named.
const MCP_1_CLIENT = '@modelcontextprotocol/sdk/dist/cjs/client';

/** Node runs preloads in the thread that serves `module.register` too. Unlike a worker, it has no parent port. */
export function isHooksThread(): boolean {
  return !isMainThread && !parentPort;
}

export function installHooks(home: string): void {
  detectSdkCopies();
  governChildren();

  if (supportsSyncHooks()) Module.registerHooks({ resolve: cachingOnceSdkIsUsed(home), load });
  else Module.register(pathToFileURL(distFile('esm-hooks.cjs')));

  new Hook([...PACKAGES, MCP_1_CLIENT], { internals: true }, (exports, name, folder) => {
    attachment().attach(join(String(folder), fileOf(name)), 'commonjs', exports as object);
    return exports;
  });
}

/** The path within its package of a module as the require hook names it, which leaves out a final index.js. */
function fileOf(moduleName: string): string {
  const path = moduleName.split(/[\\/]/).slice(2).join('/') || 'dist';
  return extname(path) ? path : `${path}/index.js`;
}

/** Node's compile cache saves the SDK more start-up time than governor costs. A child without the SDK writes none. */
function cachingOnceSdkIsUsed(home: string): Module.ResolveHookSync {
  let isEnabled = false;
  return (specifier, context, nextResolve) => {
    if (!isEnabled && specifier.startsWith('@openai/agents')) {
      isEnabled = true;
      useCompileCache(home);
    }
    return resolve(specifier, context, nextResolve);
  };
}
