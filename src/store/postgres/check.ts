import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, UserError } from '../../errors.ts';
import { notice } from '../../terminal/text.ts';
import { Database, isLostConnection, ROLE_ADVICE } from './database.ts';

/** Long enough for a restart, or for a database that was started together with its agent. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 500;

/** The rights without which calls are denied or records stay behind, by table. */
const NEEDED_RIGHTS = {
  stops: ['SELECT'],
  store_values: ['SELECT'],
  grants: ['SELECT'],
  approvals: ['SELECT', 'INSERT', 'UPDATE'],
  spends: ['SELECT', 'INSERT', 'UPDATE'],
  marks: ['SELECT', 'INSERT', 'UPDATE'],
  pins: ['SELECT', 'INSERT', 'UPDATE'],
  audit_lines: ['SELECT', 'INSERT'],
  audit_keys: ['INSERT'],
};

const SELECT_PROBLEMS = `SELECT 'this role lacks ' || privilege || ' on ' || name AS problem
  FROM json_each($1) AS needed (name, privileges), json_array_elements_text(privileges) AS privilege
  WHERE NOT has_any_column_privilege(name, privilege)
  UNION ALL SELECT 'it is read-only' WHERE current_setting('transaction_read_only')::boolean`;

/** The network's errors, and PostgreSQL's for a failed connection (08), too many (53300) and starting up (57P03). */
const OUTAGE_CODE = /^(?:ECONNREFUSED|ETIMEDOUT|E(?:HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|ENOENT|08...|53300|57P03)$/;

/**
 * Throws if the store is set up wrongly. One that does not answer may only be restarting: if it is `required` it gets
 * a while to come back, and otherwise a warning.
 */
export async function checkStore(url: string, { required }: { required: boolean }): Promise<void> {
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      return await requireRights(url);
    } catch (error) {
      if (!isOutage(error) || performance.now() >= giveUpAt) throw error;
      if (!required) return notice(`${messageOf(error)} Starting without it.`);
      if (attempt === 0) notice(`${messageOf(error)} Waiting up to ${PATIENCE_MS / 1000}s for it.`);
    }
    await sleep(RETRY_MS);
  }
}

async function requireRights(url: string): Promise<void> {
  const database = Database.acquire(url);
  try {
    const [first] = await database.query<{ problem: string }>(SELECT_PROBLEMS, [JSON.stringify(NEEDED_RIGHTS)]);
    if (first) throw new UserError(`Cannot use the store ${database.address.name}: ${first.problem}. ${ROLE_ADVICE}`);
  } finally {
    database.release();
  }
}

function isOutage(error: unknown): boolean {
  const { cause } = error as Error;
  if (cause === undefined) return false;
  // A timeout has no code, whether it is pg's or ours.
  return OUTAGE_CODE.test(codeOf(cause) ?? '') || isLostConnection(cause) || /timeout|no answer/.test(messageOf(cause));
}
