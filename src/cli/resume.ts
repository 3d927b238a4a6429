import type { Command } from 'commander';
import { resume } from '../gate/halt.ts';
import { print, printJson } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { haltJson, howToLift } from './halt.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

export function define(command: Command): void {
  withExamples(command, 'governor resume', 'governor resume --agent-id support-bot')
    .option('--agent-id <id>', "lift this agent's own halt (default: the halt on every agent)")
    .option('--json', 'print JSON')
    .action(({ agentId, json }: { agentId?: string; json?: boolean }) =>
      operate(async (operator) => {
        const { resumed, halts } = await resume(operator, { agentId });
        const isStillHalted =
          halts.some((halt) => halt.agentId === undefined) || (!resumed && agentId === undefined && halts.length > 0);
        if (isStillHalted) process.exitCode = 1;
        if (json) return printJson({ resumed, halts: halts.map(haltJson) });
        const whom = agentId ?? 'every agent';
        print(printable(resumed ? `Lifted the halt on ${whom}.` : `There was no halt on ${whom} to lift.`));
        for (const halt of halts)
          print(printable(`Still halted by ${halt.by}: ${halt.agentId ?? 'every agent'}. ${howToLift(halt)}`));
      }),
    );
}
