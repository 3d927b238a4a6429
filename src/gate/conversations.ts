import { randomUUID } from 'node:crypto';
import { BoundedMap } from '../bounded-map.ts';
import type { Call } from '../call.ts';
import type { Store } from '../store/index.ts';
import { keyOf } from './ruling.ts';

const CACHED_CONVERSATIONS = 1000;

/**
 * What a conversation can be marked with: a policy's `mark`, a secret that it has seen, a file that holds one, or
 * the fact that it has seen too many to track.
 */
type Sort = 'policy' | 'secret' | 'file' | 'overflow';

export type Mark = readonly [sort: Sort, value: string];

export type Marks = Readonly<Record<Sort, ReadonlySet<string>>>;

type KnownMarks = Record<Sort, Set<string>>;

/** Marks, kept in the store and cached for the conversations in recent use. */
export class Conversations {
  readonly #store: Store;
  readonly #cache = new BoundedMap<string, KnownMarks>(CACHED_CONVERSATIONS);
  /** Calls that name no conversation are taken as one, since doubt never loosens. */
  readonly #unnamed = randomUUID();

  constructor(store: Store) {
    this.#store = store;
  }

  scopeOf(call: Call): string {
    return keyOf('conversation', this.#idOf(call));
  }

  /** What this process knows. Another may have added marks since. */
  cached(call: Call): Marks | undefined {
    return this.#cache.get(this.#idOf(call));
  }

  /** The marks as the store has them now. The first read also takes over those of the history that the run was given. */
  read(call: Call): Promise<Marks> {
    return this.#read(call);
  }

  /** Adds marks. Even with none, it leaves the conversation's marks to any run that has this call in its history. */
  async add(call: Call, marks: readonly Mark[]): Promise<void> {
    const known = this.#cache.get(this.#idOf(call)) ?? (await this.#read(call));
    const scope = this.scopeOf(call);
    const news = marks.filter(([sort, value]) => !known[sort].has(value));
    const entries = news.map((mark) => ({ scope, mark: JSON.stringify(mark) }));
    const historyKey = call.conversation?.historyKey;
    // The history key points at the conversation, which costs one row however many marks it has.
    if (historyKey !== undefined) entries.push({ scope: keyOf('history', historyKey), mark: scope });
    if (entries.length > 0) await this.#store.marks.add(entries);
    for (const [sort, value] of news) known[sort].add(value);
  }

  async #read(call: Call): Promise<KnownMarks> {
    const id = this.#idOf(call);
    const scope = this.scopeOf(call);
    if (!this.#cache.get(id)) await this.#inherit(call, scope);
    const stored = await this.#store.marks.read([scope]);
    const known = this.#cache.get(id) ?? { policy: new Set(), secret: new Set(), file: new Set(), overflow: new Set() };
    for (const text of stored) {
      const [sort, value] = JSON.parse(text) as Mark;
      known[sort].add(value);
    }
    this.#cache.set(id, known);
    return known;
  }

  async #inherit(call: Call, scope: string): Promise<void> {
    const earlierKeys = call.conversation?.earlierKeys?.() ?? [];
    const ancestors = await this.#store.marks.read(earlierKeys.map((key) => keyOf('history', key)));
    ancestors.delete(scope);
    const inherited = await this.#store.marks.read([...ancestors]);
    if (inherited.size > 0) await this.#store.marks.add([...inherited].map((mark) => ({ scope, mark })));
  }

  #idOf(call: Call): string {
    return call.conversation?.id ?? this.#unnamed;
  }
}
