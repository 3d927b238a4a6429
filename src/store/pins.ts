import { type SqlDriver, type Steps, sql } from './driver.ts';

/** One tool's definition, as one agent first saw it on one server. */
export interface Pin {
  id: string;
  /** A digest of the agent id and the server's address. */
  owner: string;
  agentId: string;
  server: string | undefined;
  /** The server's command line or URL, with secrets masked. */
  address: string;
  tool: string;
  digest: string;
  definition: unknown;
  pinnedAt: number;
  /** What the server offered last, if that differs. */
  change?: { digest: string; definition: unknown; seenAt: number };
}

export type Sighting = Omit<Pin, 'pinnedAt' | 'change'>;

export class PinStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  /** Pins what one owner has not seen before, notes what differs from its pin, and gives the ids of those that do. */
  compare(owner: string, sightings: readonly Sighting[]): Promise<Set<string>> {
    return this.#driver.transaction([lockOf(owner)], function* (now) {
      const rows = yield* sql<{ id: string; digest: string; changed_digest: string | null }>(
        'SELECT id, digest, changed_digest FROM pins WHERE owner = ?',
        owner,
      );
      const known = new Map(rows.map((row) => [row.id, row]));
      const changed = new Set<string>();
      for (const sighting of sightings) {
        const { id, digest, definition } = sighting;
        const row = known.get(id);
        if (!row) {
          yield* save({ ...sighting, pinnedAt: now });
          known.set(id, { id, digest, changed_digest: null });
          continue;
        }
        if (digest !== row.digest) changed.add(id);
        if (digest === (row.changed_digest ?? row.digest)) continue;
        const change = digest === row.digest ? undefined : { digest, definition, seenAt: now };
        for (const pin of yield* load(id)) yield* save({ ...pin, change });
      }
      return changed;
    });
  }

  async digestOf(id: string): Promise<string | undefined> {
    return (await this.#driver.query<{ digest: string }>('SELECT digest FROM pins WHERE id = ?', id))[0]?.digest;
  }

  async list({ changedOnly = false } = {}): Promise<Pin[]> {
    const filter = changedOnly ? 'WHERE changed_digest IS NOT NULL' : '';
    return (await this.#driver.query<{ body: string }>(`SELECT body FROM pins ${filter} ORDER BY owner`)).map(parse);
  }

  /** Pins the change with this digest. False if the server has since offered something else, which nobody has seen. */
  accept({ id, owner }: Pick<Pin, 'id' | 'owner'>, digest: string): Promise<boolean> {
    return this.#driver.transaction([lockOf(owner)], function* (now) {
      const [pin] = yield* load(id);
      if (pin?.change?.digest !== digest) return false;
      yield* save({ ...pin, digest, definition: pin.change.definition, pinnedAt: now, change: undefined });
      return true;
    });
  }
}

function lockOf(owner: string): string {
  return `pins ${owner}`;
}

function parse({ body }: { body: string }): Pin {
  return JSON.parse(body) as Pin;
}

function* load(id: string): Steps<Pin[]> {
  return (yield* sql<{ body: string }>('SELECT body FROM pins WHERE id = ?', id)).map(parse);
}

function* save(pin: Pin): Steps<void> {
  yield* sql(
    `INSERT INTO pins VALUES (?, ?, ?, ?, ?) ON CONFLICT (id)
     DO UPDATE SET digest = excluded.digest, changed_digest = excluded.changed_digest, body = excluded.body`,
    pin.id,
    pin.owner,
    pin.digest,
    pin.change?.digest ?? null,
    JSON.stringify(pin),
  );
}
