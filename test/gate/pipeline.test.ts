import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { halt } from '../../src/gate/halt.ts';
import { agentScript, codeOf, eventually, governed, library, policyText } from './support.ts';

const RULES = `rules:
  - { effect: allow, resource: search }
  - { effect: review, resource: notify }
  - { effect: block, kind: input, match: { text: "*secret plan*" } }`;

test('each call is decided and recorded once', async () => {
  const { gate, decisions, json } = await governed(RULES, { deferTimeout: 0 });
  const verdicts = [];
  for (const tool of ['search', 'search', 'notify', 'other']) verdicts.push(await gate.decide({ tool, args: {} }));
  await gate.close();
  expect(verdicts.map(({ reasonCode }) => reasonCode)).toEqual([
    'permit.rule',
    'permit.rule',
    'defer.policy',
    'deny.default_or_forbid',
  ]);
  expect(new Set(verdicts.map(({ receiptId }) => receiptId)).size).toBe(4);
  expect(decisions().map(({ seq, agentId }) => [seq, agentId])).toEqual([0, 1, 2, 3].map((seq) => [seq, 'bot']));
  expect(await json('audit', 'verify')).toMatchObject([{ ok: true, entries: 4, signed: 4 }]);
});

test('input and output that no rule touches pass a default of block', async () => {
  const { gate } = await governed(RULES);
  const decide = async (kind, text) => (await gate.decide({ tool: kind, kind, args: { text } })).decision;
  expect([
    await decide('input', 'hi'),
    await decide('output', 'secret plan'),
    await decide('input', 'a secret plan'),
  ]).toEqual(['permit', 'permit', 'deny']);
});

test('observing refuses nothing and asks nobody, until a halt', async () => {
  const { gate, pending, operator } = await governed(RULES, { observe: true });
  expect(await gate.decide({ tool: 'notify' })).toMatchObject({
    decision: 'permit',
    reasonCode: 'permit.observed',
    observed: { reasonCode: 'defer.policy' },
  });
  expect(await gate.decide({ tool: 'other' })).toMatchObject({ decision: 'permit', observed: { decision: 'deny' } });
  await pending(0);
  await halt(operator, {});
  expect(await codeOf(gate.decide({ tool: 'search' }))).toBe('deny.halted');
});

test('a refusal is one line on stderr, and an idle gate lets the process end', async () => {
  const { node, write } = await governed(RULES);
  const calls = `for (const tool of ['search', 'notify', 'ot\\nher']) await gate.decide({ tool });`;
  write('loud.cjs', agentScript(calls, { quiet: false, deferTimeout: 0 }));
  write('quiet.cjs', agentScript(calls, { deferTimeout: 0 }));
  const { stdout, stderr, status } = await node(['loud.cjs']);
  expect([stdout, status]).toEqual(['', 0]);
  expect(stderr.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/deferred notify \(defer.policy\).*governor approvals approve [\da-f]{12}$/),
    expect.stringContaining('denied ot\\nher (deny.default_or_forbid)'),
  ]);
  expect((await node(['quiet.cjs'])).stderr).toBe('');
});

test.each(['store.db', 'audit'])('a call is denied when %s is unusable', async (name) => {
  const { gate, home } = await governed(RULES);
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, name), 'not what governor left here, and long enough to be read as a header');
  expect(await gate.decide({ tool: 'search' })).toMatchObject({ decision: 'deny', reasonCode: 'deny.error' });
});

test.each([undefined, null, {}, { tool: 5 }, 'search'])('a malformed call (%j) is denied, not thrown', async (call) => {
  const { gate } = await governed('default: allow');
  expect(await codeOf(gate.decide(call))).toBe('deny.error');
});

test('createGate says what it needs', async () => {
  await expect(library.createGate({ policy: 'security.yaml' })).rejects.toThrow('loadPolicy');
});

test("the gate's own home is out of bounds, whichever home the policy was loaded with", async () => {
  const { another, dir, home } = await governed('default: allow');
  const gate = await another({
    policy: await library.loadPolicy(join(dir, 'security.yaml'), { home: `${home}-else` }),
  });
  expect(await codeOf(gate.decide({ tool: 'write_file', args: { path: join(home, 'store.db') } }))).toBe('deny.risk');
});

test('a changed policy is picked up', async () => {
  const { gate, write } = await governed(RULES);
  write('security.yaml', policyText('default: allow'));
  await eventually(async () => expect(await codeOf(gate.decide({ tool: 'other' }))).toBe('permit.default'));
});

test('halt and resume hold from the moment they return, for one agent or all', async () => {
  const { gate, another, governor, events } = await governed(RULES);
  const other = await another({ agentId: 'other' });
  const codes = async () => [
    await codeOf(gate.decide({ tool: 'search' })),
    await codeOf(other.decide({ tool: 'search' })),
  ];
  expect(await codes()).toEqual(['permit.rule', 'permit.rule']);
  await governor(['halt', '--agent-id', 'bot', '--reason', 'incident']);
  expect(await codes()).toEqual(['deny.halted', 'permit.rule']);
  expect((await gate.decide({ tool: 'search' })).reason).toContain('incident');
  await governor(['halt']);
  expect(await governor(['resume', '--agent-id', 'bot'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Still halted'),
  });
  expect(await codes()).toEqual(['deny.halted', 'deny.halted']);
  expect((await governor(['resume'])).status).toBe(0);
  expect(await codes()).toEqual(['permit.rule', 'permit.rule']);
  expect(events().map(({ event }) => event)).toEqual(['halt', 'halt', 'resume', 'resume']);
  expect(events().every(({ by }) => by.length > 0)).toBe(true);
});
