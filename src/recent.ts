const CAPACITY = 10_000;

/** A map that forgets its oldest entries, for what may be started and never finished. */
export class Recent<Value> extends Map<unknown, Value> {
  override set(key: unknown, value: Value): this {
    if (this.size >= CAPACITY) this.delete(this.keys().next().value);
    return super.set(key, value);
  }
}
