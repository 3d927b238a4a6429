import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { codeOf, STOPPED, UserError } from '../errors.ts';
import { notice } from '../terminal/text.ts';
import { COMMANDS } from './commands.ts';
import { withExamples } from './options.ts';

const MISUSE = 2;

async function main(argv: string[]): Promise<void> {
  const chosen = argv[0] === 'help' ? argv[1] : argv[0];
  const program = new Command('governor')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  withExamples(program, 'governor init', 'governor run --observe -- node agent.js', 'governor run -- node agent.js');

  let failureStatus = MISUSE;
  try {
    for (const entry of COMMANDS) {
      const command = program.command(entry.name).description(entry.summary);
      if (entry.name !== chosen) continue;
      if (entry.wrapsChild) failureStatus = STOPPED;
      if (!entry.wrapsChild) endQuietlyOnClosedPipe();
      // Only the chosen command's code is loaded, which keeps every launch quick.
      (await entry.load()).define(command);
    }
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : failureStatus;
      return;
    }
    notice(error instanceof Error && !(error instanceof UserError) ? String(error.stack) : (error as Error).message);
    process.exitCode = failureStatus;
  }
}

/** A reader such as `head` that has had enough is no failure. */
function endQuietlyOnClosedPipe(): void {
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
    process.exit();
  });
}

void main(process.argv.slice(2));
