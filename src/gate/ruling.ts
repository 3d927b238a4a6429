import { hash } from 'node:crypto';
import type { AuditWriter } from '../audit/write/writer.ts';
import type { Call } from '../call.ts';
import type { Assessment } from '../policy/decide/assessment.ts';
import type { Policy } from '../policy/index.ts';
import { wordsThatName } from '../policy/patterns/command-names.ts';
import type { Store } from '../store/index.ts';
import { toolLabel } from '../terminal/approval.ts';
import { denial, type Verdict } from '../verdict.ts';

const SHOWN_COMMANDS = 4;
/** The program and its subcommand. A third word may already be a secret, as in `kubectl --token abc`. */
const SHOWN_WORDS = 2;
const PLAIN_WORD = /^[\w./][\w./-]{0,29}$/;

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

/** The tool, and for a shell what it runs: `shell [git add; npm test]`. Arguments are left out, as they may be secret. */
export function callLabel({ call, assessment }: Matter): string {
  const commands = assessment?.inspection.commands.filter(({ transparent }) => !transparent) ?? [];
  if (commands.length === 0) return toolLabel(call);
  const names = commands.slice(0, SHOWN_COMMANDS).map(({ words }) => {
    const naming = words.slice(0, Math.min(wordsThatName(words), SHOWN_WORDS));
    return naming.map((word) => (word !== null && PLAIN_WORD.test(word) ? word : '…')).join(' ');
  });
  return `${toolLabel(call)} [${names.join('; ')}${commands.length > SHOWN_COMMANDS ? '; …' : ''}]`;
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
