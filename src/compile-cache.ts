import { existsSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';

/** Compiled code is kept in the home, where no agent may write, and only once a launch has made its private cache. */
export function useCompileCache(home: string): void {
  const cache = join(home, 'cache');
  if (existsSync(cache)) Module.enableCompileCache?.(join(cache, 'compiled'));
}
