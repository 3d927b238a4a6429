import type { Approval, Progress } from '../../store/approvals.ts';
import type { Store } from '../../store/index.ts';
import { GRACE_MS } from '../standing.ts';
import { HEARTBEAT_MS } from './state.ts';

/** Covers a change that the store failed to announce. This timer is also what keeps the process alive. */
const POLL_MS = 200;

export interface Waiting {
  timeoutMs: number;
  signal: AbortSignal;
  /** Looks for another end than an answer, such as a halt. */
  otherEnd(): Promise<Partial<Progress> | undefined>;
}

/** Waits until a request ends, and closes it in the store, after which no answer can change it. */
export async function waitOut(store: Store, approval: Approval, waiting: Waiting): Promise<Approval> {
  const ending = await watch(store, approval, waiting);
  return store.approvals.update(approval, (stored) => {
    if (!stored.isOpen) return {};
    // An answer that just beat the timeout stands, since its giver was told so. Nothing outlives a cancellation.
    const isAnswered = stored.state !== 'pending' && !waiting.signal.aborted;
    if (isAnswered) return { isOpen: false, state: stored.state === 'approved' ? 'used' : stored.state };
    return { isOpen: false, ...(waiting.signal.aborted ? { state: 'cancelled' } : ending) };
  });
}

async function watch(store: Store, approval: Approval, waiting: Waiting): Promise<Partial<Progress>> {
  const { signal } = waiting;
  const deadline = performance.now() + waiting.timeoutMs;
  let beatAt = performance.now();
  let failingSince: number | undefined;
  let hasNews = false;
  let endPause: (() => void) | undefined;
  const wake = () => {
    hasNews = true;
    endPause?.();
  };
  const stopListening = store.driver.listen(wake);
  signal.addEventListener('abort', wake);
  try {
    while (!signal.aborted && performance.now() < deadline) {
      hasNews = false;
      try {
        if ((await store.approvals.progress(approval.token))?.state !== 'pending') break;
        const ending = await waiting.otherEnd();
        if (ending) return ending;
        if (performance.now() - beatAt >= HEARTBEAT_MS) {
          await store.approvals.update(approval, ({ waiter }, seenAt) => ({ waiter: waiter && { ...waiter, seenAt } }));
          beatAt = performance.now();
        }
        failingSince = undefined;
      } catch (error) {
        // A database that restarts should not cost a person's answer.
        if (performance.now() - (failingSince ??= performance.now()) >= GRACE_MS) throw error;
      }
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        endPause = resolve;
        timer = setTimeout(resolve, hasNews ? 0 : Math.max(0, Math.min(POLL_MS, deadline - performance.now())));
      });
      clearTimeout(timer);
    }
    return { state: 'timeout' };
  } finally {
    stopListening();
    signal.removeEventListener('abort', wake);
  }
}
