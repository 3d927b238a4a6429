import { requireDist } from '../src/dist.ts';
import { messageOf } from '../src/errors.ts';
import type { openRuntime, Runtime } from './open-runtime.ts';
import { stop } from './stop.ts';

let opened: Runtime | undefined;

/** This process's one gate. It opens on first use, so a process that governs nothing reads and writes nothing. */
export function runtime(): Runtime {
  try {
    return (opened ??= (requireDist('runtime') as { openRuntime: typeof openRuntime }).openRuntime());
  } catch (error) {
    return stop(messageOf(error));
  }
}
