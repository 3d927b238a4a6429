import { loadWindows } from '../parts.ts';
import type { Scan } from '../scan.ts';
import { derive, EMPTY, Flow, HOLE, isBlank, isKnown, UNKNOWN, type Value } from '../value.ts';
import { isWindowsOnly } from '../windows/signs.ts';
import { Invocation } from './invocation.ts';
import { readPosix } from './posix.ts';
import type { Dialect, Scope } from './scope.ts';

export { runCommand } from './command.ts';

/** Reads a script in a shell's language, and gives what it prints. */
export function readScript(dialect: Dialect, source: Value, scope: Scope, input: Value): Value {
  const { scan } = scope;
  scan.budget.spend(source.value.length);
  if (!isKnown(source) || source.flow !== 0) {
    // What is pasted into a script can add any command to it, so no list of commands covers it.
    const pasted = new Invocation([UNKNOWN], scope, EMPTY, source.text);
    if (!isKnown(source)) scan.commands.push(pasted.fact);
    scan.baseTier = 'yellow';
    if (isBlank(source)) {
      if (!pasted.refusesCode(source) && source.value.includes(HOLE)) pasted.flag('program.unknown');
      return UNKNOWN;
    }
    if (source.flow & Flow.decoded && isKnown(source)) pasted.refusesCode(source);
  }
  const outer = [scope.dialect, scope.holeFlow] as const;
  [scope.dialect, scope.holeFlow] = [dialect, source.flow];
  scan.budget.enter();
  const outerTraps = scan.traps;
  scan.traps = undefined;
  const read = dialect === 'posix' ? readPosix : loadWindows().readWindows;
  const output = read(source.value, scope, input);
  readTraps(scan);
  scan.traps = outerTraps;
  scan.budget.leave();
  [scope.dialect, scope.holeFlow] = outer;
  return output;
}

/**
 * Reads a command line whose shell is not known. If it may be meant for Windows it is read that way too, and both
 * readings count, so that no sign of one dialect can hide a command of the other. Text that `isTyped` at a prompt runs
 * a line at a time, so a syntax error does not end it.
 */
export function readCommandLine(source: Value, scope: Scope, isTyped: boolean): void {
  const { scan, folders } = scope;
  scan.looksLikeWindows = process.platform === 'win32';
  const readAsPosix = () => {
    if (readScript('posix', source, scope, EMPTY).flow & Flow.printed) scan.flag('credential.read', source.text);
  };
  if (!isTyped && isWindowsOnly(source.value)) scan.excuse('program.unreadable', readAsPosix);
  else readAsPosix();
  if (!scan.looksLikeWindows) return;
  const windows = scope.fork();
  windows.folders = folders;
  const isWhole = isTyped || process.platform === 'win32';
  const part = isWhole ? source : derive(source, loadWindows().runnablePart(source.value, scan.budget));
  const { findings, paths, hosts } = scan.suppose(() => readScript('powershell', part, windows, EMPTY));
  addNew(scan.findings, findings, ({ detail }) => detail);
  addNew(scan.paths, paths, ({ access, path }) => `${access} ${path}`);
  addNew(scan.hosts, hosts, ({ host }) => String(host));
}

function readTraps({ traps = [] }: Scan): void {
  for (const read of traps) read();
}

function addNew<T>(list: T[], others: readonly T[], keyOf: (item: T) => string): void {
  const present = new Set(list.map(keyOf));
  for (const item of others) if (!present.has(keyOf(item))) list.push(item);
}
