import { randomBytes } from 'node:crypto';
import type { Digester } from '../../audit/redact/digester.ts';
import { redactText, redactWhole } from '../../audit/redact/redact.ts';
import { kindOf } from '../../call.ts';
import type { ApprovalRequest } from '../../store/approvals.ts';
import { type AssessedMatter, keyOf } from '../ruling.ts';
import { patternFor } from './pattern.ts';

/** How long a call that was refused at once stays pending. */
export const PENDING_MS = 24 * 3_600_000;

/** Short enough to type. It names a request or a grant, and is no credential. */
export function newToken(): string {
  return randomBytes(6).toString('hex');
}

/** `conversation` is the scope of the call's conversation. */
export function requestFor(matter: AssessedMatter, conversation: string, digester: Digester): ApprovalRequest {
  const { call, agentId, policy, assessment } = matter;
  const { verdict, principal, quorums, restrictedBy } = assessment;
  // A verdict names one rule, but an approval answers every review rule that matches.
  const otherRules = restrictedBy.filter((rule) => rule !== verdict.rule);
  const findings = verdict.findings.map(({ id, tier, detail }) => ({ id, tier, detail: redactText(detail) }));
  return {
    agentId,
    agent: call.agent,
    principal,
    tool: call.tool,
    kind: kindOf(call),
    server: call.server ?? call.reportedServer,
    args: redactWhole(call.args ?? {}),
    argsDigest: digester.ofArgs(call.args),
    conversation,
    project: policy.file ?? policy.options.launchFolder,
    verdict: { ...verdict, reason: redactText(verdict.reason), findings },
    otherRules: otherRules.length === 0 ? undefined : otherRules,
    quorums,
    pattern: quorums.length === 0 ? patternFor(matter, digester) : undefined,
  };
}

export function approvalBinding(request: ApprovalRequest): string {
  return keyOf(...callerAndTool(request), request.argsDigest, signersKey(request.quorums));
}

/**
 * A grant answers the rules that asked, and not another that matches a later call as well. It stays in its project,
 * since two may share an agent id, and `npm test` is another program in each.
 */
export function grantBinding(request: ApprovalRequest): string {
  const { verdict, project = verdict.rule?.file, otherRules = [] } = request;
  return keyOf(...callerAndTool(request), project, verdict.rule?.name, ...otherRules.map(({ name }) => name).sort());
}

function callerAndTool({ agentId, principal, kind, server, tool }: ApprovalRequest): unknown[] {
  return [agentId, principal, kind, server, tool];
}

/** Equal while the same keys must sign, wherever their rules move in the policy. */
export function signersKey(quorums: ApprovalRequest['quorums']): string {
  return keyOf(quorums.map(({ approvers, needed }) => [approvers, needed]));
}
