import { loadWindows } from '../parts.ts';
import type { Dialect } from '../shell/scope.ts';
import { mayBeWindowsProgram } from '../windows/signs.ts';
import { ARCHIVES } from './archives.ts';
import { BUILTINS } from './builtins.ts';
import { CLOUD } from './cloud.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { FILES } from './files.ts';
import { FIND } from './find.ts';
import { GIT } from './git.ts';
import { GOVERNOR } from './governor.ts';
import { INTERPRETERS } from './interpreters.ts';
import { PACKAGES } from './packages.ts';
import { SECRET_STORES } from './secret-stores.ts';
import { SOCKETS } from './sockets.ts';
import { SYSTEM } from './system.ts';
import { type Program, tableOf } from './table.ts';
import { TEXT } from './text.ts';
import { TRANSFERS } from './transfers.ts';
import { WRAPPERS } from './wrappers.ts';

const POSIX_FAMILIES = [
  BUILTINS,
  FILES,
  ARCHIVES,
  TEXT,
  WRAPPERS,
  FIND,
  INTERPRETERS,
  GIT,
  TRANSFERS,
  SOCKETS,
  SYSTEM,
  SECRET_STORES,
  CONTAINERS,
  CLOUD,
  DATABASES,
  PACKAGES,
  GOVERNOR,
];

const POSIX_PROGRAMS = tableOf(POSIX_FAMILIES, false);
/** The name without its variant or version: `mkfs.ext4`, `nc.openbsd`, `python3.12`. */
const STEM = /^(?:mkfs|nc|newfs)(?=[._])|^[a-z]+(?=[\d.-]+$)/;

export function programNamed(name: string, dialect: Dialect): Program | undefined {
  const usual = POSIX_PROGRAMS.get(name);
  const triesWindows = dialect !== 'posix' || (!usual && mayBeWindowsProgram(name));
  const windows = triesWindows ? loadWindows().WINDOWS_PROGRAMS.get(name) : undefined;
  return windows ?? usual ?? POSIX_PROGRAMS.get(STEM.exec(name)?.[0] ?? '');
}
