const DEFAULT_CAPACITY = 10_000;

/** A map that forgets its least recently used entry rather than grow past a size. */
export class BoundedMap<Key, Value> {
  readonly #entries = new Map<Key, Value>();
  readonly #capacity: number;
  #newest: Key | undefined;

  constructor(capacity = DEFAULT_CAPACITY) {
    this.#capacity = capacity;
  }

  get(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    if (value !== undefined && key !== this.#newest) this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    this.#newest = key;
    if (this.#entries.size > this.#capacity) this.#entries.delete(this.#entries.keys().next().value as Key);
  }

  delete(key: Key): void {
    this.#entries.delete(key);
  }
}

const MEMOIZED_TEXTS = 4096;
const LONGEST_MEMOIZED_TEXT = 512;

/**
 * Remembers results for the short strings that come back on every call, such as names and reasons.
 * It starts afresh when full, because keeping an order of use would cost more than most of what it saves.
 */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_MEMOIZED_TEXT) return compute(text);
    let result = results.get(text);
    if (result === undefined) {
      if (results.size >= MEMOIZED_TEXTS) results.clear();
      result = compute(text);
      results.set(text, result);
    }
    return result;
  };
}
