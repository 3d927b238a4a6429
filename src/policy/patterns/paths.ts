import { isAbsolute, join, resolve, sep } from 'node:path';
import type { PathFact, RiskFinding, Surroundings } from '../../inspect/facts.ts';
import { entriesOf, expandGlob, isFolder, shellGlob, withRealPath } from './disk.ts';
import { anyOf, type FactSelector, type Match } from './fact-selector.ts';
import { expandBraces, isGlob } from './glob.ts';
import { PathPattern, type States, segmentsOf } from './path-pattern.ts';

/** The patterns as they stand in one workspace. */
interface Placed {
  roots: string[];
  granting: PathPattern[];
  restricting: PathPattern[];
  /** Outside the workspace, a restriction that starts with `**` still holds. */
  restrictingOutside: PathPattern[];
}

const DISK_IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The names along a path. Undefined if it stands for other paths too. */
export function pathKeys({ path, realPath = '', recursive, isGlob }: PathFact): string[] | undefined {
  return path === null || recursive || isGlob ? undefined : segmentsOf(`${path}/${realPath}`.toLowerCase());
}

export class PathSelector implements FactSelector<PathFact> {
  readonly sort = 'paths';
  readonly #sources: string[];
  readonly #access: PathFact['access'] | undefined;
  readonly #placed = new WeakMap<Surroundings, Placed>();

  constructor(sources: readonly string[], access?: PathFact['access']) {
    this.#sources = sources.flatMap(expandBraces).map((source) => source.replace(/\/$/, '/**'));
    this.#access = access;
  }

  /** A path that it matches has one of these among its `pathKeys`. Undefined if that cannot be said. */
  keysIn(place: Surroundings): string[] | undefined {
    const { granting, restrictingOutside } = this.#in(place);
    const keys = [...new Set([...granting, ...restrictingOutside].map(({ key }) => key))];
    return keys.every((key) => key !== undefined) ? keys : undefined;
  }

  covers(fact: PathFact, place: Surroundings): boolean {
    return this.#concerns(fact) && coveredBy(this.#in(place).granting, fact);
  }

  spellsOut({ path }: RiskFinding, place: Surroundings): boolean {
    if (!path?.path || !this.#concerns(path)) return false;
    // Naming a folder does not name the credentials in it: the pattern must stop at the path itself.
    const parent = segmentsOf(path.path).slice(0, -1);
    const exact = this.#in(place).granting.filter((each) => each.isLiteral && !each.accepts(each.follow(parent)));
    return coveredBy(exact, path);
  }

  reaches(fact: PathFact, place: Surroundings, excuse?: FactSelector<PathFact>): Match {
    if (!this.#concerns(fact)) return 'no';
    if (fact.path === null) return 'maybe';
    const { roots, restricting, restrictingOutside } = this.#in(place);
    const patternsFor = (path: string) =>
      roots.some((root) => isInside(path, root)) ? restricting : restrictingOutside;
    const isExcused = (path: string, recursive: boolean) =>
      excuse?.covers({ text: fact.text, access: fact.access, isGlob: false, path, recursive }, place) ?? false;

    const paths = pathsOf(fact);
    const match = anyOf(paths ?? [fact.path], (path) => {
      const names = segmentsOf(path);
      const trails = patternsFor(path)
        .map((pattern) => ({ pattern, states: pattern.follow(names) }))
        .filter(isAlive);
      if (trails.length === 0 || isExcused(path, fact.recursive)) return 'no';
      if (trails.some(isMatch)) return 'yes';
      if (!fact.recursive) return 'no';
      // A write can bring the protected path into being, and a folder that is not here cannot be searched.
      const leadsThrough = trails.some(({ pattern, states }) => pattern.leadsThrough(states));
      return leadsThrough && (fact.access === 'write' || !isFolder(path)) ? 'yes' : search(path, trails, isExcused);
    });
    if (match !== 'no' || !fact.isGlob || excuse?.covers(fact, place)) return match;
    const { path } = fact;
    return !paths || patternsFor(path).some((pattern) => aimsAt(path, pattern)) ? 'maybe' : 'no';
  }

  #concerns(fact: PathFact): boolean {
    return this.#access === undefined || this.#access === fact.access;
  }

  #in(place: Surroundings): Placed {
    let placed = this.#placed.get(place);
    if (!placed) this.#placed.set(place, (placed = placeIn(place, this.#sources)));
    return placed;
  }
}

