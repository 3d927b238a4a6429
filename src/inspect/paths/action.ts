/**
 * What is done to a path. `list` sees only names and sizes, `use` hands it to a program that is not known to show or
 * change it, and `alter` changes it but not its content: a mode, a time, a new folder.
 */
export type Action = 'list' | 'use' | 'read' | 'alter' | 'write' | 'delete';

export interface Touch {
  /** Tidy and absolute, unless it begins with a HOLE. */
  path: string;
  action: Action;
  recursive: boolean;
  isGlob: boolean;
  isSelection: boolean;
  /** It was written with `..`, so it is no deliberate scratch path. */
  climbs: boolean;
}

export function changes(action: Action): boolean {
  return action === 'write' || action === 'delete' || action === 'alter';
}
