import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { baseName, parentOf, placeIn, tidy } from './spelling.ts';

/** The kernel's own bounds: past them it refuses the path. */
const MOST_LINKS = 40;
const LONGEST_PATH = 4096;

/** Where symlinks lead, or undefined if nothing is there. Always asks the file system: links change between calls. */
export function existingPath(path: string): string | undefined {
  if (path.length > LONGEST_PATH || !existsSync(path)) return undefined;
  try {
    return tidy(realpathSync.native(path));
  } catch {
    // It went away meanwhile, or is a pipe behind /dev/fd.
    return undefined;
  }
}

export function kindOnDisk(path: string): 'file' | 'folder' | undefined {
  if (path.length > LONGEST_PATH || !existsSync(path)) return undefined;
  return existsSync(`${path}/.`) ? 'folder' : 'file';
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // The tool could not pass through this folder either.
    return undefined;
  }
}

/** Where a path would lead once created: through the folders that exist, and through a link that dangles. */
export function eventualPath(path: string, linksLeft = MOST_LINKS): string {
  if (path.length > LONGEST_PATH) return tidy(path);
  let missing = '';
  let current = path;
  let firstMissing: string | undefined;
  let real;
  while ((real = existingPath(current)) === undefined) {
    const parent = parentOf(current);
    if (parent === current || parent === '.') return tidy(path);
    if (firstMissing !== undefined) missing = `/${baseName(firstMissing)}${missing}`;
    [firstMissing, current] = [current, parent];
  }
  if (firstMissing === undefined) return real;
  // Only a name in a folder that exists can be a link.
  const target = linksLeft > 0 ? linkTarget(firstMissing) : undefined;
  if (target !== undefined) return eventualPath(placeIn(current, target) + missing, linksLeft - 1);
  return tidy(`${real}/${baseName(firstMissing)}${missing}`);
}
