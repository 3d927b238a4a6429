// The recorded calls that `learn` and `replay` work from.
import type { Command } from 'commander';
import { type AuditFilter, type DecisionRecord, openAuditSource } from '../../audit/read/query.ts';
import type { Call } from '../../call.ts';
import type { Config } from '../../config.ts';
import { UserError } from '../../errors.ts';
import { parseTime } from '../audit/filters.ts';
import type { PolicyFlags } from '../policy-file.ts';
import { showProgress } from '../progress.ts';

export interface HistoryFlags extends PolicyFlags, Pick<AuditFilter, 'agentId' | 'runId' | 'since' | 'until'> {}

const CALLS_PER_UPDATE = 1000;

export function withHistoryOptions(command: Command): Command {
  return command
    .option('--agent-id <id>', "only this agent (default: the policy's agent, if it has records)")
    .option('--run-id <id>', 'only this launch')
    .option('--since <time>', 'from this time, or this long ago', parseTime)
    .option('--until <time>', 'before this time, or this long ago', parseTime);
}

/** Oldest first. Throws if there is none. */
export async function* pastDecisions(
  config: Config,
  { runId, since, until }: HistoryFlags,
  policyAgent: string | undefined,
): AsyncGenerator<DecisionRecord> {
  const source = await openAuditSource(config);
  const progress = showProgress();
  let count = 0;
  try {
    // One home holds the calls of every project, so a policy's own agent is tried first.
    for (const agentId of config.agentId === undefined ? new Set([policyAgent, undefined]) : [config.agentId]) {
      for await (const record of source.list({ type: 'decision', agentId, runId, since, until })) {
        if (record.type !== 'decision') continue;
        if (++count % CALLS_PER_UPDATE === 0) progress.update(`${count} calls read`);
        yield record;
      }
      if (count > 0) return;
    }
  } finally {
    progress.end();
    await source.close();
  }
  throw new UserError('The audit holds no such calls. Record some with `governor run --observe -- <command>`.');
}

export function callOf(record: DecisionRecord): Call {
  const { tool, args, kind, aliases, server, reportedServer, agent, annotations, sandboxRoot, folders } = record;
  return { tool, args, kind, aliases, server, reportedServer, agent, annotations, sandboxRoot, folders };
}
