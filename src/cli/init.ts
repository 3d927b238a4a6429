import { statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { DEFAULT_POLICY_FILE } from '../config.ts';
import { codeOf, messageOf, UserError } from '../errors.ts';
import { type Group, type Plan, plan } from '../init/plan.ts';
import { render } from '../init/render.ts';
import { survey } from '../init/survey.ts';
import { paintLevel, print, printJson, printTable } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import type { Decision } from '../verdict.ts';
import { counted } from '../wording.ts';
import { withExamples } from './options.ts';

interface Options {
  output?: string;
  force?: boolean;
  print?: boolean;
  json?: boolean;
}

const EFFECTS: Record<Group, [effect: string, colour: Decision]> = {
  read: ['allow', 'permit'],
  route: ['allow', 'permit'],
  server: ['allow reads', 'defer'],
  sql: ['allow reads', 'defer'],
  shell: ['allow reads', 'defer'],
  edit: ['review', 'defer'],
  risky: ['review', 'defer'],
  unknown: ['block', 'deny'],
};

export function define(command: Command): void {
  command
    .argument('[folder]', 'the project', '.')
    .option('--output <file>', 'where to write (default: security.yaml in the project)')
    .option('--force', 'replace the file if it exists')
    .option('--print', 'print the policy, and write nothing')
    .option('--json', 'report as JSON')
    .action(init);
  withExamples(
    command,
    'governor init',
    'governor init --print | diff security.yaml -',
    'governor init agents/support --force',
  );
}

function init(folder: string, options: Options): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${folder} is not a folder. Name the folder that holds the agent's source.`);
  }
  const planned = plan(survey(resolve(folder)));
  const policy = render(planned);
  const file = options.output ?? join(folder, DEFAULT_POLICY_FILE);
  if (!options.print) write(file, policy, options.force);

  if (options.json) {
    const tools = planned.entries.map(({ group, ...entry }) => ({ ...entry, effect: EFFECTS[group][0] }));
    printJson({ ...(options.print ? { policy } : { file }), scanned: planned.files, tools, unresolved: planned.gaps });
  } else if (options.print) process.stdout.write(policy);
  else report(planned, file);
}

function write(file: string, policy: string, force = false): void {
  try {
    writeFileSync(file, policy, { flag: force ? 'w' : 'wx' });
  } catch (cause) {
    const exists = `${file} already exists. Add --print to compare, or --force to replace it.`;
    throw new UserError(codeOf(cause) === 'EEXIST' ? exists : `Cannot write ${file} (${messageOf(cause)}).`, { cause });
  }
}

function report({ entries, gaps, files, open }: Plan, file: string): void {
  if (entries.length > 0) {
    const rows = entries.map(({ name, group, why, where }) => {
      const [effect, colour] = EFFECTS[group];
      return [printable(name), paintLevel(colour, effect), why, printable(where)];
    });
    printTable(['NAME', 'EFFECT', 'WHY', 'WHERE'], rows);
  } else if (open.size === 0) {
    print(`Found no tools in ${counted(files, 'source file')}, so this policy blocks every call.`);
  }
  if (gaps.length > 0) print('\nNot resolved:');
  for (const { where, problem } of gaps) print(`  ${printable(`${where}: ${problem}`)}`);
  print(`\nWrote ${printable(file)}. Next, see what it would do to a real run:`);
  const policy = file === DEFAULT_POLICY_FILE ? '' : ` --policy ${printable(file)}`;
  print(`  governor run${policy} --observe -- <your command>`);
  print(`  governor policy learn${policy} > proposed.yaml`);
}
