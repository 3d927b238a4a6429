import { messageOf, TooLarge } from './errors.ts';

export const TIERS = ['green', 'yellow', 'red', 'black'] as const;

export type Tier = (typeof TIERS)[number];

export type Decision = 'permit' | 'defer' | 'deny';

export type ReasonCode =
  | `permit.${'rule' | 'default' | 'approved' | 'observed'}`
  | `defer.${'policy' | 'risk'}`
  | `deny.${'default_or_forbid' | 'risk' | 'rejected' | 'timeout' | 'cancelled'}`
  | `deny.${'limit' | 'halted' | 'capability' | 'poisoned' | 'tool_changed' | 'too_large' | 'error'}`;

/** The part of the gate that decided. */
export type Guard = 'policy' | 'risk' | 'approval' | 'limit' | 'halt' | 'capability' | 'screen' | 'pin' | 'gate';

export interface Finding {
  /** Stable, such as `delete.system`: exceptions name it. */
  id: string;
  tier: Tier;
  detail: string;
  /** Screens only: the offsets of the matched text, and the JSON Pointer of the string that holds it. */
  span?: { start: number; end: number; pointer?: string };
}

export interface RuleRef {
  name: string;
  file: string;
  line: number;
}

export interface Verdict {
  decision: Decision;
  reasonCode: ReasonCode;
  guard: Guard;
  reason: string;
  rule: RuleRef | null;
  tier: Tier;
  findings: readonly Finding[];
  /** Where observe mode or an observing rule changed the outcome: what enforcing would have done. */
  observed?: Pick<Verdict, 'decision' | 'reasonCode' | 'reason' | 'rule'>;
  /** Set once the verdict is in the audit. */
  receiptId?: string;
}

/** A denial that no rule gave. It keeps the tier and findings of `earlier`; what was never inspected is yellow. */
export function denial(reasonCode: ReasonCode, guard: Guard, reason: string, earlier?: Verdict): Verdict {
  const { tier = 'yellow', findings = [] } = earlier ?? {};
  return { decision: 'deny', reasonCode, guard, reason, rule: null, tier, findings };
}

export function faultDenial(error: unknown, earlier?: Verdict): Verdict {
  return error instanceof TooLarge
    ? denial('deny.too_large', 'gate', error.message, earlier)
    : denial('deny.error', 'gate', `Governor could not decide: ${messageOf(error)}`, earlier);
}

/** What the model is told of a refused call. */
export function refusalText(verdict: Verdict): string {
  return `Governor: ${refusalClause(verdict)}`;
}

export function refusalClause(verdict: Verdict): string {
  const outcome = verdict.decision === 'defer' ? 'needs approval' : 'was denied';
  return `this call ${outcome} and did not run ${groundsOf(verdict)}`;
}

/** For a result that could not be screened. The model must not take the call for undone, and repeat it. */
export function withheldResult(verdict: Verdict): GovernorDenied {
  return new GovernorDenied(verdict, `Governor: this call did run, but its result was withheld ${groundsOf(verdict)}`);
}

function groundsOf({ reasonCode, reason, receiptId }: Verdict): string {
  return `(${reasonCode}). ${reason}${receiptId === undefined ? '' : ` Receipt: ${receiptId}`}`;
}

export class GovernorDenied extends Error {
  override readonly name = 'GovernorDenied';
  readonly reasonCode: ReasonCode;
  readonly guard: Guard;
  readonly reason: string;
  readonly receiptId: string | undefined;
  readonly verdict: Verdict;

  constructor(verdict: Verdict, message = refusalText(verdict)) {
    super(message);
    this.reasonCode = verdict.reasonCode;
    this.guard = verdict.guard;
    this.reason = verdict.reason;
    this.receiptId = verdict.receiptId;
    this.verdict = verdict;
  }
}
