import { isMainThread } from 'node:worker_threads';
import { STOPPED } from '../src/errors.ts';
import { notice } from '../src/terminal/text.ts';

/** Ends the process rather than let it go on ungoverned. A throw would not do: the SDK and the agent can catch one. */
export function stop(reason: string): never {
  notice(`stopping. ${reason}`);
  // In a worker, `exit` ends only that thread, and the rest of the agent would carry on unaware.
  if (!isMainThread) process.kill(process.pid, 'SIGTERM');
  process.exit(STOPPED);
}
