import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from './errors.ts';

/** A private, writable folder in governor's home, made if it is missing. Without a name, the home itself. */
export function homeFolder(home: string, ...names: string[]): string {
  const folder = join(home, ...names);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw new UserError(`Cannot write to ${folder} (${messageOf(cause)}). Set GOVERNOR_HOME to a writable folder.`, {
      cause,
    });
  }
  return folder;
}
