import { hash } from 'node:crypto';
import type { ClientBase, QueryResult } from 'pg';

export const SELECT_NOW = 'SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now';

// Set in each transaction, since a pooler keeps nothing else. The first ends a replica that stalls holding a lock.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL idle_in_transaction_session_timeout = '2s'; SET LOCAL lock_timeout = '3500ms';`;

/** Begins a transaction, takes the locks and gives the database's time, in one round trip. */
export async function beginLocked(client: ClientBase, locks: readonly string[]): Promise<number> {
  // Everyone locks in the same order, so nobody deadlocks.
  const keys = [...new Set(locks)].map((lock) => hash('sha256', `governor ${lock}`).slice(0, 15)).sort();
  const locking = keys.map((key) => `SELECT pg_advisory_xact_lock(${BigInt(`0x${key}`)});`).join('');
  const results = (await client.query(BEGIN + locking + SELECT_NOW)) as unknown as QueryResult<{ now: number }>[];
  return Number(results.at(-1)?.rows[0]?.now);
}
