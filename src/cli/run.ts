import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { type Flags, readConfig } from '../config.ts';
import { UserError } from '../errors.ts';
import { withPreload } from '../launch/environment.ts';
import { beginLaunch, checkSharedStore, shipLeftovers } from '../launch/launch.ts';
import { isNodeProgram, shimVariables } from '../launch/shell-scripts.ts';
import { exitLike, superviseChild } from './child.ts';
import { withExamples, withGateOptions } from './options.ts';

const OTHER_RUNTIMES = /^(python|pypy|py|uvx?|pipx|poetry|pipenv|conda|bunx?|deno)[\d.]*(\.exe)?$|\.py$/i;

export function define(command: Command): void {
  withGateOptions(command).argument('<command...>', 'what starts the agent').passThroughOptions().action(run);
  withExamples(
    command,
    'governor run -- node agent.js',
    'governor run --observe -- npm start',
    'governor run --policy ci.yaml --defer-timeout 0 -- tsx agent.ts',
  );
}

async function run(words: string[], flags: Flags): Promise<void> {
  const [program = '', ...args] = words;
  const config = readConfig(flags);
  if (config.mode !== 'off') refuseOtherRuntimes(words);
  await checkSharedStore(config);
  const launch = beginLaunch(config);
  const env = launch && {
    ...process.env,
    ...launch.variables,
    ...(isNodeProgram(program) ? {} : shimVariables(process.env)),
    NODE_OPTIONS: withPreload(process.env.NODE_OPTIONS),
  };

  const ending = await superviseChild(spawn(program, args, { stdio: 'inherit', env }));
  await shipLeftovers(config, ending);
  launch?.finish(ending);
  exitLike(ending);
}

function refuseOtherRuntimes(words: readonly string[]): void {
  const isPreamble = (word: string) => /^(env|npx|pnpx)$|^-|^\w+=/.test(basename(word)) || word.includes('=');
  const program = basename(words.find((word) => !isPreamble(word)) ?? '');
  if (!OTHER_RUNTIMES.test(program)) return;
  throw new UserError(
    `\`governor run\` governs Node.js agents, and ${program} would run ungoverned. ` +
      'Put its MCP servers behind `governor proxy`, or have it ask `governor serve`.',
  );
}
