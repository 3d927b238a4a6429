// From the rules that match to one outcome: block, black, review, red, allow.
import type { RiskFinding } from '../../inspect/facts.ts';
import type { Tier, Verdict } from '../../verdict.ts';
import type { Rule } from '../compile/rules.ts';
import type { Situation } from '../compile/selectors.ts';
import type { Effect } from '../parse/schema.ts';
import type { Fact } from '../patterns/fact-selector.ts';
import { Coverage, canAllow, factsToCover, type Grant, type Matches, type Restriction } from './matching.ts';
import { detailsOf, reasonOf, whyUnlisted } from './reasons.ts';

const DECISIONS = {
  'permit.rule': 'permit',
  'permit.default': 'permit',
  'defer.policy': 'defer',
  'defer.risk': 'defer',
  'deny.default_or_forbid': 'deny',
  'deny.risk': 'deny',
} as const;

export function tierOf(findings: readonly RiskFinding[], baseTier: Tier): Tier {
  if (findings.length === 0) return baseTier;
  return findings.some(({ tier }) => tier === 'black') ? 'black' : 'red';
}

export function namesExactly({ selectors: { resource } }: Rule, { toolKeys }: Situation): boolean {
  return resource !== undefined && toolKeys.some((key) => resource.exact.has(key));
}

export const isOnlyAName = (finding: RiskFinding) => finding.fromName === true && finding.tier === 'red';

export function decide(
  matches: Matches,
  found: readonly RiskFinding[],
  fallback: Effect,
  situation: Situation,
): Verdict {
  const { grants, restrictions } = matches;
  const { allows, gap } = allowsAmong(grants, situation);
  const isNamed = found.length > 0 && allows.some(({ rule }) => namesExactly(rule, situation));
  const findings = isNamed ? found.filter((finding) => !isOnlyAName(finding)) : found;
  const tier = tierOf(findings, situation.inspection.baseTier);
  const verdict = (reasonCode: keyof typeof DECISIONS, reason: string, rule?: Rule): Verdict => ({
    decision: DECISIONS[reasonCode],
    reasonCode,
    guard: reasonCode === 'deny.risk' || reasonCode === 'defer.risk' ? 'risk' : 'policy',
    reason,
    rule: rule?.ref ?? null,
    tier,
    findings: findings.map(({ id, tier, detail }) => ({ id, tier, detail })),
  });

  const block = surest(restrictions.filter(({ rule, unresolved }) => rule.effect === 'block' && !unresolved));
  if (block) return verdict('deny.default_or_forbid', reasonOf(block), block.rule);

  const review = surest(restrictions);
  const [allow] = allows;
  const isUnlisted = !allow && !(review && isSure(review));
  if (isUnlisted && fallback === 'block')
    return verdict('deny.default_or_forbid', whyUnlisted(matches, gap, situation));
  if (tier === 'black') return verdict('deny.risk', detailsOf(findings.filter((finding) => finding.tier === 'black')));
  if (review) return verdict('defer.policy', reasonOf(review), review.rule);
  if (isUnlisted && fallback === 'review') return verdict('defer.policy', whyUnlisted(matches, gap, situation));

  if (tier === 'red') {
    // Under `default: allow` the rest of the line needs no rule, so a grant can speak for its own part alone.
    const speakers = fallback === 'allow' || allow ? grants : [];
    const red = findings.filter((finding) => !speakers.some((grant) => coversRed(grant, finding, situation)));
    if (red.length > 0) return verdict('defer.risk', detailsOf(red));
  }
  if (allow) return verdict('permit.rule', allow.rule.reason, allow.rule);
  return verdict('permit.default', 'No rule stands against it.');
}

function allowsAmong(grants: readonly Grant[], situation: Situation): { allows: readonly Grant[]; gap?: Fact } {
  if (grants.every(({ covered }) => covered.size === 0)) return { allows: grants };
  const coverage = new Coverage(grants, situation);
  const able = grants.filter((grant) => canAllow(grant, situation));
  const gaps = able.map((grant) => coverage.gapOf(grant));
  return { allows: able.filter((_, index) => !gaps[index]), gap: gaps.find(Boolean) };
}

const isSure = ({ doubt, unresolved }: Restriction) => !doubt && !unresolved;

function surest(restrictions: readonly Restriction[]): Restriction | undefined {
  return restrictions.find(isSure) ?? restrictions[0];
}

/** An allow speaks only for its own part of a call: `risk: red` on `git push *` says nothing of an `rm` beside it. */
function coversRed(grant: Grant, finding: RiskFinding, situation: Situation): boolean {
  const { rule, covered } = grant;
  const earnedBy = { commands: finding.command, paths: finding.path, hosts: finding.host };
  for (const [sort, own] of covered) {
    // A command is no better than the paths and hosts that the rule confines it to.
    const fact = sort === 'commands' || !covered.has('commands') ? earnedBy[sort] : undefined;
    if (!(fact ? [fact] : factsToCover(sort, situation)).every((each) => own.has(each))) return false;
  }
  if (!canAllow(grant, situation)) return false;
  return rule.coversRed || rule.selectors.facts.some((selector) => selector.spellsOut(finding, situation.place));
}
