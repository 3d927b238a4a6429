import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PolicyEngine } from '@microsoft/agent-governance-sdk';
import { evaluate, loadPolicy } from 'agent-governor';
import { BIN, median, report, scratch } from '../measure.ts';

const folder = scratch();
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

async function policyOf(rules: object[]) {
  const file = join(folder, 'rules.json');
  writeFileSync(file, JSON.stringify({ default: 'block', rules }, null, 1));
  return loadPolicy(file, { home: join(folder, 'home'), launchFolder: folder });
}

/** Times `count` calls, each of which must be permitted, and gives microseconds a call. */
function timer(count: number, isPermitted: (index: number) => boolean): () => number {
  return () => {
    const start = performance.now();
    for (let index = 0; index < count; index++) assert(isPermitted(index));
    return ((performance.now() - start) * 1000) / count;
  };
}

/** The two alternate, so that a busy machine slows both alike. */
const ratio = (one: () => number, other: () => number) => median(range(21).map(() => one() / other()));

const SHAPES = {
  'tool rules': {
    rule: (index: number) => ({ resource: `tool_${index}` }),
    call: (index: number) => ({ tool: `tool_${index}`, args: { amount: 5 } }),
  },
  'tool rules with a condition': {
    rule: (index: number) => ({ resource: `tool_${index}`, when: 'args.amount < 100' }),
    call: (index: number) => ({ tool: `tool_${index}`, args: { amount: 5 } }),
  },
  'host rules': {
    rule: (index: number) => ({ hosts: `*.site${index}.example` }),
    call: (index: number) => ({ tool: 'fetch', args: { url: `https://api.site${index}.example/` } }),
  },
  'path rules': {
    rule: (index: number) => ({ paths: `area${index}/**` }),
    call: (index: number) => ({ tool: 'read_file', args: { path: `area${index}/notes.md` } }),
  },
  'command rules': {
    rule: (index: number) => ({ commands: `job${index} start *` }),
    call: (index: number) => ({ tool: 'run_command', args: { command: `job${index} start --now` } }),
  },
};

/** Calls are spread over all the rules. */
async function timerWith(count: number, { rule, call }: (typeof SHAPES)[keyof typeof SHAPES]) {
  const policy = await policyOf(range(count).map((index) => ({ effect: 'allow', ...rule(index) })));
  const calls = range(count).map((index) => call(index));
  return timer(4000, (index) => evaluate(policy, calls[index % count]).decision === 'permit');
}

for (const [name, shape] of Object.entries(SHAPES)) {
  const few = await timerWith(10, shape);
  const manyToFew = ratio(await timerWith(1000, shape), few);
  report(`evaluate, 10 ${name}`, median(range(7).map(few)), 'µs');
  report(`evaluate, 1,000 ${name} against 10`, manyToFew, 'x', { atMost: 2 });
}

const peer = new PolicyEngine();
peer.loadPolicy({
  name: 'bench',
  agents: ['*'],
  default_action: 'deny',
  rules: range(1000).map((index) => ({ name: `r${index}`, condition: `tool == 'tool_${index}'`, ruleAction: 'allow' })),
});
const peerTimer = timer(100, (index) => peer.evaluatePolicy('bench', { tool: `tool_${index * 10}` }).allowed);
const peerToOurs = ratio(peerTimer, await timerWith(1000, SHAPES['tool rules']));
report('1,000 rules: @microsoft/agent-governance-sdk against governor', peerToOurs, 'x', { atLeast: 10 });

copyFileSync(join(import.meta.dirname, '../../security.example.yaml'), join(folder, 'security.yaml'));
mkdirSync(join(folder, 'home', 'cache'), { recursive: true });

function launch(args: string[], home: string): number {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, {
    cwd: folder,
    env: { ...process.env, GOVERNOR_HOME: join(folder, home) },
  });
  assert.equal(status, 0);
  return performance.now() - start;
}

const check = [BIN, 'check', 'run_command', '{"command":"git status && npm test"}'];
const againstEmpty = (home: string) =>
  ratio(
    () => launch(check, home),
    () => launch(['-e', ''], home),
  );
report('governor check against an empty node', againstEmpty('home'), 'x', { atMost: 3 });
report('governor check, with no cached policy', againstEmpty('no-home'), 'x');
