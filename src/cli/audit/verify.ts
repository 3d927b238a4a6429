import { type Command, Option } from 'commander';
import type { ChainHead } from '../../audit/format.ts';
import { loadSigningKey, trustedKeys } from '../../audit/keys.ts';
import { withArchive } from '../../audit/verify/archive.ts';
import { copyEvidence } from '../../audit/verify/evidence.ts';
import { problemWithHead, readHead, signHead } from '../../audit/verify/head.ts';
import { type Failure, type Success, verifyAudit } from '../../audit/verify/verify.ts';
import type { Config } from '../../config.ts';
import { paint, print, printJson } from '../../terminal/output.ts';
import { notice, printable } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { showProgress } from '../progress.ts';
import { auditConfig, withLocalOption } from './source.ts';

interface VerifyFlags {
  key?: string[];
  against?: string;
  strict?: boolean;
  json?: boolean;
  local?: boolean;
}

export function keyOption(): Option {
  const about = "trust this key, as PEM text, a file or a folder, instead of the home's keys; repeatable";
  return new Option('--key <pem>', about).argParser((key, earlier: string[] | undefined) => [...(earlier ?? []), key]);
}

export function defineVerify(command: Command): void {
  withLocalOption(command)
    .argument('[path]', 'a copied audit file or folder (default: the whole audit)')
    .addOption(keyOption())
    .option('--against <head>', 'also check against what `audit head` printed earlier, or a file that holds it')
    .option('--strict', 'also fail on what a crash leaves: a torn line or unsigned records')
    .option('--json', 'print the result as JSON')
    .action(async (path: string | undefined, flags: VerifyFlags) => {
      report(await verify(auditConfig(flags), path, flags), flags);
    });
  withExamples(
    command,
    'governor audit verify',
    'governor audit verify --key audit.pub ./copied-audit',
    'governor audit verify --against head.json',
  );
}

export function defineHead(command: Command): void {
  withLocalOption(command)
    .addOption(keyOption())
    .option('--json', 'the head is always JSON; this prints a failure as JSON too')
    .action(async (flags: VerifyFlags) => {
      const config = auditConfig(flags);
      const chains: ChainHead[] = [];
      const result = await verify(config, undefined, flags, (head) => chains.push(head));
      if (result.ok) printJson(signHead(chains, loadSigningKey(config.home, config.signingKey)));
      else report(result, flags);
    });
  withExamples(command, 'governor audit head > head.json', 'governor audit verify --against head.json');
}

async function verify(
  config: Config,
  path: string | undefined,
  { key, against, strict }: VerifyFlags,
  onChain?: (head: ChainHead) => void,
): Promise<Success | Failure> {
  const keys = trustedKeys(config, key);
  const head = against === undefined ? undefined : readHead(against);
  const problem = head && problemWithHead(head, new Map([...trustedKeys(config), ...keys]));
  if (problem) return { ok: false, file: 'the head', at: 0, problem };
  const fromHead = head?.chains.map((point) => ({ ...point, knownFrom: `the head of ${head.time}` })) ?? [];

  return withArchive(config, async (archive) => {
    const evidence = path === undefined ? await archive.evidence() : copyEvidence(path, config.home);
    if (evidence.chains.length === 0 && evidence.anchors.length === 0) {
      const place = config.storeUrl === undefined ? config.home : 'the store';
      notice(`There is no audit in ${place}. If you expected one, check GOVERNOR_HOME and GOVERNOR_STORE.`);
    }
    const total = evidence.chains.reduce((sum, { bytes }) => sum + bytes, 0);
    const progress = showProgress();
    let done = 0;
    const onBlock = (bytes: number) => {
      done += bytes;
      progress.update(`Verifying: ${Math.min(100, Math.floor((100 * done) / total))}%`);
    };
    try {
      const anchors = [...evidence.anchors, ...fromHead];
      return await verifyAudit({ ...evidence, anchors }, { keys, strict, onChain, onBlock });
    } finally {
      progress.end();
    }
  });
}

function report(result: Success | Failure, { json }: VerifyFlags): void {
  process.exitCode = result.ok ? 0 : 1;
  if (json) return printJson(result);
  if (!result.ok) {
    print(`${paint('red', 'FAILED')} at record ${result.at} of ${printable(result.file)}`);
    return print(printable(result.problem));
  }
  print(`${paint('green', 'OK')}: ${counted(result.entries, 'entry', 'entries')}, ${result.signed} signed`);
  for (const note of result.notes ?? []) print(`${paint('yellow', 'Note')}: ${printable(note)}`);
}
