// What the loader adds to an agent: start-up, a tool turn, memory, and the start of a child that uses no SDK.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startLive } from '../live.ts';
import { BIN, median, report, scratch } from '../measure.ts';

const folder = scratch();
const home = join(folder, 'home');
const policy = join(folder, 'security.yaml');
const agent = join(import.meta.dirname, '../agents/turns.js');
const isModern = Number.parseInt(process.versions.node, 10) >= 24;
const env = { ...process.env, GOVERNOR_HOME: home, GOVERNOR_POLICY: policy, GOVERNOR_QUIET: '1' };
writeFileSync(policy, 'default: block\nrules:\n  - { effect: allow, resource: [search_docs, read_*] }\n');

const plain = (...args: string[]) => args;
const governed = (...args: string[]) => [BIN, 'run', '--', process.execPath, ...args];

function milliseconds(args: string[], variables = {}): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env: { ...env, ...variables } });
  if (status !== 0) throw new Error(String(stderr));
  return performance.now() - start;
}

function printed(args: string[]) {
  return JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: 'pipe' }));
}

/** Alternates the measurements, so that a busy machine slows all alike, and gives the median of each. */
function medians<Name extends string>(rounds: number, measures: Record<Name, () => number>): Record<Name, number> {
  const entries = Object.entries<() => number>(measures);
  const samples = Array.from({ length: rounds + 1 }, () => entries.map(([, measure]) => measure())).slice(1);
  return Object.fromEntries(
    entries.map(([name], index) => [name, median(samples.map((row) => row[index] ?? 0))]),
  ) as never;
}

async function timeTurns() {
  const agents = [plain, governed].map((way) => startLive(way(agent, 'turns'), { env }));
  const round = async (turns: number) => {
    const micros = await agents[0].ask(turns);
    return { micros, added: ((await agents[1].ask(turns)) / micros - 1) * 100 };
  };
  await round(8);
  const early = await round(400);
  await round(10_000);
  const rounds = [];
  for (let count = 0; count < 9; count++) rounds.push(await round(400));
  await Promise.all(agents.map((each) => each.end()));
  return {
    micros: median(rounds.map(({ micros }) => micros)),
    steady: median(rounds.map(({ added }) => added)),
    early: early.added,
  };
}

const start = medians(15, {
  plain: () => milliseconds(plain(agent, 'start')),
  cached: () => milliseconds(plain(agent, 'start'), { NODE_COMPILE_CACHE: join(folder, 'compile-cache') }),
  warm: () => milliseconds(governed(agent, 'start')),
  cold() {
    const coldHome = join(folder, 'cold');
    rmSync(coldHome, { recursive: true, force: true });
    return milliseconds(governed(agent, 'start'), { GOVERNOR_HOME: coldHome });
  },
});
report('plain agent, start to exit', start.plain, 'ms');
report('governed, launcher included, warm', start.warm / start.plain, 'x plain', { atMost: isModern ? 1 : 1.7 });
report('governed, first launch', start.cold / start.plain, 'x plain');
report('governed, against a plain agent with a compile cache too', start.warm / start.cached, 'x plain');

const preloaded = { GOVERNOR_RUN_ID: 'bench', NODE_OPTIONS: `--require "${join(BIN, '../../dist/register.cjs')}"` };
const child = medians(21, {
  plain: () => milliseconds(['-e', '']),
  preloaded: () => milliseconds(['-e', ''], preloaded),
});
report('added to a Node child that loads no SDK', child.preloaded - child.plain, 'ms', isModern ? { atMost: 15 } : {});

// Two processes of one program can differ by several percent for as long as they live, so there are several pairs.
const pairs = [];
for (let pair = 0; pair < 5; pair++) pairs.push(await timeTurns());
report("the SDK's own cost of a tool turn", median(pairs.map(({ micros }) => micros)), 'µs');
report('added to a tool turn', median(pairs.map(({ steady }) => steady)), '%', { atMost: 10 });
report('added to each of the first 400 turns, before V8 optimises', median(pairs.map(({ early }) => early)), '%');

// Early on, the figure depends on how far V8 has grown each process's young generation.
for (const turns of ['80', '4000']) {
  const memory = medians(3, {
    plain: () => printed(plain('--expose-gc', agent, 'memory', turns)),
    governed: () => printed(governed('--expose-gc', agent, 'memory', turns)),
  });
  const goal = isModern ? { atMost: 20 } : {};
  report(`resident memory added to the agent, after ${turns} turns`, memory.governed - memory.plain, 'MB', goal);
}
report('heap growth over a million calls', printed(governed('--expose-gc', agent, 'growth')), 'MB', { atMost: 1 });
