/** What one counter has spent lately. Times must not go back. */
export class SlidingWindow {
  #entries: { timeMs: number; amount: number }[] = [];
  /** Entries before this one have left the window. They are dropped in bulk, which keeps the cost linear. */
  #first = 0;
  #total = 0;

  add(timeMs: number, amount: number): void {
    this.#entries.push({ timeMs, amount });
    this.#total += amount;
  }

  totalAfter(startMs: number): number {
    let oldest = this.#entries[this.#first];
    while (oldest && oldest.timeMs <= startMs) {
      this.#total -= oldest.amount;
      oldest = this.#entries[++this.#first];
    }
    if (this.#first > this.#entries.length / 2) {
      this.#entries = this.#entries.slice(this.#first);
      this.#first = 0;
    }
    return this.#total;
  }
}
