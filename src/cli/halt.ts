import type { Command } from 'commander';
import { openAuditSource } from '../audit/read/query.ts';
import { readConfig } from '../config.ts';
import { halt } from '../gate/halt.ts';
import type { Operator } from '../gate/operator.ts';
import type { Halt } from '../store/stops.ts';
import { print, printJson } from '../terminal/output.ts';
import { notice, printable } from '../terminal/text.ts';
import { fromNow } from '../terminal/time.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

interface Options {
  agentId?: string;
  reason?: string;
  status?: boolean;
  json?: boolean;
}

const RECENT_DAYS = 7;

export function define(command: Command): void {
  withExamples(
    command,
    'governor halt --reason "incident 42"',
    'governor halt --agent-id support-bot',
    'governor halt --status',
  )
    .option('--agent-id <id>', 'halt this agent only (default: every agent that shares the store)')
    .option('--reason <text>', 'recorded, and told to the model')
    .option('--status', 'halt nothing; list the halts in force')
    .option('--json', 'print JSON')
    .action((options: Options) => operate((operator) => (options.status ? showHalts : haltNow)(operator, options)));
}

export function haltJson<Stored extends Halt>(stored: Stored) {
  return { ...stored, since: new Date(stored.since).toISOString() };
}

export function howToLift({ agentId }: Halt): string {
  return `To lift it: governor resume${agentId === undefined ? '' : ` --agent-id ${agentId}`}`;
}

async function haltNow(operator: Operator, options: Options): Promise<void> {
  const halted = await halt(operator, options);
  const { agentId, endedApprovals } = halted;
  if (options.json) printJson({ halted: true, ...haltJson(halted) });
  else {
    const ended = endedApprovals === 0 ? '' : ` Open approvals ended: ${endedApprovals}.`;
    print(printable(`Halted ${agentId ?? 'every agent'} on ${operator.store.driver.name}.${ended}`));
    print(printable(howToLift(halted)));
  }
  // The halt holds whether or not the audit can be read.
  if (endedApprovals > 0 || (await hasRecentCalls(agentId).catch(() => true))) return;
  const [who, check] = agentId === undefined ? ['No agent', ''] : [`No agent with the id "${agentId}"`, 'the id, '];
  notice(
    printable(
      `${who} has made a call here in ${RECENT_DAYS} days, so this may have stopped nothing. ` +
        `Check ${check}GOVERNOR_HOME and GOVERNOR_STORE against \`governor audit list\`.`,
    ),
  );
}

/** A mistyped id, or a terminal with another home, would otherwise look like a stopped agent. */
async function hasRecentCalls(agentId: string | undefined): Promise<boolean> {
  const source = await openAuditSource(readConfig());
  try {
    const filter = { type: 'decision', agentId, since: Date.now() - RECENT_DAYS * 86_400_000 } as const;
    for await (const _record of source.list(filter, { newestFirst: true, limit: 1 })) return true;
    return false;
  } finally {
    await source.close();
  }
}

async function showHalts({ store }: Operator, { agentId, json }: Options): Promise<void> {
  const halts = (await store.stops.read()).halts.filter(
    (stored) => agentId === undefined || (stored.agentId ?? agentId) === agentId,
  );
  if (json) return halts.map(haltJson).forEach(printJson);
  if (halts.length === 0) return print(printable(`No halt is in force on ${agentId ?? store.driver.name}.`));
  for (const stored of halts) {
    const why = stored.reason === undefined ? '' : ` (${stored.reason})`;
    const what = `Halted by ${stored.by} ${fromNow(stored.since)}: ${stored.agentId ?? 'every agent'}${why}`;
    print(printable(`${what}. ${howToLift(stored)}`));
  }
}
