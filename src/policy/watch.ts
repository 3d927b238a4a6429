import { stampOf } from '../cache.ts';
import { loadPolicySync } from './load.ts';
import type { Policy } from './policy.ts';

const CHECK_EVERY_MS = 100;

export interface WatchOptions {
  onReload?: (policy: Policy) => void;
  /** Called once for each broken edit. The last good policy stays in force. */
  onError?: (error: Error) => void;
}

/** Gives the current policy. It looks at the files when asked, so no timer or watcher keeps the process alive. */
export function watchPolicy(initial: Policy, { onReload, onError }: WatchOptions = {}): () => Policy {
  const { file } = initial;
  if (file === undefined) return () => initial;
  let current = initial;
  let seen = initial.source.stamps;
  let lastFault: string | undefined;
  let nextCheck = 0;

  return () => {
    const now = performance.now();
    if (now < nextCheck) return current;
    nextCheck = now + CHECK_EVERY_MS;
    const stamps = new Map([...seen.keys()].map((path) => [path, stampOf(path)]));
    const isEdited = [...stamps].some(([path, stamp]) => seen.get(path) !== stamp);
    // A broken edit may only be waiting for a key file that it names, so it is tried again.
    if (!isEdited && lastFault === undefined) return current;

    const previous = current;
    try {
      current = loadPolicySync(file, initial.options);
    } catch (error) {
      seen = stamps;
      if (isEdited || lastFault !== String(error)) onError?.(error as Error);
      lastFault = String(error);
      return current;
    }
    seen = current.source.stamps;
    const isNews = lastFault !== undefined || contentOf(current) !== contentOf(previous);
    lastFault = undefined;
    if (isNews) onReload?.(current);
    return current;
  };
}

function contentOf({ source }: Policy): string {
  return JSON.stringify([source.digest, source.approverKeys, source.capabilityKeys]);
}
