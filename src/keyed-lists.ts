const NONE: readonly never[] = [];

/** A map from each key to a list. */
export class KeyedLists<T, K = string> {
  readonly #lists = new Map<K, T[]>();

  add(key: K, item: T): void {
    const list = this.#lists.get(key);
    if (list) list.push(item);
    else this.#lists.set(key, [item]);
  }

  get(key: K): readonly T[] {
    return this.#lists.get(key) ?? NONE;
  }
}
