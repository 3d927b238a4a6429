import { onFirstUse } from '../src/dist.ts';
import { messageOf } from '../src/errors.ts';
import type { Runtime } from './open-runtime.ts';
import { stop } from './stop.ts';

const loadRuntime = onFirstUse<typeof import('./open-runtime.ts')>('runtime');
let opened: Runtime | undefined;

/** This process's one gate. It opens on first use, so a process that governs nothing reads and writes nothing. */
export function runtime(): Runtime {
  try {
    return (opened ??= loadRuntime().openRuntime());
  } catch (error) {
    return stop(messageOf(error));
  }
}
