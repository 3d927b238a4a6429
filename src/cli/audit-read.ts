import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { parseReceipt } from '../audit/format.ts';
import { type AuditFilter, type AuditRecord, type AuditSource, openAuditSource } from '../audit/read/query.ts';
import { UserError } from '../errors.ts';
import { paint, paintLevel, print, printJson, printTable } from '../terminal/output.ts';
import { notice, printable, printableLines } from '../terminal/text.ts';
import { auditConfig, withFilterOptions, withLocalOption } from './audit-filters.ts';
import { withExamples } from './options.ts';

interface ListOptions extends AuditFilter {
  limit?: number;
  all?: boolean;
  follow?: boolean;
  json?: boolean;
  local?: boolean;
}

const PAGE_ROWS = 50;
const FOLLOW_ROWS = 10;
const HEADER = ['TIME (UTC)', 'RECEIPT', 'AGENT', 'TOOL', 'OUTCOME', 'ARGUMENTS'];
/** For rows that are printed before the later ones are known. */
const STREAM_WIDTHS = [19, 22, 16, 20, 22];
const CELL_WIDTH = 40;
const ARGUMENTS_WIDTH = 60;

export function defineList(command: Command): void {
  withLocalOption(withFilterOptions(command))
    .option('-n, --limit <count>', `only the latest so many (default: ${PAGE_ROWS}; with --json, all)`, parseCount)
    .option('--all', 'every matching record')
    .option('-f, --follow', `print the latest ${FOLLOW_ROWS}, then each new record as it is written`)
    .option('--json', 'print whole records as JSON Lines')
    .action((options: ListOptions) => withSource(options, (source) => list(source, options)));
  withExamples(
    command,
    'governor audit list --decision deny --since 24h',
    "governor audit list --tool 'refund*' --json | jq .args",
    'governor audit list --follow',
  );
}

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

async function withSource(options: { local?: boolean }, use: (source: AuditSource) => Promise<void>): Promise<void> {
  const source = await openAuditSource(auditConfig(options));
  try {
    await use(source);
  } finally {
    await source.close();
  }
}

function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

async function list(source: AuditSource, options: ListOptions): Promise<void> {
  const usual = options.follow ? FOLLOW_ROWS : options.json ? undefined : PAGE_ROWS;
  const limit = options.limit ?? (options.all ? undefined : usual);
  if (limit !== undefined && !options.follow && !options.json) return printPage(source, options, limit);

  // Watching starts first and repeats are dropped, so that nothing falls between the two.
  const live = options.follow ? await source.follow(options) : [];
  const startedAt = new Date(Date.now() - 60_000).toISOString();
  const printed = new Set<string>();
  const emit = async (record: AuditRecord) => {
    if (options.json) printJson(record);
    else print(streamRow(record));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  };
  if (!options.json) print(paint('dim', HEADER.map((title, at) => title.padEnd(STREAM_WIDTHS[at] ?? 0)).join('  ')));
  for await (const record of limit === undefined ? source.list(options) : await latest(source, options, limit)) {
    if (options.follow && record.time >= startedAt) printed.add(record.receiptId);
    await emit(record);
  }
  for await (const record of live) if (!printed.delete(record.receiptId)) await emit(record);
}

async function latest(source: AuditSource, filter: AuditFilter, limit: number): Promise<AuditRecord[]> {
  const records = [];
  for await (const record of source.list(filter, { newestFirst: true, limit })) records.push(record);
  return records.reverse();
}

async function printPage(source: AuditSource, options: ListOptions, limit: number): Promise<void> {
  const records = await latest(source, options, limit + 1);
  if (records.length === 0) return notice('No records match.');
  const hasMore = records.length > limit;
  printTable(
    HEADER,
    records.slice(hasMore ? 1 : 0).map((record) => cellsOf(record)),
  );
  if (hasMore && options.limit === undefined) notice(`These are the latest ${limit}. Add --all or --limit for more.`);
}

function streamRow(record: AuditRecord): string {
  return cellsOf(record, STREAM_WIDTHS).join('  ').trimEnd();
}

function cellsOf(record: AuditRecord, widths: readonly number[] = []): string[] {
  const isCall = record.type === 'decision';
  const outcome = isCall ? (record.observed ? `would ${record.observed.reasonCode}` : record.reasonCode) : record.event;
  const tool = isCall ? [record.server, record.tool].filter(Boolean).join('/') : `(by ${record.by})`;
  const cells = [record.time.slice(0, 19).replace('T', ' '), record.receiptId, record.agentId ?? '', tool, outcome].map(
    (text, at) => clip(text, CELL_WIDTH).padEnd(widths[at] ?? 0),
  );
  const level = isCall ? (record.observed ?? record).decision : undefined;
  const details = clip(JSON.stringify(isCall ? record.args : record.details), ARGUMENTS_WIDTH);
  return [...cells.slice(0, -1), level ? paintLevel(level, cells.at(-1)) : (cells.at(-1) ?? ''), details];
}

function clip(text: string | undefined, width: number): string {
  const shown = printable((text ?? '').slice(0, width + 1));
  return shown.length > width ? `${shown.slice(0, width - 1).toWellFormed()}…` : shown;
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
