import { loadWindows } from '../parts.ts';
import type { Dialect } from '../shell/scope.ts';
import { mayBeWindowsProgram } from '../windows/signs.ts';
import { ARCHIVES } from './local/archives.ts';
import { BUILTINS } from './local/builtins.ts';
import { FILES } from './local/files.ts';
import { FIND } from './local/find.ts';
import { GIT } from './local/git.ts';
import { GOVERNOR } from './local/governor.ts';
import { INTERPRETERS } from './local/interpreters.ts';
import { PACKAGES } from './local/packages.ts';
import { SEARCH } from './local/search.ts';
import { SYSTEM } from './local/system.ts';
import { TEXT } from './local/text.ts';
import { WRAPPERS } from './local/wrappers.ts';
import { CLOUD } from './remote/cloud.ts';
import { CONTAINERS } from './remote/containers.ts';
import { DATABASES } from './remote/databases.ts';
import { FORGES } from './remote/forges.ts';
import { SECRET_STORES } from './remote/secret-stores.ts';
import { SOCKETS } from './remote/sockets.ts';
import { TRANSFERS } from './remote/transfers.ts';
import { type Program, tableOf } from './table.ts';

const POSIX_FAMILIES = [
  BUILTINS,
  FILES,
  ARCHIVES,
  TEXT,
  SEARCH,
  WRAPPERS,
  FIND,
  INTERPRETERS,
  GIT,
  FORGES,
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
