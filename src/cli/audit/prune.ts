import { basename } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { trustedKeys } from '../../audit/keys.ts';
import { shipHome } from '../../audit/ship/shipper.ts';
import { withArchive } from '../../audit/verify/archive.ts';
import { findPrunable, type PrunableChain, prune } from '../../audit/verify/prune.ts';
import { openAudit } from '../../audit/write/writer.ts';
import { readConfig } from '../../config.ts';
import { UserError } from '../../errors.ts';
import { localUser } from '../../gate/operator.ts';
import { print, printJson, printTable } from '../../terminal/output.ts';
import { notice } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { parseTime } from './filters.ts';
import { auditConfig, withLocalOption } from './source.ts';
import { keyOption } from './verify.ts';

interface PruneFlags {
  olderThan?: number;
  before?: number;
  key?: string[];
  dryRun?: boolean;
  force?: boolean;
  json?: boolean;
  local?: boolean;
}

export function definePrune(command: Command): void {
  withLocalOption(command)
    .option('--older-than <duration>', 'chains last written longer ago than this, such as 90d', parseCutoff)
    .addOption(
      new Option('--before <time>', 'chains last written before this').argParser(parseCutoff).conflicts('olderThan'),
    )
    .addOption(keyOption())
    .option('--dry-run', 'only say what would go')
    .option('--force', 'also remove chains that do not verify, and write off missing ones; the note says so')
    .option('--json', 'print each chain as a line of JSON')
    .action(run);
  withExamples(command, 'governor audit prune --older-than 90d --dry-run', 'governor audit prune --before 2027-01-01');
}

/** Elsewhere a bare number is seconds. Here, 90 meant as days or 2026 meant as a year would remove everything. */
function parseCutoff(text: string): number {
  if (Number(text) > 0) throw new InvalidArgumentError('Give it a unit (90d), or write a whole date (2027-01-01).');
  return parseTime(text);
}

async function run(flags: PruneFlags): Promise<void> {
  const before = flags.olderThan ?? flags.before;
  if (before === undefined) throw new UserError('Say what to remove: --older-than 90d, or --before 2027-01-01.');
  const { home, signingKey, storeUrl } = readConfig();
  // A chain must not leave this home before the fleet has it.
  if (flags.local && storeUrl !== undefined && !flags.dryRun) await shipHome({ home, storeUrl });
  const config = auditConfig(flags);
  const { found, going } = await withArchive(config, async (archive) => {
    const found = await findPrunable(archive, trustedKeys(config, flags.key), before);
    const going = found.filter(({ problem }) => flags.force || problem === undefined);
    if (!flags.dryRun && going.length > 0) {
      await prune(archive, going, openAudit({ home, signingKey, storeUrl: config.storeUrl, sync: true }), localUser());
    }
    return { found, going };
  });

  if (flags.json) for (const chain of going) printJson({ ...chain, removed: !flags.dryRun });
  else printChains(going, flags.dryRun ? 'Would remove' : 'Removed');
  for (const { file, problem } of flags.force ? [] : found) {
    if (problem === undefined) continue;
    notice(`Kept ${file}. ${problem} Add --force to remove it all the same.`);
    process.exitCode = 1;
  }
}

function printChains(chains: readonly PrunableChain[], verb: string): void {
  if (chains.length === 0) return print('Nothing to remove.');
  const rows = chains.map(({ file, records, bytes }) => [basename(file), String(records ?? '?'), String(bytes)]);
  printTable(['CHAIN', 'RECORDS', 'BYTES'], rows);
  print(`${verb} ${counted(chains.length, 'chain')}.`);
}
