import { type Command, InvalidArgumentError } from 'commander';

/** The flags that `run` and `proxy` share. They parse to `Flags`. */
export function withGateOptions(command: Command): Command {
  return command
    .option('--policy <file>', 'the policy (default: ./security.yaml)')
    .option('--agent-id <id>', "names this agent in the audit (default: the policy's agent)", givenValue)
    .option('--observe', 'refuse nothing; record what enforcing would have done')
    .option('--defer-timeout <duration>', 'how long a call waits for a person; 0 refuses it at once (default: 5m)')
    .option('--gate <url>', 'let a `governor serve` decide, with the credential in GOVERNOR_GATE_TOKEN')
    .option('--quiet', 'print no banner, refusals or summary');
}

/** In `--agent-id $EMPTY -- node agent.js`, the flag would take the `--`. */
export function givenValue(value: string): string {
  if (value.trim() === '' || value.startsWith('--')) throw new InvalidArgumentError('The value is missing.');
  return value;
}

export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
