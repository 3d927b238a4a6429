import type { Command } from 'commander';
import type { DecisionRecord } from '../../audit/read/query.ts';
import { readConfig } from '../../config.ts';
import { type Outcome, type PastCall, Replay } from '../../policy/advise/replay.ts';
import { isWrittenPolicy } from '../../policy/policy.ts';
import { shorten } from '../../terminal/cell.ts';
import { paintLevel, print, printJson, printTable } from '../../terminal/output.ts';
import { notice, printable } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { placeOf, readPolicy } from '../policy-file.ts';
import { callOf, type HistoryFlags, pastDecisions, withHistoryOptions } from './history.ts';

const MAX_ROWS = 200;

type Counts = Record<Outcome['status'] | 'looser', number>;

export function defineReplay(command: Command): void {
  withHistoryOptions(command).option('--exit-code', 'exit 1 if a verdict would change').action(replay);
  withExamples(command, 'governor policy replay proposed.yaml', 'governor policy replay --since 7d --json --exit-code');
}

async function replay(file: string | undefined, flags: HistoryFlags & { exitCode?: boolean }): Promise<void> {
  const config = readConfig({ policy: file ?? flags.policy, agentId: flags.agentId });
  const policy = readPolicy(config);
  const replayer = new Replay(policy);
  const counts: Counts = { same: 0, looser: 0, changed: 0, unknown: 0, skipped: 0 };
  const listed = { looser: [] as string[][], changed: [] as string[][], unknown: [] as string[][] };
  for await (const record of pastDecisions(config, flags, policy.agent)) {
    const outcome = replayer.next(pastCallOf(record));
    const group = 'looser' in outcome ? 'looser' : outcome.status;
    counts[group]++;
    if (group === 'same' || group === 'skipped' || outcome.status === 'skipped') continue;
    const { receiptId, time, agentId, tool, args } = record;
    if (flags.json) printJson({ ...outcome, receiptId, time, agentId, tool, args });
    else if (counts[group] <= MAX_ROWS) listed[group].push(rowOf(record, outcome));
  }

  const rows = [...listed.looser, ...listed.changed, ...listed.unknown].slice(0, MAX_ROWS);
  if (rows.length > 0) printTable(['RECEIPT', 'TOOL', 'ARGUMENTS', 'WAS', 'NOW', 'WHY'], rows);
  const changed = counts.looser + counts.changed;
  const hidden = changed + counts.unknown - rows.length;
  if (!flags.json && hidden > 0) print(`and ${hidden} more, which --json lists`);
  const summary = summaryOf(counts);
  if (flags.json) notice(summary);
  else print(rows.length > 0 ? `\n${summary}` : summary);
  process.exitCode = flags.exitCode && changed > 0 ? 1 : 0;
}

function summaryOf({ same, looser, changed, unknown, skipped }: Counts): string {
  const total = same + looser + changed + unknown;
  const sentences = [
    `Of ${counted(total, 'call')}, ${looser + changed} would change and ${unknown} cannot be told.`,
    looser > 0 && `This policy is looser for ${counted(looser, 'call')} that enforcing stops.`,
    skipped > 0 && `Left out: ${counted(skipped, 'call')} that no policy decided.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function pastCallOf(record: DecisionRecord): PastCall {
  const { agentId, principal, conversationId } = record;
  const altered = (record.cut && 'cut') ?? (record.redacted && 'redacted');
  return {
    call: callOf(record),
    verdict: record,
    timeMs: Date.parse(record.time),
    agentId,
    principal,
    conversationId,
    altered,
    hadPolicy: isWrittenPolicy(record.policyDigest),
  };
}

function rowOf({ receiptId, tool, args }: DecisionRecord, outcome: Exclude<Outcome, { status: 'skipped' }>): string[] {
  const call = [
    printable(receiptId),
    shorten(tool, 40),
    shorten(JSON.stringify(args ?? {}), 50),
    paintLevel(outcome.was) + ('observed' in outcome && outcome.observed ? ' (observed)' : ''),
  ];
  if (outcome.status === 'unknown') return [...call, '?', outcome.why];
  const { decision, reason, rule } = outcome.now;
  const now = paintLevel(decision) + ('looser' in outcome ? ' (looser)' : '');
  return [...call, now, shorten(reason, 80) + (rule ? ` (${placeOf(rule)})` : '')];
}
