import type { Kind } from '../call.ts';
import type { Quorum } from '../policy/decide/assessment.ts';
import type { RuleRef, Verdict } from '../verdict.ts';
import { placeholders, type SqlDriver, type Steps, sql } from './driver.ts';
import type { Pattern } from './grants.ts';

/** What a person is asked. It never changes. */
export interface ApprovalRequest {
  agentId: string;
  /** The SDK agent's name. */
  agent?: string;
  principal?: string;
  tool: string;
  kind: Kind;
  server?: string;
  /** Whole, with secrets masked. */
  args: unknown;
  argsDigest: string;
  /** A digest of the conversation's id. */
  conversation: string;
  /** The policy's file, or the launch folder if there is none. Absent from early requests. */
  project?: string;
  /** Why it was deferred. */
  verdict: Verdict;
  /** The review rules that match besides the verdict's. Absent if there are none. */
  otherRules?: readonly RuleRef[];
  quorums: readonly Quorum[];
  /** What a lasting approval would cover. Absent where each call needs its own. */
  pattern?: Pattern;
}

/** `used` is approved and run. The last five ended without an answer being acted on. */
export type ApprovalState =
  'pending' | 'approved' | 'denied' | 'used' | 'timeout' | 'cancelled' | 'halted' | 'abandoned' | 'expired';

export interface Vote {
  approver: string;
  /** Ed25519 over the request, in base64url. */
  signature: string;
}

/** The part of an approval that changes. */
export interface Progress {
  state: ApprovalState;
  /** No agent has taken its outcome yet. */
  isOpen: boolean;
  expiresAt: number;
  votes: readonly Vote[];
  answer?: { by: string; reason?: string; at: number };
  /** The process in which the call waits. Absent if the call was refused at once and may be made again. */
  waiter?: { machine: string; pid: number; seenAt: number };
}

export interface Approval extends Progress {
  token: string;
  /** A digest of all that the approval is bound to. */
  binding: string;
  request: ApprovalRequest;
  createdAt: number;
}

interface Row {
  token: string;
  binding: string;
  request: string;
  progress: string;
  created_at: number;
}

const KEPT_AFTER_EXPIRY_MS = 7 * 86_400_000;
const TOKENS_PER_QUERY = 512;
const SELECT = 'SELECT token, binding, request, progress, created_at FROM approvals';

export class ApprovalStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  /**
   * Shows `choose` the open approvals of one binding and stores the one it gives back, if that is new or changed.
   * Nothing else touches that binding meanwhile, so an answer is taken once.
   */
  async claim<Chosen extends Approval | undefined>(
    binding: string,
    choose: (open: Approval[], now: number) => Chosen,
  ): Promise<Chosen> {
    let isNews = false;
    const approval = await this.#driver.transaction([lockOf(binding)], function* (now) {
      const open = (yield* sql<Row>(`${SELECT} WHERE is_open = 1 AND binding = ? ORDER BY created_at`, binding)).map(
        parse,
      );
      const chosen = choose(open, now);
      if (chosen && !open.includes(chosen)) {
        yield* save(chosen);
        isNews = true;
      }
      return chosen;
    });
    if (isNews) await this.#driver.announce();
    return approval;
  }

  /** Changes one approval atomically. If `change` throws, nothing is changed. */
  async update(
    { token, binding }: Pick<Approval, 'token' | 'binding'>,
    change: (approval: Approval, now: number) => Partial<Progress>,
  ): Promise<Approval> {
    const [before, after] = await this.#driver.transaction([lockOf(binding)], function* (now) {
      const [row] = yield* sql<Row>(`${SELECT} WHERE token = ?`, token);
      if (!row) throw new Error(`Approval ${token} is no longer in the store.`);
      const stored = parse(row);
      return [stored, yield* save({ ...stored, ...change(stored, now) })] as const;
    });
    // A heartbeat is no news.
    if (after.state !== before.state || after.votes !== before.votes) await this.#driver.announce();
    return after;
  }

  async get(token: string): Promise<Approval | undefined> {
    return (await this.#driver.query<Row>(`${SELECT} WHERE token = ?`, token)).map(parse)[0];
  }

  /** By token, and without the requests, which may be large: for polling. */
  async progress(tokens: readonly string[]): Promise<Map<string, Progress>> {
    const found = new Map<string, Progress>();
    for (let start = 0; start < tokens.length; start += TOKENS_PER_QUERY) {
      const some = tokens.slice(start, start + TOKENS_PER_QUERY);
      // Padded to a power of two, because SQLite's driver keeps each distinct statement.
      const padded = Array.from({ length: 2 ** Math.ceil(Math.log2(some.length)) }, (_, at) => some[at] ?? '');
      const text = `SELECT token, progress FROM approvals WHERE token IN (${placeholders(padded)})`;
      for (const row of await this.#driver.query<Row>(text, ...padded))
        found.set(row.token, JSON.parse(row.progress) as Progress);
    }
    return found;
  }

  /** Oldest first. */
  async list({ includeClosed = false } = {}): Promise<Approval[]> {
    const filter = includeClosed ? '' : 'WHERE is_open = 1';
    return (await this.#driver.query<Row>(`${SELECT} ${filter} ORDER BY created_at, token`)).map(parse);
  }
}

function lockOf(binding: string): string {
  return `approval ${binding}`;
}

function parse({ token, binding, request, progress, created_at }: Row): Approval {
  return {
    ...(JSON.parse(progress) as Progress),
    token,
    binding,
    request: JSON.parse(request) as ApprovalRequest,
    createdAt: created_at,
  };
}

/** PostgreSQL's guards parse the progress, and refuse a NUL or half a surrogate pair, as a typed reason may hold. */
function readableByPostgres(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed().replaceAll('\0', '') : value;
}

function* save(approval: Approval): Steps<Approval> {
  const { token, binding, request, createdAt, ...progress } = approval;
  yield* sql(
    `INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (token)
     DO UPDATE SET is_open = excluded.is_open, progress = excluded.progress, keep_until = excluded.keep_until`,
    token,
    binding,
    Number(progress.isOpen),
    JSON.stringify(request),
    JSON.stringify(progress, readableByPostgres),
    createdAt,
    progress.expiresAt + KEPT_AFTER_EXPIRY_MS,
  );
  return approval;
}
