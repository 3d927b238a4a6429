import { spawnSync } from 'node:child_process';
import { trustedKeys } from '../../src/audit/keys.ts';
import { redactWhole } from '../../src/audit/redact/redact.ts';
import { homeEvidence } from '../../src/audit/verify/evidence.ts';
import { verifyAudit } from '../../src/audit/verify/verify.ts';
import { openAudit } from '../../src/audit/write/writer.ts';
import { smallDecision } from '../decision.ts';
import { BIN, median, report, scratch, timeInF } from '../measure.ts';

function fill(home: string, count: number, entryAt = smallDecision): void {
  const audit = openAudit({ home });
  for (let index = 0; index < count; index++) audit.recordDecision(entryAt(index));
  audit.close();
}

const audit = openAudit({ home: scratch() });
const small = await timeInF(10_000, () => {
  for (let index = 0; index < 10_000; index++) audit.recordDecision(smallDecision(index));
});
report('record a small call', small.f, 'F', { atMost: 2.2 });

const content = 'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
const megabyte = content.repeat(2 ** 20 / content.length);
const large = await timeInF(5, () => {
  const call = { tool: 'write_file', args: { path: 'a.js', content: megabyte } };
  for (let index = 0; index < 5; index++) audit.recordDecision({ ...smallDecision(index), call });
});
report('record a call with 1 MB of arguments', large.micros / 1000, 'ms');
report('redact text', 2 ** 20 / (await timeInF(1, () => redactWhole(megabyte))).micros, 'MB/s');
audit.close();

const home = scratch();
fill(home, 50_000);
const verified = await timeInF(50_000, async () => {
  const result = await verifyAudit(homeEvidence(home), { keys: trustedKeys({ home }) });
  if (!result.ok) throw new Error(result.problem);
});
report('verify, a record', verified.f, 'F', { atMost: 0.65 });

/** Runs the CLI, which reports its own peak memory on stderr. */
function governor(...args: string[]): { ms: number; megabytes: number } {
  const peak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const start = performance.now();
  const env = { ...process.env, GOVERNOR_HOME: home, GOVERNOR_STORE: '' };
  const { status, stderr } = spawnSync(process.execPath, ['--import', peak, BIN, ...args], { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - start, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

fill(home, 50_000);
const tenth = governor('audit', 'verify');
fill(home, 900_000);
const whole = governor('audit', 'verify');
report('audit verify, a million records', whole.ms, 'ms');
report('its peak memory, against a tenth as many', whole.megabytes / tenth.megabytes, '×', { atMost: 1.25 });
const firstPage = median([0, 1, 2].map(() => governor('audit', 'list').ms));
report('audit list, first page of a million records', firstPage, 'ms', { atMost: 300 });
report('audit list, a filter that none of them match', governor('audit', 'list', '--decision', 'deny').ms, 'ms');
