import type { CommandFact, HostFact, PathFact, RiskFinding, Surroundings } from '../../inspect/facts.ts';
import { wordsThatName } from './command-names.ts';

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

/** `git status …`, so that a refusal does not seem to be of all of `git`. */
function nameOf({ words }: CommandFact): string {
  const [program, ...rest] = words.slice(0, wordsThatName(words.slice(0, 4)));
  const end = rest.findIndex((word) => !/^[a-z][a-z-]{0,15}$/.test(word ?? ''));
  const named = [program, ...(end < 0 ? rest : rest.slice(0, end))];
  return named.join(' ') + (named.length < words.length ? ' …' : '');
}

/** Names a fact in a reason. A command's arguments are left out, since they can hold secrets. */
export function describeFact(fact: Fact): string {
  const shorten = (text: string) => (text.length > 120 ? `${text.slice(0, 119)}…` : text);
  if ('words' in fact) return fact.words[0] ? `the command "${shorten(nameOf(fact))}"` : 'a command';
  if ('host' in fact) return fact.host === null ? 'a host' : `the host ${shorten(fact.host)}`;
  return `${fact.access === 'read' ? 'reading' : 'writing'} ${shorten(fact.path ?? 'a path')}`;
}
