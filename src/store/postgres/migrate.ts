import type { ClientBase } from 'pg';
import { codeOf } from '../../errors.ts';
import { migrations, SCHEMA_PART } from '../schema.ts';
import { GUARD_MIGRATIONS } from './guards.ts';
import { beginLocked } from './locks.ts';

/** A released entry is never edited. docs/fleet.md grants on these tables by name. */
const AUDIT_MIGRATIONS = [
  // A line's end in its file is both its key, which makes shipping repeatable, and where shipping goes on from.
  // Signatures have no seq or time. The transaction's id lets a follower see each commit once, in whatever order.
  `CREATE TABLE audit_lines (
     chain TEXT COLLATE "C" NOT NULL, end_offset BIGINT NOT NULL, seq BIGINT, time_ms BIGINT, line TEXT NOT NULL,
     shipped_in xid8 NOT NULL DEFAULT pg_current_xact_id(),
     PRIMARY KEY (chain, end_offset));
   CREATE INDEX audit_by_time ON audit_lines (time_ms, chain, seq) WHERE seq IS NOT NULL;
   CREATE INDEX audit_by_arrival ON audit_lines (shipped_in) WHERE seq IS NOT NULL;`,
  // A replica's own public key would go with its disk. It is kept for an operator to trust, and never trusted from here.
  'CREATE TABLE audit_keys (pem TEXT PRIMARY KEY)',
];

const PARTS = { [SCHEMA_PART]: migrations('postgres'), audit: AUDIT_MIGRATIONS, guards: GUARD_MIGRATIONS };
const UNDEFINED_TABLE = '42P01';
export const NO_PRIVILEGE = '42501';

/** An up-to-date schema is only read, so agents need no right to change it. */
export async function migrate(client: ClientBase): Promise<void> {
  if ((await pendingSteps(client)).length === 0) return;
  try {
    await beginLocked(client, ['schema']);
    await client.query(
      'CREATE TABLE IF NOT EXISTS governor_versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL)',
    );
    for (const step of await pendingSteps(client)) await client.query(step);
    await client.query('COMMIT');
  } catch (cause) {
    if (codeOf(cause) !== NO_PRIVILEGE) throw cause;
    const advice = "Run `governor audit list` once as the database's owner";
    throw new Error(`this role may not create or upgrade the tables. ${advice}`, { cause });
  }
}

async function pendingSteps(client: ClientBase): Promise<string[]> {
  const stored = await storedVersions(client);
  return Object.entries(PARTS).flatMap(([part, steps]) => {
    const version = stored.get(part) ?? 0;
    if (version > steps.length) throw new Error('a newer governor has upgraded it. Upgrade this one');
    if (version === steps.length) return [];
    const note = `INSERT INTO governor_versions VALUES ('${part}', ${steps.length}) ON CONFLICT (part) DO UPDATE SET version = excluded.version`;
    return [...steps.slice(version), note];
  });
}

async function storedVersions(client: ClientBase): Promise<Map<string, number>> {
  try {
    const { rows } = await client.query<{ part: string; version: number }>('SELECT * FROM governor_versions');
    return new Map(rows.map(({ part, version }) => [part, version]));
  } catch (error) {
    if (codeOf(error) === UNDEFINED_TABLE) return new Map();
    throw error;
  }
}
