import { hash } from 'node:crypto';
import type { AuditWriter } from '../audit/write/writer.ts';
import type { Call } from '../call.ts';
import type { Assessment } from '../policy/decide/assessment.ts';
import type { Policy } from '../policy/index.ts';
import type { Store } from '../store/index.ts';
import { denial, type Verdict } from '../verdict.ts';

/** What the parts of one gate share. */
export interface Services {
  store: Store;
  audit: AuditWriter;
  /** Says something on stderr, unless the gate is quiet. */
  say(text: string): void;
  isObserving: boolean;
}

/** One call on its way through the pipeline. */
export interface Matter {
  call: Call;
  agentId: string;
  policy: Policy;
  /** Once the policy has been asked. */
  assessment?: Assessment;
}

export type AssessedMatter = Required<Matter>;

export function cancellation(deferral: Verdict, reason = 'It was cancelled while it waited for approval.'): Verdict {
  return { ...denial('deny.cancelled', 'approval', reason, deferral), rule: deferral.rule };
}

/** `permit`, noting what enforcing would have done. */
export function observed(permit: Verdict, { decision, reasonCode, reason, rule }: Verdict): Verdict {
  return {
    ...permit,
    decision: 'permit',
    reasonCode: 'permit.observed',
    reason: `Observing only. Enforcing would give ${reasonCode}.`,
    observed: { decision, reasonCode, reason, rule },
  };
}

/** Names a row of the store by any values, without keeping them. */
export function keyOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/** Ends a sentence with what a person typed. More text follows it, so it needs its full stop. */
export function withReason(sentence: string, reason: string | undefined): string {
  const why = reason?.trim();
  return why ? `${sentence}: ${why}${/[.!?。]$/.test(why) ? '' : '.'}` : `${sentence}.`;
}
