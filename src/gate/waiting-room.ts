interface Waiter {
  cancel(): void;
  cutShort(): void;
  done: Promise<unknown>;
}

/** The calls under review, so that each ends with a recorded verdict when the gate closes or the process exits. */
export class WaitingRoom {
  readonly #waiters = new Set<Waiter>();
  readonly #onExit = () => {
    for (const waiter of this.#waiters) waiter.cutShort();
  };

  /** Runs `wait` with a signal that `cancelAll` aborts too. `cutShort` must be synchronous: it runs during exit. */
  async admit<Result>(
    signal: AbortSignal | undefined,
    cutShort: () => void,
    wait: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController();
    const cancel = () => controller.abort();
    // Unlike a listener for each call, this never makes Node warn about a run's shared signal.
    const done = wait(signal ? AbortSignal.any([signal, controller.signal]) : controller.signal);
    const waiter = { cancel, cutShort, done };
    // Ahead of the audit's own listener, so that its last signature covers these records.
    if (this.#waiters.size === 0) process.prependListener('exit', this.#onExit);
    this.#waiters.add(waiter);
    try {
      return await done;
    } finally {
      this.#waiters.delete(waiter);
      if (this.#waiters.size === 0) process.off('exit', this.#onExit);
    }
  }

  async cancelAll(): Promise<void> {
    const waiters = [...this.#waiters];
    for (const waiter of waiters) waiter.cancel();
    await Promise.allSettled(waiters.map(({ done }) => done));
  }
}
