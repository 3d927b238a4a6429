import type { PathFact } from '../facts.ts';
import type { FindingId } from '../findings.ts';
import { COST } from '../limits.ts';
import type { Scan } from '../scan.ts';
import { HOLE, type Value } from '../value.ts';
import { type Action, changes, type Touch } from './action.ts';
import { fixedFolder, reach } from './glob.ts';
import { judgePath } from './judge.ts';
import { eventualPath, existingPath, kindOnDisk } from './links.ts';
import { baseName, depthOf, isAbsolute, isWithin, parentOf, placeIn, tidy } from './spelling.ts';
import { territoryOf } from './territory.ts';

/** A path that a call touches. The file system is asked where it leads only when somebody needs to know. */
export class TouchedPath implements PathFact {
  readonly path: string | null;
  readonly text: string;
  readonly access: 'read' | 'write';
  readonly recursive: boolean;
  readonly isGlob: boolean;
  readonly #touch: Touch;
  /** Before `..` was folded away: after a link, it leads to the parent of the link's target. */
  readonly #untidy: string;
  #real: string | undefined;

  constructor(untidy: string, word: Value, action: Action, recursive: boolean) {
    const path = tidy(untidy);
    const { isGlob, isSelection } = word;
    this.#touch = { path, action, recursive, isGlob, isSelection, climbs: word.value.includes('..') };
    this.#untidy = untidy;
    this.path = path.includes(HOLE) ? null : path;
    this.text = word.text;
    this.access = changes(action) ? 'write' : 'read';
    this.recursive = recursive;
    this.isGlob = isGlob;
  }

  /** The work of judging it. A file that is yet to be made is looked for in each folder on its way. */
  get cost(): number {
    const untidy = this.#untidy;
    const lookUps = this.access === 'write' || this.isGlob ? depthOf(untidy) : 1;
    return COST.path + lookUps * COST.lookUp + (untidy.length >> 2) + (this.isGlob ? COST.glob : 0);
  }

  /** Whether this makes the folder (true), removes it (false) or does neither. */
  leavesFolder(folder: string): boolean | undefined {
    const { path, action, isGlob } = this.#touch;
    if (action === 'delete') return (isGlob ? reach(path, folder) : isWithin(folder, path)) ? false : undefined;
    return this.access === 'write' && isWithin(path, folder) ? true : undefined;
  }

  get realPath(): string | undefined {
    if (this.path === null) return undefined;
    this.#real ??= this.#follow();
    return this.#real === this.path ? undefined : this.#real;
  }

  #follow(): string {
    const untidy = this.#untidy;
    if (!isAbsolute(untidy)) return this.#touch.path;
    if (this.isGlob || this.path === null) {
      const folder = fixedFolder(untidy);
      return tidy(`${eventualPath(folder)}/${untidy.slice(folder.length)}`);
    }
    // Deleting a link leaves its target alone, unless a slash follows it.
    const isLinkItself = this.#touch.action === 'delete' && !/\/\.{0,2}$/.test(untidy);
    return isLinkItself ? tidy(`${eventualPath(parentOf(untidy))}/${baseName(untidy)}`) : eventualPath(untidy);
  }

  /** What touching it earns, as it is written and where its links lead. */
  judge(scan: Scan): FindingId[] {
    const touch = this.#touch;
    const territory = territoryOf(scan.surroundings);
    const written = judgePath(touch, territory);
    let real: string | undefined;
    if (this.access === 'write' || (this.isGlob && touch.action === 'read')) real = this.#real ??= this.#follow();
    else if (touch.action === 'read') real = this.#real ??= existingPath(this.#untidy);
    real = throughNewLinks(real ?? touch.path, scan, touch.action === 'delete' && !this.#untidy.endsWith('/'));
    const followed = real === touch.path ? undefined : judgePath({ ...touch, path: real }, territory);
    if (followed === undefined || followed === written) return written ? [written] : [];
    return written ? [written, followed] : [followed];
  }
}

/** How far back the call's own making or deleting of a folder is looked for. */
const RECENT_PATHS = 50;

/** Whether `cd` can be relied on to reach a folder, after the call's first `touched` paths. */
export function isSureFolder(scan: Scan, folder: string, from: string, touched: number): boolean {
  // One above the present folder, what a glob matched, or what mktemp made.
  if (isWithin(from, folder) || /\*$|^\/tmp\/tmp\.\x1a$/.test(folder)) return true;
  if (folder.includes(HOLE)) return false;
  const recent = scan.paths.slice(Math.max(touched - RECENT_PATHS, 0), touched);
  scan.budget.spend(recent.length * COST.word + 2 * COST.lookUp);
  for (const path of recent.reverse()) {
    const isLeft = path instanceof TouchedPath ? path.leavesFolder(folder) : undefined;
    if (isLeft !== undefined) return isLeft;
  }
  return kindOnDisk(folder) === 'folder';
}

/** Follows the links that this very call makes, which the file system does not have yet. */
function throughNewLinks(path: string, scan: Scan, keepsLastName: boolean): string {
  if (!scan.links) return path;
  for (let end = path.indexOf('/', 1); ; end = path.indexOf('/', end + 1)) {
    const start = end < 0 ? path : path.slice(0, end);
    scan.budget.spend(start.length);
    const target = end < 0 && keepsLastName ? undefined : scan.links.get(start);
    if (target !== undefined) return tidy(target + path.slice(start.length));
    if (end < 0) return path;
  }
}

export function noteLink(scan: Scan, folder: string, link: string, target: string): void {
  const path = tidy(placeIn(folder, link));
  const leadsTo = throughNewLinks(tidy(placeIn(parentOf(path), target)), scan, false);
  (scan.links ??= new Map()).set(path, leadsTo);
}
