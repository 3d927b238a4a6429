import type { Store } from '../store/index.ts';
import type { Halt, Stops } from '../store/stops.ts';
import { denial, type Verdict } from '../verdict.ts';
import { withReason } from './ruling.ts';

const REMOTE_POLL_MS = 250;
/** How long calls go on while a remote store cannot be read, and so how long a halt can be missed. */
export const GRACE_MS = 10_000;

/** The greatest age of the halt state that a call runs on, while the store answers. */
export function freshnessMs(store: Store): number {
  return store.driver.isRemote ? 750 : 50;
}

/** This process's view of halts and revocations, which lets a plain call be decided without a query. */
export class Standing {
  readonly #store: Store;
  readonly #freshMs: number;
  #stops: Stops | undefined;
  /** When the read that gave `#stops` began. Wall time, which unlike the monotonic clock counts a laptop's sleep. */
  #readAt = 0;
  #reading: Promise<Stops> | undefined;
  #isFailing = false;
  #stopFollowing: (() => void) | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#freshMs = freshnessMs(store);
  }

  /** Undefined if the store must be asked first. */
  fresh(): Stops | undefined {
    return this.#isWithin(this.#isFailing ? GRACE_MS : this.#freshMs) ? this.#stops : undefined;
  }

  async refresh(): Promise<Stops> {
    if (!this.#store.driver.isRemote) return this.#read();
    this.#follow();
    const reading = this.#readAnew();
    // A store that is down may take seconds to say so. Within the grace period one short wait is enough.
    const patience = new Promise<void>((resolve) => setTimeout(resolve, this.#freshMs).unref());
    const answered = await Promise.race([reading.catch(() => undefined), patience]);
    if (answered) return answered;
    this.#isFailing = true;
    return this.fresh() ?? reading;
  }

  /** A read already under way may predate a halt, so it does not count. */
  async #readAnew(): Promise<Stops> {
    if (this.#reading) await this.#reading;
    return this.#read();
  }

  close(): void {
    this.#stopFollowing?.();
    this.#stopFollowing = undefined;
  }

  #isWithin(ms: number): boolean {
    const age = Date.now() - this.#readAt;
    return age >= 0 && age < ms;
  }

  #read(): Promise<Stops> {
    return (this.#reading ??= this.#query().finally(() => (this.#reading = undefined)));
  }

  async #query(): Promise<Stops> {
    const startedAt = Date.now();
    try {
      this.#stops = await this.#store.stops.read(this.#stops);
    } catch (error) {
      this.#isFailing = this.#store.driver.isRemote;
      throw error;
    }
    this.#readAt = startedAt;
    this.#isFailing = false;
    return this.#stops;
  }

  #follow(): void {
    if (this.#stopFollowing) return;
    // A failure here shows as stale state, which the next call acts on.
    const poll = () => void this.#read().catch(() => {});
    const timer = setInterval(poll, REMOTE_POLL_MS).unref();
    const stopListening = this.#store.driver.listen(poll);
    this.#stopFollowing = () => {
      clearInterval(timer);
      stopListening();
    };
  }
}

export function haltOn({ halts }: Stops, agentId: string): Halt | undefined {
  return halts.length === 0 ? undefined : halts.find((halt) => (halt.agentId ?? agentId) === agentId);
}

export function haltDenial(halt: Pick<Halt, 'reason'>, earlier?: Verdict): Verdict {
  return denial('deny.halted', 'halt', withReason('An operator has halted this agent', halt.reason), earlier);
}
