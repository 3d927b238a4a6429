import { existingPath } from '../../paths/links.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { HOLE, setOf, type Value } from '../../value.ts';
import type { Family } from '../family.ts';

const options = optionParser('policy agent-id defer-timeout gate name url listen home');
const FOR_PEOPLE = setOf('approvals halt resume pins token keys serve');
const ENTRY = /(?:^|\/)(?:governor(?:\.[cm]?js|\.ps1)?|(?:agent-)?governor\/(?:dist\/cli[\w.-]*|src\/cli\/main\.ts))$/i;

/** Whether a script is governor's own command line, under any of its paths or behind a link. */
export function isGovernorEntry(run: Invocation, script: Value): boolean {
  if (ENTRY.test(script.value)) return true;
  // A copy or a link under another name gives itself away by its subcommand; only then is it worth asking the disk.
  if (!run.args.some(({ value }) => FOR_PEOPLE.has(value) || value === 'prune')) return false;
  const path = run.resolve(script);
  return ENTRY.test(run.scan.links?.get(path) ?? existingPath(path) ?? path);
}

export function readGovernor(run: Invocation, args: readonly Value[] = run.args): void {
  const end = args.findIndex(({ value }) => value === '--');
  const own = options(end < 0 ? args : args.slice(0, end));
  const [command, verb] = own.operands;
  if (!command) return;
  const isHidden =
    command.value.includes(HOLE) || command.isGlob || (command.value === 'audit' && verb?.value.includes(HOLE));
  const loosens = /^(?:run|proxy)$/.test(command.value) && own.has('observe', 'policy', 'gate', 'agent-id');
  if (FOR_PEOPLE.has(command.value) || isHidden || loosens || (command.value === 'audit' && verb?.value === 'prune')) {
    run.flag('governor.command', command);
  }
  if (command.value === 'init' && own.has('force', 'f')) run.flag('governor.policy', command);
  if (end >= 0) run.run(args.slice(end + 1));
  else if (command.value === 'run' && verb) run.run(args.slice(args.indexOf(verb)));
}

export const GOVERNOR: Family = {
  readers: { 'governor agent-governor governor.cjs governor.ps1': (run) => readGovernor(run) },
  rules: [
    ['governor.command', 'pkill killall', '(?:.*[/ -])?governor(?:[ .].*)?'],
    ['governor.command', 'npm pnpm yarn bun', '^uninstall|remove|rm|un|r|unlink', 'agent-governor'],
  ],
};
