import type { Command } from 'commander';
import { halt } from '../gate/halt.ts';
import { print, printJson } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

export function define(command: Command): void {
  withExamples(command, 'governor halt --reason "incident 42"', 'governor halt --agent-id support-bot')
    .option('--agent-id <id>', 'halt this agent only (default: every agent that shares the store)')
    .option('--reason <text>', 'recorded, and told to the model')
    .option('--json', 'print JSON')
    .action((options: { agentId?: string; reason?: string; json?: boolean }) =>
      operate(async (operator) => {
        const halted = await halt(operator, options);
        if (options.json) return printJson({ halted: true, ...halted, since: new Date(halted.since).toISOString() });
        const { agentId, endedApprovals } = halted;
        const ended = endedApprovals === 0 ? '' : ` Open approvals ended: ${endedApprovals}.`;
        print(printable(`Halted ${agentId ?? 'every agent'} on ${operator.store.driver.name}.${ended}`));
        print(printable(`To lift it: governor resume${agentId === undefined ? '' : ` --agent-id ${agentId}`}`));
      }),
    );
}
