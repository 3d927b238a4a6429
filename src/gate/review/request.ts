import { randomBytes } from 'node:crypto';
import { digestArgs } from '../../audit/digest.ts';
import { redactText, redactWhole } from '../../audit/redact.ts';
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

export function requestFor(matter: AssessedMatter, conversation: string): ApprovalRequest {
  const { call, agentId, assessment } = matter;
  const { verdict, principal, quorums } = assessment;
  const findings = verdict.findings.map(({ id, tier, detail }) => ({ id, tier, detail: redactText(detail) }));
  return {
    agentId,
    agent: call.agent,
    principal,
    tool: call.tool,
    kind: kindOf(call),
    server: call.server ?? call.reportedServer,
    args: redactWhole(call.args ?? {}),
    argsDigest: digestArgs(call.args),
    conversation,
    verdict: { ...verdict, reason: redactText(verdict.reason), findings },
    quorums,
    pattern: quorums.length === 0 ? patternFor(matter) : undefined,
  };
}

export function approvalBinding({
  agentId,
  principal,
  kind,
  server,
  tool,
  argsDigest,
  quorums,
}: ApprovalRequest): string {
  return keyOf(agentId, principal, kind, server, tool, argsDigest, signersKey(quorums));
}

/** A grant answers one rule's question. It does not answer another's about the same tool. */
export function grantBinding({ agentId, principal, kind, server, tool, verdict }: ApprovalRequest): string {
  return keyOf(agentId, principal, kind, server, tool, verdict.rule?.file, verdict.rule?.name);
}

/** Equal while the same keys must sign, wherever their rules move in the policy. */
export function signersKey(quorums: ApprovalRequest['quorums']): string {
  return keyOf(quorums.map(({ approvers, needed }) => [approvers, needed]));
}
