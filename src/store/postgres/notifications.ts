import type { Socket } from 'node:net';
import type pg from 'pg';
import { type Database, loadPg } from './database.ts';

export const CHANNEL = 'governor';
const RECONNECT_MS = 2000;

/** Relays NOTIFY over a connection of its own. While that is down, the listeners' polling covers for it. */
export class Notifications {
  readonly #database: Database;
  readonly #listeners = new Set<() => void>();
  #client: pg.Client | undefined;
  #triedAt = -Infinity;

  constructor(database: Database) {
    this.#database = database;
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.connectIfNeeded();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.close();
    };
  }

  tellListeners(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Called whenever the database has answered, so nothing is retried against one that is down. */
  connectIfNeeded(): void {
    if (this.#client || this.#listeners.size === 0 || !this.#database.address.listens) return;
    if (performance.now() - this.#triedAt < RECONNECT_MS) return;
    this.#triedAt = performance.now();
    void this.#connect();
  }

  close(): void {
    this.#listeners.clear();
    this.#drop(this.#client);
    this.#triedAt = -Infinity;
  }

  async #connect(): Promise<void> {
    let client: pg.Client | undefined;
    try {
      client = this.#client = new (loadPg().Client)(this.#database.clientConfig());
      client.on('error', () => this.#drop(client)).on('notification', () => this.tellListeners());
      const connecting = client.connect();
      (client.connection.stream as Socket).unref();
      await connecting;
      await client.query(`LISTEN ${CHANNEL}`);
      // Something may have changed while nobody listened.
      this.tellListeners();
    } catch {
      this.#drop(client);
    }
  }

  #drop(client: pg.Client | undefined): void {
    if (client === this.#client) this.#client = undefined;
    void client?.end().catch(() => {});
  }
}
