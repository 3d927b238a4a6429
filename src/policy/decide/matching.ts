// Which rules speak of a call.
import { Doubt } from '../compile/conditions.ts';
import type { Rule } from '../compile/rules.ts';
import type { Selectors, Situation } from '../compile/selectors.ts';
import type { Fact, FactSelector, Match, Sort } from '../patterns/fact-selector.ts';

/** A review or block that matches. */
export interface Restriction {
  rule: Rule;
  /** Its condition could not be evaluated. */
  doubt: Doubt | undefined;
  /** It matches only through this fact, which could not be resolved. */
  unresolved: Fact | undefined;
  /** Its `unless`, if that excuses some facts one by one. */
  excuses: Selectors | undefined;
}

/** An allow whose conditions hold, and that covers at least one fact of each sort that it lists. */
export interface Grant {
  rule: Rule;
  covered: ReadonlyMap<Sort, ReadonlySet<Fact>>;
}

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

const NO_FACTS: Grant['covered'] = new Map();

const selectorOf = (selectors: Selectors | undefined, sort: Sort) =>
  selectors?.facts.find((each) => each.sort === sort);

export const needsCover = (fact: Fact) => !('transparent' in fact && fact.transparent);

export function runsCommands({ kind, inspection }: Situation): boolean {
  return kind === 'shell' || inspection.commands.length > 0;
}

function isInScope({ selectors }: Rule, { kind, inspection }: Situation): boolean {
  if (!selectors.kinds && (kind === 'input' || kind === 'output')) return false;
  for (const { sort } of selectors.facts) if (inspection[sort].length === 0) return false;
  return true;
}

function restrictionBy(rule: Rule, situation: Situation): Restriction | undefined {
  if (!isInScope(rule, situation)) return undefined;
  const { selectors, unless } = rule;
  const holds = selectors.holds(situation);
  if (holds === false) return undefined;
  let doubt = holds instanceof Doubt ? holds : undefined;

  let excuses: Selectors | undefined;
  if (unless?.fitsTool(situation.toolKeys)) {
    const excused = unless.holds(situation);
    if (excused instanceof Doubt) doubt ??= excused;
    else if (excused && coversOtherSorts(unless, selectors, situation)) excuses = unless;
    if (excuses && !unless.facts.some(({ sort }) => selectorOf(selectors, sort))) return undefined;
  }

  let unresolved: Fact | undefined;
  for (const selector of selectors.facts) {
    const reached = firstReached(selector, situation, selectorOf(excuses, selector.sort));
    if (!reached) return undefined;
    if (!reached.isSure) unresolved = reached.fact;
  }
  return { rule, doubt, unresolved, excuses };
}

/** Whether a restriction that matches a call does so through this fact. */
export function reachOf({ rule, excuses }: Restriction, sort: Sort, fact: Fact, { place }: Situation): Match {
  return selectorOf(rule.selectors, sort)?.reaches(fact, place, selectorOf(excuses, sort)) ?? 'no';
}

/** Where the rule does not list a sort itself, its `unless` must cover all of that sort, as an allow would. */
function coversOtherSorts(unless: Selectors, own: Selectors, situation: Situation): boolean {
  if (unless.facts.length > 0 && own.facts.length === 0 && !unless.commands && runsCommands(situation)) return false;
  return unless.facts.every((selector) => {
    if (selectorOf(own, selector.sort)) return true;
    const facts = factsToCover(selector.sort, situation);
    return facts.length > 0 && facts.every((fact) => selector.covers(fact, situation.place));
  });
}

export function factsToCover(sort: Sort, { inspection }: Situation): Fact[] {
  return (inspection[sort] as readonly Fact[]).filter(needsCover);
}

function firstReached(selector: FactSelector, { inspection, place }: Situation, excuse?: FactSelector) {
  let unsure: Fact | undefined;
  for (const fact of inspection[selector.sort]) {
    const match = selector.reaches(fact, place, excuse);
    if (match === 'yes') return { fact, isSure: true };
    if (match === 'maybe') unsure ??= fact;
  }
  return unsure && { fact: unsure, isSure: false };
}

/** Gives the doubt, if that is all that keeps the rule from applying. */
function grantBy(rule: Rule, situation: Situation): Grant | Doubt | undefined {
  if (!isInScope(rule, situation)) return undefined;
  const { selectors, unless } = rule;
  const holds = selectors.holds(situation);
  if (holds === false) return undefined;
  let doubt = holds === true ? undefined : holds;

  // An allow's `unless` takes away, so it matches as a block does: doubt counts against the call.
  let takesAway: FactSelector | undefined;
  const excluded = unless?.fitsTool(situation.toolKeys) && unless.holds(situation);
  if (unless && excluded) {
    const [only, another] = unless.facts;
    if (only && !another && selectorOf(selectors, only.sort)) takesAway = only;
    else if (unless.facts.every((each) => firstReached(each, situation))) {
      if (excluded === true) return undefined;
      doubt ??= excluded;
    }
  }
  const covered = coveredBy(selectors, situation, takesAway);
  return covered && (doubt ?? { rule, covered });
}

/** Undefined if a selector covers nothing. */
function coveredBy(selectors: Selectors, situation: Situation, takesAway?: FactSelector): Grant['covered'] | undefined {
  if (selectors.facts.length === 0) return NO_FACTS;
  const { inspection, place } = situation;
  const covered = new Map<Sort, Set<Fact>>();
  for (const selector of selectors.facts) {
    const facts = new Set<Fact>();
    for (const fact of inspection[selector.sort]) {
      if (!selector.covers(fact, place)) continue;
      if (takesAway?.sort !== selector.sort || takesAway.reaches(fact, place) === 'no') facts.add(fact);
    }
    if (facts.size === 0) return undefined;
    covered.set(selector.sort, facts);
  }
  return covered;
}

/** What allows cover between them. */
export class Coverage {
  readonly #facts = new Set<Fact>();
  readonly #situation: Situation;

  /**
   * A rule lends its cover of one sort only once its other sorts are met. Otherwise `cat *` in src and `rm *` in tmp
   * would add up to `cat tmp/a; rm src/b`.
   */
  constructor(grants: readonly Grant[], situation: Situation) {
    this.#situation = situation;
    for (let known = -1; known !== this.#facts.size; ) {
      known = this.#facts.size;
      for (const grant of grants) {
        for (const [sort, facts] of grant.covered) {
          if (!this.gapOf(grant, sort)) for (const fact of facts) this.#facts.add(fact);
        }
      }
    }
  }

  /** A fact that keeps the grant from allowing the call. */
  gapOf({ covered }: Grant, skipped?: Sort): Fact | undefined {
    for (const [sort, own] of covered) {
      if (sort === skipped) continue;
      for (const fact of this.#situation.inspection[sort]) {
        if (needsCover(fact) && !own.has(fact) && !this.#facts.has(fact)) return fact;
      }
    }
    return undefined;
  }
}

/** Paths or hosts alone never allow a shell command. */
export function canAllow({ covered }: Grant, situation: Situation): boolean {
  return covered.size === 0 || covered.has('commands') || !runsCommands(situation);
}
