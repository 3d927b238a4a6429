import { setTimeout as sleep } from 'node:timers/promises';
import { listPins, type PinView } from '../gate/pins.ts';
import { type ApprovalView, type GrantView, listApprovals, listGrants } from '../gate/review/answers.ts';
import { keyOf } from '../gate/ruling.ts';
import type { Policy } from '../policy/index.ts';
import type { Store } from '../store/index.ts';
import type { Halt } from '../store/stops.ts';

/** All that may need an operator, in the whole store. */
export interface Situation {
  /** Changes whenever anything else here does, but the time. It is the same on every instance. */
  revision: string;
  now: string;
  store: string;
  policy: { file: string | undefined; digest: string };
  approvals: ApprovalView[];
  grants: GrantView[];
  halts: readonly Halt[];
  changedPins: PinView[];
}

/** Covers what the store does not announce, such as an expiry. */
const POLL_MS = 500;
/** However much is announced, the store is read no more often than this for one console. */
const LEAST_PAUSE_MS = 50;
/** Below the idle limit of common load balancers. */
const LONGEST_POLL_MS = 25_000;

export async function readSituation(store: Store, { file, digest }: Policy): Promise<Situation> {
  const [now, approvals, grants, { halts }, changes] = await Promise.all([
    store.driver.now(),
    listApprovals(store),
    listGrants(store),
    store.stops.read(),
    store.pins.list({ changedOnly: true }),
  ]);
  const changedPins = changes.length === 0 ? [] : (await listPins(store)).filter(({ change }) => change);
  const revision = keyOf(
    digest,
    approvals.map(({ token, quorums }) => [token, quorums]),
    grants,
    halts,
    changedPins.map(({ id, change }) => [id, change?.digest]),
  );
  const place = { store: store.driver.name, policy: { file, digest } };
  return { revision, now: new Date(now).toISOString(), ...place, approvals, grants, halts, changedPins };
}

/** The situation once it differs from the revision that the client has, or as it is after a while. */
export async function nextSituation(
  store: Store,
  policy: () => Policy,
  { after, signal }: { after: string | undefined; signal: AbortSignal },
): Promise<Situation> {
  const deadline = performance.now() + LONGEST_POLL_MS;
  let hasNews = false;
  const stopListening = store.driver.listen(() => (hasNews = true));
  try {
    for (;;) {
      hasNews = false;
      const situation = await readSituation(store, policy());
      if (situation.revision !== after || performance.now() > deadline) return situation;
      for (let waited = 0; waited === 0 || (waited < POLL_MS && !hasNews); waited += LEAST_PAUSE_MS) {
        await sleep(LEAST_PAUSE_MS);
        if (signal.aborted) return situation;
      }
    }
  } finally {
    stopListening();
  }
}
