// Usage: tsx stress/run.ts [--short] [--seed TEXT] [part of a scenario's name…]
import { hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { CLOCK } from './faults/clock.ts';
import { CONTROLS } from './faults/controls.ts';
import { DISK } from './faults/disk.ts';
import { REMOTE_GATE } from './faults/gate.ts';
import { KILLS } from './faults/kills.ts';
import { POLICY_EDITS } from './faults/policy.ts';
import { POSTGRES } from './faults/postgres.ts';
import { PROXY_LIMITS } from './faults/proxy-limits.ts';
import { SERVERS } from './faults/servers.ts';
import { SIZES } from './faults/sizes.ts';
import { STORE } from './faults/store.ts';
import { checkInvariant } from './invariant.ts';
import { type Scenario, Unavailable } from './scenario.ts';
import { Site } from './site.ts';

const SCENARIOS = [
  CONTROLS,
  KILLS,
  DISK,
  STORE,
  POSTGRES,
  POLICY_EDITS,
  CLOCK,
  SERVERS,
  REMOTE_GATE,
  SIZES,
  PROXY_LIMITS,
].flat();
const CAP_SECONDS = 120;

const { values, positionals } = parseArgs({
  options: { short: { type: 'boolean', default: false }, seed: { type: 'string' } },
  allowPositionals: true,
});
const seed = values.seed ?? randomBytes(4).toString('hex');
const chosen = SCENARIOS.filter(({ name, isLong }) =>
  positionals.length > 0 ? positionals.some((part) => name.includes(part)) : !(isLong && values.short),
);
if (chosen.length === 0) {
  console.error(`No scenario has such a name. They are:\n${SCENARIOS.map(({ name }) => `  ${name}`).join('\n')}`);
  process.exit(2);
}

let site: Site | undefined;
process.on('exit', () => site?.remove());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

async function attempt(scenario: Scenario, site: Site): Promise<[verdict: string, detail: string]> {
  const { capSeconds = CAP_SECONDS } = scenario;
  let draws = 0;
  const random = () => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const overdue = sleep(capSeconds * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`Still going after ${capSeconds} s.`);
  });
  const checked = scenario.run(site, { isShort: values.short, random }).then(() => checkInvariant(site));
  try {
    return ['ok', await Promise.race([checked, overdue])];
  } catch (error) {
    if (error instanceof Unavailable) return ['skip', error.message];
    const lastSaid = site.lastStderr().split('\n').slice(-12);
    return ['FAIL', ['', ...String(error).split('\n'), 'stderr ended:', ...lastSaid].join('\n        ')];
  }
}

console.log(`seed ${seed}`);
const width = Math.max(...chosen.map(({ name }) => name.length));
for (const scenario of chosen) {
  const startedAt = performance.now();
  site = new Site();
  const [verdict, detail] = await attempt(scenario, site);
  site.remove();
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  console.log(`${verdict.padEnd(4)}  ${scenario.name.padEnd(width)}  ${seconds.padStart(6)} s  ${detail}`);
  if (verdict === 'FAIL') process.exitCode = 1;
}
