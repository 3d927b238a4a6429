import { posix } from 'node:path';
import { HOLE } from '../value.ts';

const UNTIDY = /\/\.{0,2}(?:\/|$)/;
const DRIVE = /^[A-Za-z]:(?:[\\/]|$)/;

function hasDrive(path: string): boolean {
  return path[1] === ':' && DRIVE.test(path);
}

export function isAbsolute(path: string): boolean {
  return path[0] === '/' || hasDrive(path);
}

/** Without `.`, `..`, doubled or trailing slashes. Windows paths get forward slashes: `C:/Users`, and `C:` for a drive. */
export function tidy(path: string): string {
  if (hasDrive(path)) {
    const rest = tidy(`/${path.slice(2).replaceAll('\\', '/')}`);
    return `${path[0]!.toUpperCase()}:${rest === '/' ? '' : rest}`;
  }
  if (!UNTIDY.test(path)) return path;
  // Nobody can say where `..` leads from an unknown folder.
  const hole = path.indexOf(HOLE);
  if (hole >= 0 && (!isAbsolute(path) || path.includes('/..', hole))) {
    return path.includes('/..', hole) ? `${HOLE}/${baseName(path)}` : path;
  }
  const kept: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') kept.pop();
    else if (part !== '' && part !== '.') kept.push(part);
  }
  return `/${kept.join('/')}`;
}

/** A value that begins with something unknown may be absolute, so it is not placed in the folder. */
export function placeIn(folder: string, path: string): string {
  return isAbsolute(path) || path[0] === HOLE ? path : `${folder}/${path}`;
}

/** A `file:` URL's path. Escapes outside ASCII stay, since a broken one must not throw. */
export function unescapePath(path: string): string {
  return path.replace(/%[0-7][\da-f]/gi, decodeURIComponent);
}

export function isBelow(path: string, folder: string): boolean {
  if (folder === '/') return path.length > 1 && path[0] === '/';
  return path[folder.length] === '/' && path.startsWith(folder);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || isBelow(path, folder);
}

/** How many slashes it has. */
export function depthOf(path: string): number {
  let depth = 0;
  for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) depth++;
  return depth;
}

export function baseName(path: string): string {
  return posix.basename(path);
}

export function parentOf(path: string): string {
  return posix.dirname(path);
}
