import { tmpdir } from 'node:os';
import type { Surroundings } from '../facts.ts';
import { eventualPath } from './links.ts';
import { isBelow, isWithin, tidy } from './spelling.ts';

const ANY_HOME = /^(?:\/root|\/var\/root|(?:\/home|\/users|c:\/users)\/[^/*?[]+)(?=\/|$)/;
/** Other ways to the same files: through a process's root, macOS's /private, and Windows drives under WSL or Cygwin. */
const SAME_ROOT = /^(?:\/proc\/(?:self|thread-self|\d{2,}|[2-9\x1a])\/root)+(?=\/|$)|^\/private(?=\/(?:etc|var|tmp)\b)/;
const ANY_DRIVE = /^(?:[a-z]:|\/(?:mnt|cygdrive)\/[a-z](?=\/|$)|\/c(?=\/|$))/;

/** A path as it is written, and where its links lead. */
function spellings(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => [tidy(path), eventualPath(tidy(path))]))];
}

function lowerCase(paths: readonly string[]): string[] {
  return paths.map((path) => path.toLowerCase());
}

/** The surroundings in the forms that paths are compared with. Guarded ones are case-blind, as some file systems are. */
export class Territory {
  readonly start: string;
  readonly userHome: string;
  readonly workspaces: readonly string[];
  readonly homes: readonly string[];
  readonly governorHomes: readonly string[];
  readonly governorFiles: readonly string[];
  readonly #temporary = spellings(['/tmp', '/var/tmp', '/dev/shm', tmpdir()]);

  constructor({ workspace, userHome, governorHome, governorFiles }: Surroundings) {
    this.start = tidy(workspace[0] ?? process.cwd());
    this.userHome = tidy(userHome);
    this.workspaces = spellings(workspace);
    this.homes = lowerCase(spellings([userHome])).filter((home) => home !== '/');
    this.governorHomes = lowerCase(spellings([governorHome]));
    this.governorFiles = lowerCase(spellings(governorFiles));
  }

  /** The workspace that a path lies below. The root of the file system does not count as one. */
  workspaceOf(path: string): string | undefined {
    return this.workspaces.find((folder) => folder !== '/' && isBelow(path, folder));
  }

  holdsWorkspace(path: string): boolean {
    return this.workspaces.some((folder) => isWithin(folder, path));
  }

  /** Below a temporary folder, but not beside a workspace or a home that lives there. */
  isScratch(path: string): boolean {
    if (/\/(?:AppData\/Local|Windows)\/Temp\/./i.test(path)) return true;
    const root = this.#temporary.find((folder) => isBelow(path, folder));
    if (root === undefined) return false;
    const end = path.indexOf('/', root.length + 1);
    const top = end < 0 ? path : path.slice(0, end);
    return !this.holdsWorkspace(top) && !isWithin(this.userHome, top);
  }

  /** A lower-case path in the form that the table of places uses. */
  keyOf(lower: string): string {
    const home = this.homes.find((folder) => isWithin(lower, folder));
    if (home !== undefined) return `~${lower.slice(home.length)}`;
    return lower.replace(SAME_ROOT, '').replace(ANY_DRIVE, 'c:').replace(ANY_HOME, '~') || '/';
  }
}

const territories = new WeakMap<Surroundings, Territory>();

export function territoryOf(surroundings: Surroundings): Territory {
  let territory = territories.get(surroundings);
  if (!territory) territories.set(surroundings, (territory = new Territory(surroundings)));
  return territory;
}
