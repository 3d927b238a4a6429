import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import type { ToolDefinition } from '../call.ts';
import { parseDuration } from '../duration.ts';
import { messageOf, TooLarge, UserError } from '../errors.ts';
import { definitionsIn, fetchDefinitions } from '../mcp/catalog.ts';
import { countKeys, outline } from '../mcp/proxy/json-text.ts';
import { readBody } from '../mcp/proxy/streams.ts';
import { screenTool } from '../screen/index.ts';
import { shorten } from '../terminal/cell.ts';
import { paintLevel, print, printJson, printTable } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import type { Finding } from '../verdict.ts';
import { counted } from '../wording.ts';
import { type ServerFlags, serverFrom, withServerOptions } from './mcp-server.ts';
import { withExamples } from './options.ts';

const EXCERPT_LENGTH = 100;

interface ScanFlags extends ServerFlags {
  json?: boolean;
  timeout: string;
}

interface ToolReport {
  tool: string;
  ok: boolean;
  findings: (Finding & { text: string })[];
}

export function define(command: Command): void {
  withServerOptions(command)
    .usage('[options] (<tools.json> | -- <server command…> | --url <url>)')
    .argument('[target...]', 'a saved tool list (- for stdin), or after -- the command that starts a server')
    .option('--timeout <duration>', 'how long a server may take to start and list its tools', '60s')
    .option('--json', 'print one JSON line for each tool')
    .action(scan);
  withExamples(
    command,
    'governor scan tools.json',
    'governor scan -- node notes-server.js',
    'governor scan --json --url https://crm.example.com/mcp',
  );
}

async function scan(target: string[], flags: ScanFlags): Promise<void> {
  const isFile = target.length > 0 && flags.url === undefined && !process.argv.includes('--');
  if (isFile && target.length > 1) throw new UserError('Name one file, or put -- before the command of a server.');
  if (target.length === 0 && flags.url === undefined) {
    throw new UserError('Name a saved tool list, the command of a server after --, or its address with --url.');
  }
  const definitions = isFile
    ? await readSaved(target[0] as string)
    : await fetchDefinitions((await serverFrom(target, flags)).connect, parseDuration(flags.timeout));
  const reports = definitions.map(reportOn);
  if (reports.some(({ ok }) => !ok)) process.exitCode = 1;
  if (flags.json) reports.forEach(printJson);
  else printReports(reports);
}

async function readSaved(file: string): Promise<ToolDefinition[]> {
  try {
    const { text, isWhole } = await readBody(file === '-' ? process.stdin : createReadStream(file));
    if (!isWhole) throw new Error('It is larger than 128 MB.');
    if (text.includes('\0')) throw new Error('It is not UTF-8 text. Save it as UTF-8.');
    return definitionsIn(parseSaved(text.trim()));
  } catch (cause) {
    const hint = /\.(?:[cm]?[jt]s|py|sh)$/.test(file) ? ' To scan a server, put -- before its command.' : '';
    throw new UserError(`Cannot scan ${file}: ${messageOf(cause).replace(/\.?$/, '.')}${hint}`, { cause });
  }
}

/** JSON, or JSON Lines. */
function parseSaved(text: string): unknown {
  if (text === '') throw new Error('It is empty.');
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const isLines = lines.length > 1 && lines.every((line) => /^\s*\{.*\}\s*$/s.test(line));
  const saved: unknown = isLines ? lines.map((line) => JSON.parse(line)) : JSON.parse(text);
  if (countKeys(saved) !== outline(text).keys) throw new Error('It repeats a key, so one value would go unscreened.');
  return saved;
}

function reportOn(definition: ToolDefinition): ToolReport {
  try {
    const findings = screenTool(definition).map((finding) => ({ ...finding, text: matchedText(definition, finding) }));
    return { tool: definition.name, ok: findings.length === 0, findings };
  } catch (cause) {
    throw cause instanceof TooLarge
      ? new UserError(`Cannot scan ${definition.name}: ${cause.message}`, { cause })
      : cause;
  }
}

function matchedText(definition: ToolDefinition, { id, span }: Finding): string {
  const steps = (span?.pointer ?? '').split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const value = steps.slice(1).reduce<unknown>((holder, step) => (holder as Record<string, unknown>)[step], definition);
  // A key and its value share one pointer.
  const key = steps.at(-1) ?? '';
  const isInKey = screenTool({ name: key }).some((found) => found.id === id && found.span?.start === span?.start);
  return (isInKey || typeof value !== 'string' ? key : value).slice(span?.start, span?.end);
}

function printReports(reports: readonly ToolReport[]): void {
  const poisoned = reports.filter(({ ok }) => !ok);
  const rows = poisoned.flatMap(({ tool, findings }) =>
    findings.map(({ id, tier, span, text }) => [
      printable(tool),
      paintLevel(tier, id),
      printable(span?.pointer ?? ''),
      shorten(text, EXCERPT_LENGTH),
    ]),
  );
  if (rows.length > 0) {
    printTable(['TOOL', 'FINDING', 'WHERE', 'TEXT'], rows);
    print('');
  }
  print(`Scanned ${counted(reports.length, 'definition')}: ${poisoned.length || 'none'} poisoned.`);
}
