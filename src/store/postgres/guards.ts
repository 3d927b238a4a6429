// Agents must write to the store, and whatever they run may hold their credential. These triggers let it move state
// only towards strictness. Each says what stays allowed; PostgreSQL binds that when it is made, so no search path
// can change it later. A released migration is never edited, so neither is anything that it is built from here.

/** Whoever may halt agents is an operator, so no role needs naming. */
const IS_OPERATOR = "has_table_privilege('stops'::regclass, 'INSERT')";
const daysFromNow = (days: number) => `(extract(epoch FROM now()) + ${days} * 86400) * 1000`;
const progress = (row: 'OLD' | 'NEW', member: string) => `(${row}.progress::jsonb ->> '${member}')`;
const keeps = (...columns: string[]) => columns.map((column) => `NEW.${column} = OLD.${column}`).join(' AND ');
const KEEPS_STATE = `${progress('NEW', 'state')} = ${progress('OLD', 'state')}`;
const HAS_EXPIRED = `OLD.keep_until < ${daysFromNow(0)}`;

/** After the row rather than before it, so that an upsert is judged as what it turned out to be. */
function guard(name: string, event: string, allowed: string, refusal: string): string {
  return `CREATE TRIGGER ${name} AFTER ${event} FOR EACH ROW WHEN ((${allowed}) IS NOT TRUE)
    EXECUTE FUNCTION governor_refuse('${refusal}');`;
}

function agentGuard(name: string, event: string, allowed: string, act: string): string {
  return guard(name, event, `${IS_OPERATOR} OR (${allowed})`, `only an operator may ${act}`);
}

const REFUSE = `CREATE FUNCTION governor_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN RAISE insufficient_privilege USING MESSAGE = TG_ARGV[0]; END $$;`;

// These bind operators too. A signature holds for one token and for a day, so it is used once in the whole fleet.
const USED_ONCE = [
  guard(
    'ended_requests_stay_ended',
    'UPDATE ON approvals',
    `${keeps('token', 'binding', 'request', 'created_at')} AND (OLD.is_open = 1 OR NEW.is_open = 0 AND ${KEEPS_STATE})`,
    'a request cannot be edited or reopened',
  ),
  guard(
    'new_requests_stay',
    'DELETE ON approvals',
    `OLD.created_at < ${daysFromNow(-2)}`,
    'a request is kept for days',
  ),
];

const AGENTS = [
  agentGuard('agents_ask', 'INSERT ON approvals', `${progress('NEW', 'state')} = 'pending'`, 'answer a request'),
  agentGuard(
    'agents_do_not_answer',
    'UPDATE ON approvals',
    `${progress('NEW', 'expiresAt')} = ${progress('OLD', 'expiresAt')}
      AND (${KEEPS_STATE} OR NEW.is_open = 0 AND ${progress('NEW', 'state')} <> 'approved')`,
    'answer a request',
  ),
  agentGuard('agents_do_not_grant', 'INSERT OR UPDATE ON grants', 'false', 'make a grant'),
  agentGuard('agents_keep_spends', 'DELETE ON spends', HAS_EXPIRED, 'lower a count'),
  agentGuard(
    'agents_do_not_refund',
    'UPDATE ON spends',
    `${keeps('counter', 'spent_at')} AND NEW.keep_until >= OLD.keep_until
      AND (${keeps('amount', 'total')} OR NEW.amount > OLD.amount AND NEW.total > OLD.total)`,
    'lower a count',
  ),
  agentGuard('agents_keep_marks', 'DELETE ON marks', HAS_EXPIRED, 'remove a mark'),
  agentGuard('agents_mark', 'INSERT OR UPDATE ON marks', `NEW.keep_until > ${daysFromNow(89)}`, 'shorten a mark'),
  agentGuard('agents_do_not_move_marks', 'UPDATE ON marks', keeps('scope', 'mark'), 'remove a mark'),
  agentGuard('agents_keep_pins', 'DELETE ON pins', 'false', 'remove a pin'),
  agentGuard('agents_do_not_accept', 'UPDATE ON pins', keeps('id', 'owner', 'digest'), 'change a pin'),
];

// A count is read from its running total, so what an agent writes must be the last row and must raise that total.
// The lock and the isolation level keep it from being judged on an old view of the table.
const COUNTS_GO_ON = `SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);
  CREATE FUNCTION governor_check_spend() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
  DECLARE previous spends;
  BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(NEW.counter, 0));
    SELECT * INTO previous FROM spends WHERE counter = NEW.counter AND spent_at <> NEW.spent_at
      ORDER BY spent_at DESC LIMIT 1;
    IF current_setting('transaction_isolation') <> 'read committed' OR NEW.amount < 0
      OR previous.spent_at > NEW.spent_at OR previous.total > NEW.total OR previous.total = NEW.total AND NEW.amount > 0
    THEN RAISE insufficient_privilege USING MESSAGE = 'only an operator may lower a count'; END IF;
    RETURN NULL;
  END $$;
  CREATE TRIGGER agents_count_on AFTER INSERT OR UPDATE ON spends FOR EACH ROW WHEN (NOT ${IS_OPERATOR})
    EXECUTE FUNCTION governor_check_spend();`;

export const GUARD_MIGRATIONS = [[REFUSE, ...USED_ONCE, ...AGENTS, COUNTS_GO_ON].join('\n')];
