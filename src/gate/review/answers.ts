import type { KeyObject } from 'node:crypto';
import { parseDuration } from '../../duration.ts';
import { UserError } from '../../errors.ts';
import type { Approval, ApprovalRequest, ApprovalState, Progress } from '../../store/approvals.ts';
import type { Grant } from '../../store/grants.ts';
import type { Store } from '../../store/index.ts';
import type { Verdict } from '../../verdict.ts';
import { NotDone, type Operator } from '../operator.ts';
import { grantBinding, newToken } from './request.ts';
import { isLive, stateOf } from './state.ts';
import { castVote, hasQuorum, tally } from './votes.ts';

/** How long an approval waits for the call to be made again. */
const REDEEM_MS = 3_600_000;
const CONVERSATION_GRANT_MS = 24 * 3_600_000;
const LONGEST_GRANT_MS = 30 * 24 * 3_600_000;

/** One call, the rest of its conversation, or a number of milliseconds. */
export type Scope = 'once' | 'conversation' | number;

/** An approval as people and programs see it. */
export interface ApprovalView
  extends Omit<ApprovalRequest, 'verdict' | 'quorums' | 'pattern' | 'conversation' | 'project'>,
    Pick<Verdict, 'reasonCode' | 'reason' | 'rule' | 'tier' | 'findings'> {
  token: string;
  state: ApprovalState;
  /** A call is waiting for the answer. If not, the same call passes when it is made again. */
  isWaiting: boolean;
  createdAt: string;
  expiresAt: string;
  quorums: { rule: string; approvers: string[]; needed: number; signed: string[] }[];
  /** What a lasting approval would cover. Absent where each call needs its own. */
  pattern?: string;
  answer?: { by: string; reason?: string; at: string };
}

export interface GrantView extends Pick<Grant, 'id' | 'agentId' | 'principal' | 'by'> {
  pattern: string;
  scope: 'conversation' | 'time';
  expiresAt: string;
}

const ENDINGS: Record<Exclude<ApprovalState, 'pending'>, string> = {
  approved: 'is already approved',
  denied: 'was denied',
  used: 'was approved, and the agent has taken that answer',
  timeout: 'timed out',
  cancelled: 'was cancelled by the agent',
  halted: 'was ended by a halt',
  abandoned: 'ended when its agent stopped',
  expired: 'has expired',
};

const iso = (time: number) => new Date(time).toISOString();

export function parseScope(text = 'once'): Scope {
  const word = text.trim().toLowerCase();
  if (word === 'once' || word === 'conversation') return word;
  if (/^\d/.test(word)) return parseDuration(word);
  throw new UserError(`An approval is for once, conversation or a duration such as 1h, not "${text}".`);
}

export function viewOf(approval: Approval, now: number): ApprovalView {
  const { token, request, answer, votes } = approval;
  const { verdict, quorums: _quorums, pattern, conversation: _conversation, project: _project, ...call } = request;
  const { reasonCode, reason, rule, tier, findings } = verdict;
  const state = stateOf(approval, now);
  return {
    token,
    state,
    isWaiting: isLive(approval, now) && approval.waiter !== undefined,
    createdAt: iso(approval.createdAt),
    expiresAt: iso(approval.expiresAt),
    ...call,
    reasonCode,
    reason,
    rule,
    tier,
    findings,
    quorums: tally(approval, votes).map(({ quorum: { rule: asking, approvers, needed }, signers }) => ({
      rule: asking.name,
      approvers: Object.keys(approvers),
      needed,
      signed: signers,
    })),
    pattern: pattern?.text,
    answer: answer && { ...answer, at: iso(answer.at) },
  };
}

/** The pending requests, oldest first; with `all`, those that ended in the last week too. */
export async function listApprovals(store: Store, { all = false, agentId }: { all?: boolean; agentId?: string } = {}) {
  const now = await store.driver.now();
  return (await store.approvals.list({ includeClosed: all }))
    .map((approval) => viewOf(approval, now))
    .filter((view) => (all || view.state === 'pending') && (agentId ?? view.agentId) === view.agentId);
}

export async function showApproval(store: Store, token: string): Promise<ApprovalView> {
  return viewOf(await find(store, token), await store.driver.now());
}

