import Module from 'node:module';
import { join } from 'node:path';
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

/** Node runs preloads in the thread that serves `module.register` too. Unlike a worker, it has no parent port. */
export function isHooksThread(): boolean {
  return !isMainThread && !parentPort;
}

export function installHooks(home: string): void {
  detectSdkCopies();
  governChildren();

  if (supportsSyncHooks()) Module.registerHooks({ resolve: cachingOnceSdkIsUsed(home), load });
  else Module.register(pathToFileURL(distFile('esm-hooks.cjs')));

  new Hook(PACKAGES, { internals: true }, (exports, name, folder) => {
    // A package's main file is reported by the package's name alone.
    const file = PACKAGES.includes(name) ? 'dist/index.js' : name.split(/[\\/]/).slice(2).join('/');
    attachment().attach(join(String(folder), file), 'commonjs', exports as object);
    return exports;
  });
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
