import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import type { AuditFilter, AuditRecord, AuditSource } from '../../audit/read/query.ts';
import { shorten } from '../../terminal/cell.ts';
import { paint, paintLevel, print, printJson, printTable } from '../../terminal/output.ts';
import { notice } from '../../terminal/text.ts';
import { withExamples } from '../options.ts';
import { withFilterOptions } from './filters.ts';
import { withLocalOption, withSource } from './source.ts';

interface ListOptions extends AuditFilter {
  limit?: number;
  all?: boolean;
  follow?: boolean;
  json?: boolean;
  local?: boolean;
}

const PAGE_ROWS = 50;
const FOLLOW_ROWS = 10;
/** Only a record this recent can be both listed and followed. */
const REPEAT_WINDOW_MS = 60_000;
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
  const repeatsFrom = new Date(Date.now() - REPEAT_WINDOW_MS).toISOString();
  const printed = new Set<string>();
  const emit = async (record: AuditRecord) => {
    if (options.json) printJson(record);
    else print(streamRow(record));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  };
  if (!options.json) print(paint('dim', HEADER.map((title, at) => title.padEnd(STREAM_WIDTHS[at] ?? 0)).join('  ')));
  for await (const record of limit === undefined ? source.list(options) : await latest(source, options, limit)) {
    if (options.follow && record.time >= repeatsFrom) printed.add(record.receiptId);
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
  const time = record.time.slice(0, 19).replace('T', ' ');
  const tool = isCall ? [record.server, record.tool].filter(Boolean).join('/') : `(by ${record.by})`;
  const cells = [time, record.receiptId, record.agentId, tool, outcomeOf(record)].map((text, at) =>
    shorten(text ?? '', CELL_WIDTH).padEnd(widths[at] ?? 0),
  );
  const outcome = cells.pop() ?? '';
  const details = JSON.stringify(isCall ? record.args : record.details) ?? '';
  return [
    ...cells,
    isCall ? paintLevel((record.observed ?? record).decision, outcome) : outcome,
    shorten(details, ARGUMENTS_WIDTH),
  ];
}

function outcomeOf(record: AuditRecord): string {
  if (record.type !== 'decision') return record.event;
  return record.observed ? `would ${record.observed.reasonCode}` : record.reasonCode;
}
