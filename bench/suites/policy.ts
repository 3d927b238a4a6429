import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PolicyEngine } from '@microsoft/agent-governance-sdk';
import { evaluate, loadPolicy } from 'agent-governor';
import { BIN, median, report, scratch, timeInF } from '../measure.ts';

const folder = scratch();
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

async function policyOf(rules: object[]) {
  const file = join(folder, 'rules.json');
  writeFileSync(file, JSON.stringify({ default: 'block', rules }, null, 1));
  return loadPolicy(file, { home: join(folder, 'home'), launchFolder: folder });
}

/** Microseconds a call. Calls are spread over all the rules, and each must be permitted. */
async function timeCalls(isPermitted: (index: number) => boolean, count = 10_000): Promise<number> {
  const { micros } = await timeInF(count, () => {
    for (let index = 0; index < count; index++) assert(isPermitted(index));
  });
  return micros;
}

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

const atThousand = new Map<string, number>();
for (const [name, { rule, call }] of Object.entries(SHAPES)) {
  const timeWith = async (count: number) => {
    const policy = await policyOf(range(count).map((index) => ({ effect: 'allow', ...rule(index) })));
    const calls = range(count).map(call);
    return timeCalls((index) => evaluate(policy, calls[index % count]).decision === 'permit');
  };
  const few = await timeWith(10);
  const many = await timeWith(1000);
  atThousand.set(name, many);
  report(`evaluate, 10 ${name}`, few, 'µs');
  report(`evaluate, 1,000 ${name} against 10`, many / few, 'x', { atMost: 2 });
}

const peer = new PolicyEngine();
peer.loadPolicy({
  name: 'bench',
  agents: ['*'],
  default_action: 'deny',
  rules: range(1000).map((index) => ({ name: `r${index}`, condition: `tool == 'tool_${index}'`, ruleAction: 'allow' })),
});
const peerMicros = await timeCalls(
  (index) => peer.evaluatePolicy('bench', { tool: `tool_${index * 10}` }).allowed,
  100,
);
const ours = atThousand.get('tool rules') ?? Number.NaN;
report('1,000 rules: @microsoft/agent-governance-sdk against governor', peerMicros / ours, 'x', { atLeast: 10 });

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
const againstEmpty = (home: string) => median(range(15).map(() => launch(check, home) / launch(['-e', ''], home)));
report('governor check against an empty node', againstEmpty('home'), 'x', { atMost: 3 });
report('governor check, with no cached policy', againstEmpty('no-home'), 'x');
