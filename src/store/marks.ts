import { placeholders, type SqlDriver, sql } from './driver.ts';

/** PostgreSQL's guards refuse an agent's mark that is kept for less. */
const KEPT_MS = 90 * 86_400_000;
const SCOPES_A_QUERY = 64;

/** Sets of strings that only grow, each under a scope such as a conversation. */
export class MarkStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  add(entries: readonly { scope: string; mark: string }[]): Promise<void> {
    const locks = new Set(entries.map(({ scope }) => `marks ${scope}`));
    return this.#driver.transaction([...locks], function* (now) {
      for (const { scope, mark } of entries) {
        yield* sql(
          'INSERT INTO marks VALUES (?, ?, ?) ON CONFLICT (scope, mark) DO UPDATE SET keep_until = excluded.keep_until',
          scope,
          mark,
          now + KEPT_MS,
        );
      }
    });
  }

  /** The marks under any of the scopes. */
  async read(scopes: readonly string[]): Promise<Set<string>> {
    const marks = new Set<string>();
    for (let start = 0; start < scopes.length; start += SCOPES_A_QUERY) {
      const some = scopes.slice(start, start + SCOPES_A_QUERY);
      const text = `SELECT mark FROM marks WHERE scope IN (${placeholders(some)})`;
      for (const { mark } of await this.#driver.query<{ mark: string }>(text, ...some)) marks.add(mark);
    }
    return marks;
  }
}