/** Approves, or with `key` votes for, a request. It stays pending until every quorum is met. */
export async function approve(
  operator: Operator,
  token: string,
  { scope = 'once', key, reason }: { scope?: Scope; key?: KeyObject; reason?: string } = {},
): Promise<ApprovalView & { grant?: GrantView }> {
  const { store, audit, by } = operator;
  const approval = await find(store, token);
  const now = await store.driver.now();
  requirePending(approval, now);
  const vote = voteOn(approval, key);
  const grant = scope === 'once' ? undefined : grantFor(approval.request, scope, by, now);
  const { agentId } = approval.request;
  const details = { ...detailsOf(approval), reason, vote, grant: grant && grantViewOf(grant) };
  audit.recordEvent({ event: vote ? 'approval.voted' : 'approval.approved', by, agentId, details });

  const updated = await store.approvals.update(approval, (stored, at): Partial<Progress> => {
    requirePending(stored, at);
    const votes = vote ? [...stored.votes.filter(({ signature }) => signature !== vote.signature), vote] : [];
    if (!hasQuorum(stored, votes)) return { votes };
    const expiresAt = stored.waiter ? stored.expiresAt : Math.min(stored.expiresAt, at + REDEEM_MS);
    return { state: 'approved', votes, expiresAt, answer: { by, reason, at } };
  });
  if (grant) await store.grants.add(grant);
  return { ...viewOf(updated, now), grant: grant && grantViewOf(grant) };
}

/** Denies a request, or takes back an approval that has not been used. It needs no key. The reason reaches the model. */
export async function deny(
  { store, audit, by }: Operator,
  token: string,
  { reason }: { reason?: string } = {},
): Promise<ApprovalView> {
  const updated = await store.approvals.update(await find(store, token), (stored, at) => {
    if (stateOf(stored, at) !== 'approved') requirePending(stored, at);
    return { state: 'denied', answer: { by, reason, at } };
  });
  const { agentId } = updated.request;
  audit.recordEvent({ event: 'approval.denied', by, agentId, details: { ...detailsOf(updated), reason } });
  return viewOf(updated, await store.driver.now());
}

export async function listGrants(store: Store): Promise<GrantView[]> {
  return (await store.grants.list()).map(grantViewOf);
}

export async function revokeGrant({ store, audit, by }: Operator, id: string): Promise<GrantView> {
  const grant = await store.grants.remove(id.trim());
  if (!grant) throw new NotDone('unknown', `There is no grant ${id}. \`governor approvals grants\` lists them.`);
  const view = grantViewOf(grant);
  audit.recordEvent({ event: 'grant.revoked', by, agentId: grant.agentId, details: { grant: view } });
  return view;
}

/** What ties an event in the audit to its request and to the call's own record. */
export function detailsOf({ token, request: { tool, server, argsDigest } }: Approval) {
  return { approval: token, tool, server, argsDigest };
}

async function find(store: Store, token: string): Promise<Approval> {
  const approval = await store.approvals.get(token.trim().toLowerCase());
  if (approval) return approval;
  const advice = '`governor approvals list` shows what is pending.';
  throw new NotDone('unknown', `There is no request ${token} in ${store.driver.name}. ${advice}`);
}

function requirePending(approval: Approval, now: number): void {
  const state = stateOf(approval, now);
  if (state !== 'pending')
    throw new NotDone('conflict', `Request ${approval.token} ${ENDINGS[state]}. Nothing was changed.`);
}

function voteOn(approval: Approval, key: KeyObject | undefined) {
  const { quorums } = approval.request;
  if (quorums.length === 0) return undefined;
  const names = [...new Set(quorums.flatMap(({ approvers }) => Object.keys(approvers)))].join(', ');
  if (!key)
    throw new NotDone('conflict', `This request needs an approver's signature (${names}). Add --key <private key>.`);
  const vote = castVote(approval, key);
  if (!vote) throw new NotDone('conflict', `That key belongs to none of this request's approvers (${names}).`);
  return vote;
}

function grantFor(request: ApprovalRequest, scope: Exclude<Scope, 'once'>, by: string, now: number): Grant {
  const { agentId, principal, pattern } = request;
  if (!pattern)
    throw new NotDone('conflict', 'A rule with approvers needs their signatures for each call. Approve it once.');
  const lasts = scope === 'conversation' ? CONVERSATION_GRANT_MS : scope;
  if (!(lasts > 0 && lasts <= LONGEST_GRANT_MS)) {
    throw new UserError('A grant lasts for more than 0 and at most 30 days. For longer, add a rule to the policy.');
  }
  const conversation = scope === 'conversation' ? request.conversation : undefined;
  const expiresAt = now + Math.ceil(lasts);
  return { id: newToken(), binding: grantBinding(request), agentId, principal, pattern, conversation, by, expiresAt };
}

function grantViewOf({ id, agentId, principal, pattern, conversation, by, expiresAt }: Grant): GrantView {
  const scope = conversation === undefined ? 'time' : 'conversation';
  return { id, agentId, principal, pattern: pattern.text, scope, by, expiresAt: iso(expiresAt) };
}
