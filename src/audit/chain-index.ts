import { accessSync, chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Connection, openConnection, type Statement, withoutWaiting } from '../store/sqlite/connection.ts';
import type { ChainHead } from './format.ts';

export interface IndexedChain extends ChainHead {
  file: string;
}

interface IndexRow extends IndexedChain {
  final: 0 | 1;
}

const MIGRATIONS = [
  'CREATE TABLE audit_chains (chain TEXT PRIMARY KEY, file TEXT NOT NULL, records INTEGER NOT NULL, head TEXT NOT NULL, final INTEGER NOT NULL)',
  'CREATE TABLE audit_shipped (chain TEXT NOT NULL, store TEXT NOT NULL, bytes INTEGER NOT NULL, PRIMARY KEY (chain, store))',
];

/** Which chains exist and how far each was signed, kept apart from them so that a cut or missing one shows. */
export class ChainIndex {
  readonly #connection: Connection;
  readonly #advance: Statement;
  #shipped: Statement | undefined;

  constructor(home: string) {
    this.#connection = openConnection(home, 'audit', MIGRATIONS);
    this.#advance = this.#connection.prepare(
      'UPDATE audit_chains SET records = ?, head = ?, final = ? WHERE chain = ?',
    );
  }

  enter({ chain, file, records, head }: IndexedChain): void {
    this.#connection.prepare('INSERT INTO audit_chains VALUES (?, ?, ?, ?, 0)').run(chain, file, records, head);
  }

  /** Only the final advance waits for a locked store, since a later one makes up for any other. */
  advance({ chain, records, head }: ChainHead, final: boolean): void {
    const write = () => void this.#advance.run(records, head, Number(final), chain);
    if (final) write();
    else withoutWaiting(this.#connection, write);
  }

  remove(chain: string): void {
    this.#connection.prepare('DELETE FROM audit_chains WHERE chain = ?').run(chain);
    this.#connection.prepare('DELETE FROM audit_shipped WHERE chain = ?').run(chain);
  }

  /** The size that the chain's file had when it was last shipped to this store. */
  shippedBytes(chain: string, store: string): number {
    this.#shipped ??= this.#connection.prepare('SELECT bytes FROM audit_shipped WHERE chain = ? AND store = ?');
    return (this.#shipped.all(chain, store) as { bytes: number }[])[0]?.bytes ?? 0;
  }

  markShipped(chain: string, store: string, bytes: number): void {
    this.#connection.prepare('INSERT OR REPLACE INTO audit_shipped VALUES (?, ?, ?)').run(chain, store, bytes);
  }

  chains(): IndexRow[] {
    return this.#connection.prepare('SELECT * FROM audit_chains ORDER BY file').all() as IndexRow[];
  }

  close(): void {
    this.#connection.close();
  }
}

/** Makes no store where there is none, since the home may belong to someone who only verifies. */
export function readIndex(home: string): IndexRow[] {
  if (!existsSync(join(home, 'store.db'))) return [];
  if (isWritable(home) && isWritable(join(home, 'store.db'))) return rowsIn(home);
  // SQLite writes beside a WAL database even to read it, so a snapshot or a read-only mount is read from a copy.
  const copy = mkdtempSync(join(tmpdir(), 'governor-index-'));
  try {
    for (const name of ['store.db', 'store.db-wal']) {
      if (!existsSync(join(home, name))) continue;
      copyFileSync(join(home, name), join(copy, name));
      chmodSync(join(copy, name), 0o600);
    }
    return rowsIn(copy);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function rowsIn(home: string): IndexRow[] {
  const index = new ChainIndex(home);
  try {
    return index.chains();
  } finally {
    index.close();
  }
}
