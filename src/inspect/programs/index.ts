import type { Dialect } from '../shell/scope.ts';
import { wordsOf } from '../value.ts';
import { ADMINISTRATION } from '../windows/administration.ts';
import { CMDLETS } from '../windows/cmdlets.ts';
import { ARCHIVES } from './archives.ts';
import { BUILTINS } from './builtins.ts';
import { CLOUD } from './cloud.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { type Family, type Reader, readerOf } from './family.ts';
import { FILES } from './files.ts';
import { FIND } from './find.ts';
import { GIT } from './git.ts';
import { GOVERNOR } from './governor.ts';
import { INTERPRETERS } from './interpreters.ts';
import { PACKAGES } from './packages.ts';
import { SECRET_STORES } from './secret-stores.ts';
import { SOCKETS } from './sockets.ts';
import { SYSTEM } from './system.ts';
import { TEXT } from './text.ts';
import { TRANSFERS } from './transfers.ts';
import { noteArguments } from './unknown.ts';
import { WRAPPERS } from './wrappers.ts';

export interface Program {
  readers: Reader[];
  isReadOnly: boolean;
  query?: RegExp;
  isWindows: boolean;
}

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
const WINDOWS_FAMILIES = [CMDLETS, ADMINISTRATION];

function tableOf(families: readonly Family[], isWindows: boolean): Map<string, Program> {
  const table = new Map<string, Program>();
  const entries = (names: string, ...readers: Reader[]) =>
    wordsOf(names).map((name) => {
      if (!table.has(name)) table.set(name, { readers: [...readers], isReadOnly: false, isWindows });
      return table.get(name)!;
    });
  for (const { readOnly = '', readers = {} } of families) {
    for (const program of entries(readOnly)) program.isReadOnly = true;
    for (const [names, reader] of Object.entries(readers))
      for (const program of entries(names)) program.readers.push(reader);
  }
  for (const [names, query] of families.flatMap(({ queries = {} }) => Object.entries(queries))) {
    for (const program of entries(names)) program.query = query;
  }
  for (const rule of families.flatMap(({ rules = [] }) => rules)) {
    const reader = readerOf(rule);
    for (const program of entries(rule[1], noteArguments)) program.readers.push(reader);
  }
  return table;
}

// Built on first use: an agent without a shell never pays for them.
let posix: Map<string, Program> | undefined;
let windows: Map<string, Program> | undefined;

export function programNamed(name: string, dialect: Dialect): Program | undefined {
  posix ??= tableOf(POSIX_FAMILIES, false);
  const usual = posix.get(name);
  if (usual && dialect === 'posix') return usual;
  windows ??= tableOf(WINDOWS_FAMILIES, true);
  // python3.12, mkfs.ext4, nc.openbsd
  return (
    windows.get(name) ?? usual ?? posix.get(/^(?:mkfs|nc|newfs)(?=[._])|^[a-z]+(?=[\d.-]+$)/.exec(name)?.[0] ?? '')
  );
}
