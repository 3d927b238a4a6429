import type { CommandFact, HostFact, PathFact, RiskFinding, Surroundings } from '../../inspect/facts.ts';

export const SORTS = ['commands', 'paths', 'hosts'] as const;

export type Sort = (typeof SORTS)[number];

export type Fact = CommandFact | PathFact | HostFact;

export type Match = 'yes' | 'no' | 'maybe';

/** A rule's `commands`, `paths` or `hosts`. Granting and restricting ask different questions, so that doubt never loosens. */
export interface FactSelector<F extends Fact = Fact> {
  readonly sort: Sort;
  /** To grant: all that the fact could stand for is within the patterns. */
  covers(fact: F, place: Surroundings): boolean;
  /** To restrict: some of it is, apart from what `excuse` covers. */
  reaches(fact: F, place: Surroundings, excuse?: FactSelector<F>): Match;
  /** The patterns name the very thing that makes the finding red. */
  spellsOut(finding: RiskFinding, place: Surroundings): boolean;
}

/** The strongest answer for any item. */
export function anyOf<T>(items: Iterable<T>, test: (item: T) => Match): Match {
  let best: Match = 'no';
  for (const item of items) {
    const match = test(item);
    if (match === 'yes') return match;
    if (match === 'maybe') best = match;
  }
  return best;
}
