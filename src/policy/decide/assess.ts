import { type Call, kindOf } from '../../call.ts';
import type { Inspection, RiskFinding } from '../../inspect/facts.ts';
import { inspect } from '../../inspect/index.ts';
import { faultDenial, type RuleRef, type Verdict } from '../../verdict.ts';
import type { Limit, Rule } from '../compile/rules.ts';
import { isText, type Situation, variablesOf } from '../compile/selectors.ts';
import { renewDiskAllowance } from '../patterns/disk.ts';
import type { Policy } from '../policy.ts';
import type { Assessment, Quorum, Spend } from './assessment.ts';
import { decide, isOnlyAName, namesExactly, tierOf } from './decide.ts';
import { findMatches, type Matches } from './matching.ts';

export interface AssessOptions {
  /** The marks on the call's conversation. */
  marks?: ReadonlySet<string>;
  /** Takes the place of the policy's `principal` expression, for a call whose context is gone. Null for none. */
  principal?: string | null;
}

/** What a verdict is made from. */
export interface Examination {
  situation: Situation;
  /** Those that no exception lifts. */
  findings: readonly RiskFinding[];
  matches: Matches;
}

const NOTHING: Inspection = { commands: [], paths: [], hosts: [], findings: [], baseTier: 'green' };

/** All that the policy says of a call. Never throws: a fault is a denial. */
export function assess(policy: Policy, call: Call, options?: AssessOptions): Assessment {
  try {
    const { situation, matches, findings } = examine(policy, call, options);
    const verdict = verdictOn(matches, findings, policy, situation);
    const { inspection, principal } = situation;
    const assessment = { verdict, inspection, principal, restrictedBy: [], spends: [], marks: [], quorums: [] };
    for (const { rule } of matches.grants) addDuties(assessment, rule, situation);
    for (const { rule } of matches.restrictions) addDuties(assessment, rule, situation);
    // Otherwise an amount sent as text would escape the tool's limit wherever another rule, or the default, allows it.
    for (const { rule } of matches.doubted) if (rule.selectors.resource) addDuties(assessment, rule, situation);
    return assessment;
  } catch (error) {
    const verdict = faultDenial(error);
    return { verdict, inspection: NOTHING, principal: undefined, restrictedBy: [], spends: [], marks: [], quorums: [] };
  }
}

/** The verdict alone. Synchronous; records nothing, and knows nothing of limits, marks or approvals. */
export function evaluate(policy: Policy, call: Call): Verdict {
  return assess(policy, call).verdict;
}

export function examine(policy: Policy, call: Call, options?: AssessOptions): Examination {
  renewDiskAllowance();
  const rules = policy.rules.for(call);
  const place = policy.placeOf(call);
  const inspection = isText(call) ? NOTHING : inspect(call, place, policy.rolesOf(rules.toolKeys));
  const situation: Situation = {
    call,
    kind: kindOf(call),
    toolKeys: rules.toolKeys,
    rules: rules.all,
    inspection,
    place,
    marks: options?.marks,
    tier: inspection.baseTier,
    principal: options?.principal ?? undefined,
    variables: undefined,
  };
  const findings =
    inspection.findings.length === 0 || policy.exceptions.length === 0
      ? inspection.findings
      : inspection.findings.filter((finding) => !policy.exceptions.some((each) => each.lifts(finding, situation)));
  if (findings.length > 0) situation.tier = tierForConditions(findings, situation);
  if (options?.principal === undefined) identify(policy, situation);
  return { situation, findings, matches: findMatches(rules.about(situation), situation) };
}

function identify(policy: Policy, situation: Situation): void {
  if (!policy.principal) return;
  const variables = variablesOf(situation);
  variables.principal = situation.principal = labelOf(policy.principal(variables));
}

/** `when` needs a tier before any rule has matched, so here it is enough that an allow names the tool. */
function tierForConditions(findings: readonly RiskFinding[], situation: Situation) {
  const isNamed =
    findings.every(isOnlyAName) &&
    situation.rules.some(
      (rule) =>
        rule.effect === 'allow' &&
        !rule.observe &&
        namesExactly(rule, situation) &&
        rule.selectors.fitsOrigin(situation.call),
    );
  return tierOf(isNamed ? [] : findings, situation.inspection.baseTier);
}

const observes = ({ rule }: { rule: Rule }) => rule.observe;

function verdictOn(matches: Matches, findings: readonly RiskFinding[], policy: Policy, situation: Situation): Verdict {
  const fallback = isText(situation.call) ? 'allow' : policy.defaultEffect;
  const enforced = decide(matches, findings, fallback, situation);
  if (!matches.grants.some(observes) && !matches.restrictions.some(observes)) return enforced;

  const grants = matches.grants.filter((grant) => !observes(grant));
  const restrictions = matches.restrictions.filter((restriction) => !observes(restriction));
  const actual = decide({ ...matches, grants, restrictions }, findings, fallback, situation);
  if (actual.decision === enforced.decision) return actual;
  const { decision, reasonCode, reason, rule } = enforced;
  const observed = { decision, reasonCode, reason, rule };
  return { ...actual, reasonCode: actual.decision === 'permit' ? 'permit.observed' : actual.reasonCode, observed };
}

interface Duties {
  restrictedBy: RuleRef[];
  spends: Spend[];
  marks: string[];
  quorums: Quorum[];
}

/** An allow that covers only part of a call still counts and marks it, or chaining a command would escape both. */
function addDuties(duties: Duties, rule: Rule, situation: Situation) {
  if (rule.limit) duties.spends.push(spendOf(rule, rule.limit, situation));
  if (rule.observe) return;
  if (rule.effect !== 'allow') duties.restrictedBy.push(rule.ref);
  for (const mark of rule.marks) if (!duties.marks.includes(mark)) duties.marks.push(mark);
  if (rule.quorum) duties.quorums.push(rule.quorum);
}

function spendOf(rule: Rule, { key, sum, by, max, windowMs, observe }: Limit, situation: Situation): Spend {
  const value = sum ? sum(variablesOf(situation)) : 1;
  const group = by ? labelOf(by(variablesOf(situation))) : '';
  const isUngrouped = group === undefined;
  const isUsable = !isUngrouped && (typeof value === 'bigint' || Number.isFinite(value));
  const amount = isUsable ? Number(value) : Number.NaN;
  return { rule: rule.ref, key: group ? `${key}:${group}` : key, amount, isUngrouped, max, windowMs, observe };
}

function labelOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean'
    ? String(value)
    : undefined;
}

/** Whether an allow that applies to the call lists this host. */
export function allowsHost(policy: Policy, call: Call, host: string): boolean {
  const { situation } = examine(policy, call);
  const fact = { host, text: host };
  const asked = { ...situation, inspection: { ...situation.inspection, hosts: [fact] } };
  const { grants } = findMatches(situation.rules, asked);
  return grants.some((grant) => !observes(grant) && grant.covered.get('hosts')?.has(fact));
}
