import { HOLE } from '../value.ts';

/** No file system has longer names, and it bounds the matcher's backtracking. */
const LONGEST_NAME = 255;

/** Whether a name such as `*` or `.[!.]*` singles nothing out. */
export function isCatchAll(name: string): boolean {
  return name.includes('*') && /^[*?.]*$/.test(name.replace(/\[[^\]]{1,40}\]/g, '?'));
}

/** The folder that holds all that a glob, or a partly unknown path, can match. */
export function fixedFolder(path: string): string {
  const first = path.search(/[*?[\x1a]/);
  return first < 0 ? path : path.slice(0, Math.max(path.lastIndexOf('/', first), path[0] === '/' ? 1 : 0));
}

/** `a/*` and `a/**` leave nothing of `a`: this gives `a`, and any other path as it is. */
export function sweptFolder(glob: string): string {
  let end = glob.length;
  for (let slash; end > 0 && (slash = glob.lastIndexOf('/', end - 1)) >= 0; end = slash) {
    if (!isCatchAll(glob.slice(slash + 1, end))) break;
  }
  return glob.slice(0, end) || '/';
}

/** What a glob can match of a path: the path, something inside it, a folder above it, or nothing. */
export type Reach = 'itself' | 'inside' | 'above' | undefined;

export function reach(glob: string, path: string): Reach {
  return reachOf(glob)(path);
}

/** Prepares a glob for many paths. A bracket is taken to match any one character, which errs towards a match. */
export function reachOf(glob: string): (path: string) => Reach {
  const patterns = glob
    .split('/', 200)
    .map((pattern) => (pattern === '**' ? pattern : pattern.replace(/\*{2,}/g, '*').replace(/\[[^\]]{1,40}\]/g, '?')));
  return (path) => {
    const names = path.split('/');
    for (const [index, pattern] of patterns.entries()) {
      const name = names[index];
      if (name === undefined) return 'inside';
      if (pattern === '**') return nameMatches(patterns.at(-1)!, names.at(-1)!) ? 'itself' : undefined;
      if (pattern !== name && !nameMatches(pattern, name)) return undefined;
    }
    return patterns.length === names.length ? 'itself' : 'above';
  };
}

function nameMatches(pattern: string, name: string): boolean {
  // As in the shell, a leading wildcard does not match a hidden file.
  if (name[0] === '.' && (pattern[0] === '*' || pattern[0] === '?')) return false;
  if (pattern.length > 2 * LONGEST_NAME) return false;
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let position = 0; position < name.length; ) {
    if (pattern[at] === '*' || pattern[at] === HOLE) {
      star = at++;
      resume = position;
    } else if (pattern[at] === '?' || pattern[at] === name[position]) {
      at++;
      position++;
    } else if (star < 0) {
      return false;
    } else {
      at = star + 1;
      position = ++resume;
    }
  }
  while (pattern[at] === '*') at++;
  return at === pattern.length;
}
