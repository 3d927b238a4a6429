// What a policy would have made of calls that were already decided, taken in order so that limits and marks build up.
import type { Call } from '../../call.ts';
import type { Decision, ReasonCode, Verdict } from '../../verdict.ts';
import type { Rule } from '../compile/rules.ts';
import { assess } from '../decide/assess.ts';
import type { Assessment, Spend } from '../decide/assessment.ts';
import type { RuleDocument } from '../parse/schema.ts';
import type { Policy } from '../policy.ts';
import { SlidingWindow } from './window.ts';

export interface PastCall {
  call: Call;
  verdict: Omit<Verdict, 'receiptId'>;
  timeMs: number;
  agentId: string;
  principal: string | undefined;
  conversationId: string | undefined;
  /** How the recorded arguments differ from the real ones, if they do. */
  altered: 'redacted' | 'cut' | undefined;
  /** It was decided under a policy that someone wrote. */
  hadPolicy: boolean;
}

export type Outcome =
  | { status: 'same' | 'changed'; was: Decision; now: Verdict }
  /** `was` is what enforcing did or, if `observed`, would have done. */
  | { status: 'changed'; was: Decision; now: Verdict; looser: true; observed: boolean }
  | { status: 'unknown'; was: Decision; why: string }
  /** Something other than the policy decided, such as a halt. */
  | { status: 'skipped' };

const REVIEWED = new Set<ReasonCode>(['permit.approved', 'deny.rejected', 'deny.timeout', 'deny.cancelled']);
const NOT_THE_POLICY = /^deny\.(?:halted|poisoned|tool_changed|too_large|error)$/;
/** Ten amounts of 0.1 must fit a maximum of 1, as they do in the store. */
const ROUNDING = 1e-9;
const STRICTNESS: Record<Decision, number> = { permit: 0, defer: 1, deny: 2 };

/** What a rule reads that the audit may not hold. */
function needsOf(rule: RuleDocument) {
  const both = [rule, rule.unless ?? {}];
  const cel = [rule.when, rule.unless?.when, rule.limit?.sum, rule.limit?.by].join(' ');
  return {
    args:
      /\b(?:args|tier)\b/.test(cel) ||
      both.some(({ match, commands, paths, hosts }) => match ?? commands ?? paths ?? hosts),
    principal: /\bprincipal\b/.test(cel),
    conversation: both.some(({ after }) => after),
  };
}

