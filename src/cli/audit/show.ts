import type { Command } from 'commander';
import { type AuditRecord, parseReceipt } from '../../audit/format.ts';
import { UserError } from '../../errors.ts';
import { paint, print, printJson } from '../../terminal/output.ts';
import { notice, printable, printableLines } from '../../terminal/text.ts';
import { withExamples } from '../options.ts';
import { withLocalOption, withSource } from './source.ts';

export function defineShow(command: Command): void {
  withLocalOption(command)
    .argument('<receipt>', 'the receipt id from a refusal or from `audit list`')
    .option('--json', 'print the record as JSON')
    .action((receipt: string, options: { json?: boolean; local?: boolean }) =>
      withSource(options, async (source) => {
        const receiptId = receipt.trim().toLowerCase();
        if (!parseReceipt(receiptId))
          throw new UserError(`"${receipt}" is not a receipt id, such as 9f2c41d07be3a655-12.`);
        const record = await source.find(receiptId);
        if (record) return options.json ? printJson(record) : printDetails(record);
        notice(`No record has the receipt ${receiptId}. It may be under another GOVERNOR_HOME, or pruned.`);
        process.exitCode = 1;
      }),
    );
  withExamples(command, 'governor audit show 9f2c41d07be3a655-12');
}

function printDetails(record: AuditRecord): void {
  for (const [label, value] of detailsOf(record)) {
    if (value) print(`${paint('dim', label.padEnd(16))}${printable(value)}`);
  }
  const isCall = record.type === 'decision';
  const changes = isCall ? [record.redacted && 'secrets redacted', record.cut && 'cut short'].filter(Boolean) : [];
  print(paint('dim', `${isCall ? 'Arguments' : 'Details'}${changes.length > 0 ? ` (${changes.join(', ')})` : ''}`));
  print(printableLines(JSON.stringify((isCall ? record.args : record.details) ?? null, null, 2)));
}

function detailsOf(record: AuditRecord): [label: string, value: string | null | undefined][] {
  const common: [string, string | undefined][] = [
    ['Receipt', record.receiptId],
    ['Time', record.time],
    ['Agent id', record.agentId],
  ];
  if (record.type === 'event') return [...common, ['Event', record.event], ['By', record.by]];
  const { rule, observed } = record;
  return [
    ...common,
    ['SDK agent', record.agent],
    ['Principal', record.principal],
    ['Tool', `${record.tool} (${record.kind})`],
    ['Also known as', record.aliases?.join(', ')],
    ['Server', record.server ?? (record.reportedServer && `${record.reportedServer} (by its own account)`)],
    ['Decision', `${record.decision} (${record.reasonCode}, by ${record.guard})`],
    ['Reason', record.reason],
    ['If enforced', observed && `${observed.reasonCode}: ${observed.reason}`],
    ['Rule', rule && `${rule.name} (${rule.file}:${rule.line})`],
    ['Tier', record.tier],
    ...record.findings.map(({ id, tier, detail }): [string, string] => ['Finding', `${id} (${tier}): ${detail}`]),
    ['Run', record.runId],
    ['Conversation', record.conversationId],
    ['Call id', record.callId],
    ['Trace', [record.traceId, record.spanId].filter(Boolean).join(' / ')],
    ['Policy digest', record.policyDigest],
    ['Args digest', record.argsDigest],
  ];
}
