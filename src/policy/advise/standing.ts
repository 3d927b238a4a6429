// What the current policy already says of a call, so that learning never undoes it.
import { kindOf } from '../../call.ts';
import type { Rule } from '../compile/rules.ts';
import type { Situation } from '../compile/selectors.ts';
import type { Examination } from '../decide/assess.ts';
import { decide } from '../decide/decide.ts';
import { runsCommands } from '../decide/matching.ts';
import type { RuleDocument } from '../parse/schema.ts';
import type { Policy } from '../policy.ts';

/**
 * - `blocked`: a block matches it.
 * - `settled`: a rule that is kept allows it, or reviews it where learning would add a review.
 * - `open`: a bare allow or the default permits it, so what is learnt can only be narrower.
 * - `held`: a rule that is kept decides on its tool, so what is learnt could loosen that rule.
 * - `new`: only the default stops it.
 */
export type Standing = 'blocked' | 'settled' | 'open' | 'held' | 'new';

const NAMING_KEYS = new Set(['effect', 'name', 'reason', 'resource', 'server', 'kind', 'line']);

/** Learning replaces only the allows that do no more than name tools. */
export function isKept(rule: RuleDocument): boolean {
  return rule.effect !== 'allow' || Object.keys(rule).some((key) => !NAMING_KEYS.has(key));
}

export class Standings {
  readonly #kept: ReadonlySet<Rule>;
  readonly #allowsByDefault: boolean;

  constructor({ rules, source, defaultEffect }: Policy) {
    const keeps = source.document.rules.map(isKept);
    this.#kept = new Set(rules.all.filter((_, index) => keeps[index]));
    this.#allowsByDefault = defaultEffect === 'allow';
  }

  of({ matches, findings, situation }: Examination): Standing {
    // A condition on `context` is in doubt here only because the audit does not hold it.
    const sure = matches.restrictions.filter(({ rule, doubt, unresolved }) => !rule.observe && !doubt && !unresolved);
    if (sure.some(({ rule }) => rule.effect === 'block')) return 'blocked';
    const grants = matches.grants.filter(({ rule }) => this.#kept.has(rule) && !rule.observe);
    const byKeptAllows = decide({ grants, restrictions: [], doubted: [] }, findings, 'block', situation);
    if (byKeptAllows.decision !== 'deny' || (sure.length > 0 && situation.tier === 'red')) return 'settled';
    if (this.#allowsByDefault || matches.grants.some(({ rule }) => !this.#kept.has(rule))) return 'open';
    const isReviewed = matches.restrictions.some(({ rule }) => rule.effect === 'review' && !rule.observe);
    return isReviewed || situation.rules.some((rule) => confines(rule, situation)) ? 'held' : 'new';
  }
}

/** An allow that is meant for this call's tool, whether or not the call is within it. */
function confines({ effect, selectors }: Rule, situation: Situation): boolean {
  const { call, inspection } = situation;
  if (effect !== 'allow' || (selectors.kinds && !selectors.kinds.includes(kindOf(call)))) return false;
  if (selectors.resource) return true;
  if (selectors.server) return selectors.fitsServer(call);
  if (selectors.kinds) return true;
  if (selectors.commands) return runsCommands(situation);
  return selectors.facts.every(({ sort }) => inspection[sort].length > 0 && !runsCommands(situation));
}