export function expandHome(path: string, userHome: string): string {
  return path.replace(/^(?:~|\$HOME)(?=\/|$)/, () => userHome);
}

function placeIn(place: Surroundings, sources: readonly string[]): Placed {
  const roots = place.workspace.flatMap(withRealPath);
  const placed: Placed = { roots, granting: [], restricting: [], restrictingOutside: [] };
  const anywhere: PathPattern[] = [];
  for (const source of sources) {
    const segments = source.split('/');
    const fixedCount = segments.some(isGlob) ? segments.findIndex(isGlob) : segments.length;
    const fixed = expandHome([...segments.slice(0, fixedCount), ''].join('/'), place.userHome);
    const globs = segments.slice(fixedCount).filter(Boolean);
    // The agent can plant a link in the workspace, so a relative grant does not follow one.
    const bases = isAbsolute(fixed) ? withRealPath(resolve(fixed)) : roots.map((root) => resolve(root, fixed));
    for (const base of bases) placed.granting.push(new PathPattern(base, globs, false));
    for (const base of new Set(bases.flatMap(withRealPath))) {
      placed.restricting.push(new PathPattern(base, globs, DISK_IGNORES_CASE));
    }
    if (segments[0] === '**') anywhere.push(new PathPattern('', globs, DISK_IGNORES_CASE));
  }
  placed.restrictingOutside = [...placed.restricting, ...anywhere];
  return placed;
}

/** Every path that the fact stands for, or undefined if they cannot be listed. */
function pathsOf({ path, realPath, isGlob }: PathFact): string[] | undefined {
  if (path === null) return undefined;
  const written = realPath === undefined ? [path] : [path, realPath];
  return isGlob ? expandGlob(path)?.concat(written) : written;
}

function coveredBy(patterns: readonly PathPattern[], fact: PathFact): boolean {
  const isCovered = (path: string) => {
    const names = segmentsOf(path);
    return patterns.some((pattern) => {
      const states = pattern.follow(names);
      return pattern.accepts(states) && (!fact.recursive || pattern.acceptsAllBelow(states) || !isFolder(path));
    });
  };
  return pathsOf(fact)?.every(isCovered) ?? false;
}

/** How far a path has got in one pattern. */
interface Trail {
  pattern: PathPattern;
  states: States;
}

const isMatch = ({ pattern, states }: Trail) => pattern.accepts(states);
const isAlive = ({ states }: Trail) => states.length > 0;

/** Looks in a folder for a match, nearest first, entering only the folders where one could be. */
function search(root: string, rootTrails: Trail[], isExcused: (path: string, recursive: boolean) => boolean): Match {
  const queue = [{ folder: root, trails: rootTrails }];
  for (const { folder, trails } of queue) {
    const entries = entriesOf(folder);
    if (!entries) return 'maybe';
    for (const entry of entries) {
      const next = trails.map(({ pattern, states }) => ({ pattern, states: pattern.step(states, entry.name) }));
      if (next.some(isMatch)) {
        if (!isExcused(join(folder, entry.name), entry.isDirectory())) return 'yes';
      } else if (entry.isDirectory() && next.some(isAlive)) {
        queue.push({ folder: join(folder, entry.name), trails: next.filter(isAlive) });
      }
    }
  }
  return 'no';
}

/** `.e*` aims at `.env` even where the file cannot be seen, as in a remote sandbox. A bare `*` aims at nothing. */
function aimsAt(shellPattern: string, pattern: PathPattern): boolean {
  let states = pattern.start;
  for (const name of segmentsOf(shellPattern)) {
    states = pattern.step(states, name, isGlob(name) && name[0] !== '*' ? shellGlob(name) : undefined);
  }
  return pattern.accepts(states);
}
