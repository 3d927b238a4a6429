// What a folder or a shell glob stands for is on the disk, not in the call.
import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { glob, isGlob, type Test } from './glob.ts';
import { segmentsOf } from './path-pattern.ts';

const MAX_ENTRIES_A_CALL = 200_000;

// Evaluation is synchronous, so one allowance serves whichever call is being decided.
let allowance = MAX_ENTRIES_A_CALL;

export function renewDiskAllowance(): void {
  allowance = MAX_ENTRIES_A_CALL;
}

/** Empty for a file, and for what the agent could not list either. Undefined once the call has listed too much. */
export function entriesOf(folder: string): Dirent[] | undefined {
  if (--allowance < 0) return undefined;
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    allowance -= entries.length;
    return entries;
  } catch {
    return [];
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** The path, and where it really is if that differs. */
export function withRealPath(path: string): string[] {
  try {
    return [...new Set([path, realpathSync.native(path)])];
  } catch {
    return [path];
  }
}

/** One segment of a shell glob: unlike a policy's, its wildcards skip dot files. */
export function shellGlob(segment: string): Test {
  try {
    const test = glob(segment);
    return (name) => (name[0] !== '.' || segment[0] === '.') && test(name);
  } catch {
    // A shell takes a malformed range, such as [z-a], as it is written.
    return (name) => name === segment;
  }
}

/** The paths that a shell glob stands for now, or undefined if there are too many to check. */
export function expandGlob(pattern: string): string[] | undefined {
  const { root } = parse(pattern);
  let paths = [root];
  for (const segment of segmentsOf(pattern.slice(root.length))) {
    const test = isGlob(segment) ? shellGlob(segment) : undefined;
    const next: string[] = [];
    for (const folder of paths) {
      const names = test ? entriesOf(folder)?.map(({ name }) => name) : [segment];
      if (!names) return undefined;
      for (const name of names) if (!test || test(name)) next.push(join(folder, name));
    }
    paths = next;
  }
  return paths.flatMap(withRealPath);
}
