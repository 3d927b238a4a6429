import { KeyedLists } from '../../keyed-lists.ts';
import type { Approval, Progress } from '../../store/approvals.ts';
import type { Grant } from '../../store/grants.ts';
import type { Store } from '../../store/index.ts';
import type { Stops } from '../../store/stops.ts';
import { GRACE_MS, type Standing } from '../standing.ts';
import { HEARTBEAT_MS } from './state.ts';

/** Covers a change that the store failed to announce. This timer is also what keeps the process alive. */
const POLL_MS = 200;
/** However much is announced, looking takes about a fifth of the time at most. */
const REST_PER_LOOK = 4;

/** What may end a wait without an answer. */
interface Sight {
  stops: Stops;
  /** By binding. */
  grants: KeyedLists<Grant>;
}

interface Waiting {
  timeoutMs: number;
  signal: AbortSignal;
  /** Looks for another end than an answer, such as a halt. */
  otherEnd: (sight: Sight) => Partial<Progress> | undefined;
}

interface Waiter extends Pick<Waiting, 'otherEnd'> {
  approval: Approval;
  deadline: number;
  beatAt: number;
  failingSince?: number;
  end(ending: Partial<Progress>): void;
  fail(error: unknown): void;
}

const TIMEOUT = { state: 'timeout' } as const;

/** One gate's waiting calls. A single look at the store serves them all, so a burst costs no more queries than one. */
export class Waits {
  readonly #store: Store;
  readonly #standing: Standing;
  readonly #waiters = new Set<Waiter>();
  #isWatching = false;
  #hasNews = false;
  #onNews: (() => void) | undefined;

  constructor(store: Store, standing: Standing) {
    this.#store = store;
    this.#standing = standing;
  }

  /**
   * Waits until a request ends, and closes it in the store, after which no answer can change it. It is `used` only if
   * this call took the approval, and not because the store says so.
   */
  async waitOut(approval: Approval, waiting: Waiting): Promise<Approval> {
    const ending = await this.#endOf(approval, waiting);
    let wasOpen = false;
    const closed = await this.#store.approvals.update(approval, ({ isOpen, state }): Partial<Progress> => {
      wasOpen = isOpen;
      if (!isOpen) return {};
      if (waiting.signal.aborted) return { isOpen: false, state: 'cancelled' };
      // An answer that just beat the timeout stands, since its giver was told so.
      if (state === 'approved') return { isOpen: false, state: 'used' };
      return state === 'denied' ? { isOpen: false } : { isOpen: false, ...ending };
    });
    return closed.state === 'used' && !wasOpen ? { ...closed, state: 'cancelled' } : closed;
  }

  async #endOf(approval: Approval, { timeoutMs, signal, otherEnd }: Waiting): Promise<Partial<Progress>> {
    if (signal.aborted) return TIMEOUT;
    const now = performance.now();
    let waiter!: Waiter;
    const ending = new Promise<Partial<Progress>>((end, fail) => {
      waiter = { otherEnd, approval, deadline: now + timeoutMs, beatAt: now, end, fail };
    });
    const leave = () => waiter.end(TIMEOUT);
    signal.addEventListener('abort', leave);
    this.#waiters.add(waiter);
    this.#wake();
    if (!this.#isWatching) void this.#watch();
    try {
      return await ending;
    } finally {
      signal.removeEventListener('abort', leave);
      this.#waiters.delete(waiter);
      this.#wake();
    }
  }

  #wake(): void {
    this.#hasNews = true;
    this.#onNews?.();
  }

  async #watch(): Promise<void> {
    this.#isWatching = true;
    const stopListening = this.#store.driver.listen(() => this.#wake());
    while (this.#waiters.size > 0) {
      this.#hasNews = false;
      const startedAt = performance.now();
      await this.#look([...this.#waiters]);
      await this.#pause(REST_PER_LOOK * (performance.now() - startedAt));
    }
    stopListening();
    this.#isWatching = false;
  }

  /** Until the next poll or deadline. News cuts it to `restMs`, and the last waiter's leaving ends it. */
  async #pause(restMs: number): Promise<void> {
    const now = performance.now();
    let longestMs = POLL_MS;
    for (const { deadline } of this.#waiters) longestMs = Math.max(0, Math.min(longestMs, deadline - now));
    const timers: NodeJS.Timeout[] = [];
    await new Promise<void>((resolve) => {
      timers.push(setTimeout(resolve, longestMs));
      this.#onNews = () => {
        if (this.#waiters.size === 0) resolve();
        else timers[1] ??= setTimeout(resolve, Math.max(0, now + restMs - performance.now()));
      };
      if (this.#hasNews) this.#onNews();
    });
    this.#onNews = undefined;
    for (const timer of timers) clearTimeout(timer);
  }

  /** Never rejects. */
  async #look(waiters: readonly Waiter[]): Promise<void> {
    try {
      const [progress, sight] = await Promise.all([
        this.#store.approvals.progress(waiters.map(({ approval }) => approval.token)),
        this.#sight(),
      ]);
      for (const waiter of waiters) this.#check(waiter, progress.get(waiter.approval.token), sight);
    } catch (error) {
      // A database that restarts should not cost a person's answer.
      const now = performance.now();
      for (const waiter of waiters) if (now - (waiter.failingSince ??= now) >= GRACE_MS) waiter.fail(error);
    }
    for (const waiter of waiters) if (performance.now() >= waiter.deadline) waiter.end(TIMEOUT);
  }

  async #sight(): Promise<Sight> {
    const [stops, inForce] = await Promise.all([
      this.#standing.fresh() ?? this.#standing.refresh(),
      this.#store.grants.list(),
    ]);
    const grants = new KeyedLists<Grant>();
    for (const grant of inForce) grants.add(grant.binding, grant);
    return { stops, grants };
  }

  #check(waiter: Waiter, progress: Progress | undefined, sight: Sight): void {
    waiter.failingSince = undefined;
    try {
      const ending = progress?.state === 'pending' ? waiter.otherEnd(sight) : TIMEOUT;
      if (ending) waiter.end(ending);
      else if (performance.now() - waiter.beatAt >= HEARTBEAT_MS) this.#beat(waiter);
    } catch (error) {
      waiter.fail(error);
    }
  }

  /** Not awaited, so that many heartbeats delay no answer. One that fails is sent again at the next look. */
  #beat(beating: Waiter): void {
    beating.beatAt = performance.now();
    this.#store.approvals
      .update(beating.approval, ({ waiter }, seenAt) => ({ waiter: waiter && { ...waiter, seenAt } }))
      .catch(() => (beating.beatAt = -Infinity));
  }
}
