// From the rules that match to one outcome: block, black, review, red, allow.
import type { RiskFinding } from '../../inspect/facts.ts';
import type { ReasonCode, Tier, Verdict } from '../../verdict.ts';
import { Doubt } from '../compile/conditions.ts';
import { describeFact, type Fact } from '../patterns/fact-selector.ts';
import {
  Coverage,
  canAllow,
  factsToCover,
  type Grant,
  grantBy,
  type Restriction,
  restrictionBy,
  runsCommands,
} from './matching.ts';
import type { Rule } from '../compile/rules.ts';
import type { Effect } from '../parse/schema.ts';
import type { Situation } from '../compile/selectors.ts';

export interface Matches {
  grants: Grant[];
  restrictions: Restriction[];
  /** Allows that might have matched, had their conditions been evaluable. */
  doubted: { rule: Rule; doubt: Doubt }[];
}

export function findMatches(rules: readonly Rule[], situation: Situation): Matches {
  const matches: Matches = { grants: [], restrictions: [], doubted: [] };
  for (const rule of rules) {
    if (rule.effect === 'allow') {
      const grant = grantBy(rule, situation);
      if (grant instanceof Doubt) matches.doubted.push({ rule, doubt: grant });
      else if (grant) matches.grants.push(grant);
    } else {
      const restriction = restrictionBy(rule, situation);
      if (restriction) matches.restrictions.push(restriction);
    }
  }
  return matches;
}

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
  const verdict = (reasonCode: ReasonCode, reason: string, rule?: Rule): Verdict => ({
    decision: reasonCode[0] === 'p' ? 'permit' : reasonCode[2] === 'f' ? 'defer' : 'deny',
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

function detailsOf(findings: readonly RiskFinding[]): string {
  const details = [...new Set(findings.map(({ detail }) => (/[.!?]$/.test(detail) ? detail : `${detail}.`)))];
  return details.slice(0, 3).join(' ') + (details.length > 3 ? ` And ${details.length - 3} more.` : '');
}

function reasonOf({ rule, doubt, unresolved }: Restriction): string {
  if (unresolved) {
    return `The rule "${rule.ref.name}" might apply: what ${describeFact(unresolved)} stands for cannot be resolved before it runs.`;
  }
  return doubt
    ? `${rule.reason} The rule's condition could not be evaluated (${doubt.why}), so it applies.`
    : rule.reason;
}

/** A path or host that the tool's own allow does not cover. */
function missedFact({ rules, inspection, place }: Situation): Fact | undefined {
  const allow = rules.find(({ effect, selectors }) => effect === 'allow' && selectors.resource);
  for (const selector of allow?.selectors.facts ?? []) {
    const [fact] = inspection[selector.sort];
    if (fact && !selector.covers(fact, place)) return fact;
  }
  return undefined;
}

function whyUnlisted({ doubted, restrictions }: Matches, gap: Fact | undefined, situation: Situation): string {
  const fact = gap ?? (runsCommands(situation) ? factsToCover('commands', situation)[0] : missedFact(situation));
  const isUnresolved = fact && ('words' in fact ? fact.words.includes(null) : Object.values(fact).includes(null));
  const subject = fact ? describeFact(fact) : `this call to ${situation.call.tool.slice(0, 120)}`;
  const reason = `No rule allows ${subject}${isUnresolved ? ', which cannot be resolved before it runs' : ''}.`;
  const unsure = doubted[0] ?? restrictions.find(({ doubt }) => doubt);
  if (!unsure?.doubt) return reason;
  return `${reason} The condition of the rule "${unsure.rule.ref.name}" could not be evaluated (${unsure.doubt.why}).`;
}