export class Replay {
  readonly #policy: Policy;
  readonly #needs = new Map<Rule | undefined, ReturnType<typeof needsOf>>();
  readonly #marks = new Map<string | undefined, Set<string>>();
  readonly #windows = new Map<string, SlidingWindow>();
  #readContext = false;
  /** The audit does not hold the application's context. This stands in for it, and notes any use. */
  readonly #context = new Proxy(
    {},
    {
      has: () => {
        this.#readContext = true;
        return false;
      },
    },
  );

  constructor(policy: Policy) {
    this.#policy = policy;
    for (const [index, rule] of policy.source.document.rules.entries()) {
      this.#needs.set(policy.rules.all[index], needsOf(rule));
    }
  }

  next(past: PastCall): Outcome {
    const { call, verdict, conversationId } = past;
    if (!this.#decides(verdict.reasonCode)) return { status: 'skipped' };
    const was = REVIEWED.has(verdict.reasonCode) ? 'defer' : verdict.decision;

    this.#readContext = false;
    const marks = this.#marks.get(conversationId);
    const options = { marks, principal: past.principal ?? null };
    const assessment = assess(this.#policy, { ...call, context: this.#context }, options);
    const now = this.#withinLimits(assessment, past);
    // A call that would now wait for a person is taken to end as it did then.
    if (now.decision === 'permit' || (now.decision === 'defer' && verdict.decision === 'permit'))
      this.#run(assessment, past);

    const why = this.#whyUnknown(assessment, past);
    const observed = this.#observedOutcome(past);
    const strictest = STRICTNESS[observed] > STRICTNESS[was] ? observed : was;
    if (why) return { status: 'unknown', was: strictest, why };
    // A rule that only observed, and still does, has not become looser.
    const stillObserved =
      STRICTNESS[now.observed?.decision ?? 'permit'] >= STRICTNESS[strictest] && now.decision === was;
    if (STRICTNESS[now.decision] < STRICTNESS[strictest] && !stillObserved)
      return { status: 'changed', was: strictest, now, looser: true, observed: strictest !== was };
    return { status: now.decision === was ? 'same' : 'changed', was, now };
  }

  /** A call that lacked a token is the policy's to decide once it asks for none. */
  #decides(reasonCode: ReasonCode): boolean {
    return reasonCode === 'deny.capability' ? !this.#policy.capabilityKeys : !NOT_THE_POLICY.test(reasonCode);
  }

  /** With no policy every call would be put to a person, which says something only of the risky ones. */
  #observedOutcome({ verdict: { observed, findings }, hadPolicy }: PastCall): Decision {
    const counts = observed && this.#decides(observed.reasonCode) && (hadPolicy || findings.length > 0);
    return counts ? observed.decision : 'permit';
  }

  #whyUnknown({ verdict, inspection }: Assessment, past: PastCall): string | undefined {
    const all = this.#policy.rules.for(past.call).all.filter(({ selectors }) => selectors.fitsOrigin(past.call));
    const decider = all.find(({ ref }) => ref === verdict.rule);
    const isBlocked = decider?.effect === 'block' && verdict.decision === 'deny';
    const needs = (what: 'args' | 'principal' | 'conversation') =>
      (isBlocked ? [decider] : all).some((rule) => this.#needs.get(rule)?.[what]);

    if (past.altered) {
      const ids = new Set(inspection.findings.map(({ id }) => id));
      const lostRisk = verdict.decision !== 'deny' && past.verdict.findings.some(({ id }) => !ids.has(id));
      if (lostRisk || needs('args')) return `its arguments were ${past.altered}`;
    }
    if (this.#readContext) return 'a rule reads `context`, which is not recorded';
    if (past.principal === undefined && this.#policy.principal && needs('principal'))
      return 'no principal was recorded';
    if (past.conversationId === undefined && needs('conversation')) return 'no conversation was recorded';
    return undefined;
  }

  #withinLimits({ verdict, spends }: Assessment, past: PastCall): Verdict {
    if (verdict.decision === 'deny') return verdict;
    const spent = (spend: Spend) => this.#windowOf(spend, past).totalAfter(past.timeMs - spend.windowMs);
    const fits = (spend: Spend) => spend.amount >= 0 && spent(spend) + spend.amount <= spend.max + ROUNDING;
    const passed = spends.filter((spend) => !fits(spend));
    const over = passed.find(({ observe }) => !observe) ?? passed[0];
    if (!over) return verdict;
    const reason = `The limit of the rule "${over.rule.name}" would be passed.`;
    const denial = { decision: 'deny', reasonCode: 'deny.limit', reason, rule: over.rule } as const;
    return over.observe ? { ...verdict, observed: denial } : { ...verdict, ...denial, guard: 'limit' };
  }

  #run({ spends, marks }: Assessment, past: PastCall): void {
    for (const spend of spends) if (spend.amount >= 0) this.#windowOf(spend, past).add(past.timeMs, spend.amount);
    if (marks.length === 0 || past.conversationId === undefined) return;
    this.#marks.set(past.conversationId, new Set([...(this.#marks.get(past.conversationId) ?? []), ...marks]));
  }

  #windowOf({ key }: Spend, { agentId }: PastCall): SlidingWindow {
    const name = JSON.stringify([agentId, key]);
    let window = this.#windows.get(name);
    if (!window) this.#windows.set(name, (window = new SlidingWindow()));
    return window;
  }
}
