import type { Inspection } from '../../inspect/facts.ts';
import type { RuleRef, Verdict } from '../../verdict.ts';

/** A call's share of one rule's limit. */
export interface Spend {
  rule: RuleRef;
  /** Names the counter: stable across restarts and edits to other rules, and includes the value of `by`. */
  key: string;
  /** 1 for `calls`. NaN if `sum` or `by` gave no usable value; the gate denies that, and a negative amount. */
  amount: number;
  /** It was `by` that gave none. */
  isUngrouped: boolean;
  max: number;
  windowMs: number;
  /** The rule only observes. */
  observe: boolean;
}

/** Who must approve, for one matching review rule. */
export interface Quorum {
  rule: RuleRef;
  /** Public keys as PEM, by approver's name. */
  approvers: Readonly<Record<string, string>>;
  needed: number;
}

/** All that the policy says of a call. The gate adds what needs stored state. */
export interface Assessment {
  verdict: Verdict;
  inspection: Inspection;
  principal: string | undefined;
  /** The reviews and blocks that match, apart from those that only observe. */
  restrictedBy: readonly RuleRef[];
  /** From every matching rule with a limit. */
  spends: readonly Spend[];
  /** To be set on the conversation if the call runs. */
  marks: readonly string[];
  /** Every one must be met. Empty if anyone with access to the store may approve. */
  quorums: readonly Quorum[];
}
