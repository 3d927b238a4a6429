import { formatDuration } from '../duration.ts';
import type { Spend } from '../policy/decide/assessment.ts';
import type { Store } from '../store/index.ts';
import type { Excess, Spending } from '../store/limits.ts';
import { denial, type Verdict } from '../verdict.ts';
import { type AssessedMatter, keyOf, observed } from './ruling.ts';

/** Holds a verdict to its call's limits. A permit spends; a deferral only looks, so that nobody is asked in vain. */
export async function applyLimits(
  store: Store,
  { agentId, assessment: { spends } }: AssessedMatter,
  verdict: Verdict,
): Promise<{ verdict: Verdict; spending?: Spending<Spend> }> {
  const isCountable = ({ amount }: Spend) => Number.isFinite(amount) && amount >= 0;
  const uncountable = spends.filter((spend) => !isCountable(spend));
  const enforced = uncountable.find(({ observe }) => !observe);
  if (enforced) return { verdict: refusal(enforced, uncountableReason(enforced), verdict) };

  const charges = spends.filter(isCountable).map((spend) => ({ ...spend, key: keyOf(agentId, spend.key) }));
  const dryRun = verdict.decision !== 'permit';
  const spending = await store.limits.spend(charges, { dryRun });
  const excess = spending.exceeded.find(({ charge }) => !charge.observe);
  if (excess) return { verdict: refusal(excess.charge, excessReason(excess), verdict) };

  const [watched] = [
    ...uncountable.map((spend) => refusal(spend, uncountableReason(spend), verdict)),
    ...spending.exceeded.map((over) => refusal(over.charge, excessReason(over), verdict)),
  ];
  return { verdict: watched && !dryRun ? observed(verdict, watched) : verdict, spending };
}

function refusal({ rule }: Spend, reason: string, earlier: Verdict): Verdict {
  return { ...denial('deny.limit', 'limit', reason, earlier), rule };
}

function uncountableReason({ amount, isUngrouped }: Spend): string {
  if (isUngrouped) return 'The limit cannot count this call, because its `by`, such as the principal, has no value.';
  return amount < 0
    ? `The amount ${amount} is negative, so it cannot be counted against the limit.`
    : 'The limit cannot count this call, because its `sum` is missing or not a number.';
}

function excessReason({ charge: { amount, max, windowMs }, used, retryInMs }: Excess<Spend>): string {
  const limit = `the limit of ${max} per ${formatDuration(windowMs)}`;
  return retryInMs === undefined
    ? `This call alone (${amount}) is over ${limit}. Waiting will not help.`
    : `This call would pass ${limit} (${used} used). Try again in ${formatDuration(retryInMs)}.`;
}
