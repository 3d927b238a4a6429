import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { approve } from '../../src/gate/review/answers.ts';
import { NODE } from '../support/cli.ts';
import { agentScript, codeOf, eventually, governed } from './support.ts';

const REFUNDS = `principal: context.user
rules:
  - { effect: allow, resource: refund, limit: { sum: args.amount, max: 100, per: 24h, by: principal } }
  - { effect: review, resource: refund, when: has(args.large) }
  - { effect: block, resource: refund, when: has(args.fraud) }`;

const refund = (amount, user = 'u1', more = {}) => ({ tool: 'refund', args: { amount, ...more }, context: { user } });

test('a sum is held per principal and agent, across restarts, and says when to try again', async () => {
  const { gate, another } = await governed(REFUNDS);
  expect(await codeOf(gate.decide(refund(60)))).toBe('permit.rule');
  await gate.close();
  const restarted = await another();
  expect(await restarted.decide(refund(41))).toMatchObject({
    reasonCode: 'deny.limit',
    guard: 'limit',
    rule: { line: 5 },
    reason: expect.stringContaining('Try again in 24h'),
  });
  expect((await restarted.decide(refund(101))).reason).toContain('Waiting will not help');
  expect(await codeOf(restarted.decide(refund(100, 'u2')))).toBe('permit.rule');
  expect(await codeOf(restarted.decide(refund(100), { agentId: 'other' }))).toBe('permit.rule');
  expect(await codeOf(restarted.decide(refund(40)))).toBe('permit.rule');
});

test('amounts that cannot be counted are denied, and no refusal spends', async () => {
  const { gate } = await governed(REFUNDS, { deferTimeout: 0 });
  for (const amount of [-1, '5', null, undefined, Number.NaN, Infinity, [1], true, 1e308]) {
    expect(await codeOf(gate.decide(refund(amount)))).toBe('deny.limit');
  }
  expect(await codeOf(gate.decide({ tool: 'refund', args: { amount: 1 } }))).toBe('deny.limit');
  expect(await codeOf(gate.decide(refund(50, 'u1', { fraud: true })))).toBe('deny.default_or_forbid');
  expect(await codeOf(gate.decide(refund(50, 'u1', { large: true })))).toBe('defer.policy');
  expect(await codeOf(gate.decide(refund(100)))).toBe('permit.rule');
});

test('a call that could not be recorded spends nothing', async () => {
  const { gate, home } = await governed(REFUNDS);
  writeFileSync(join(home, 'audit'), '');
  expect(await codeOf(gate.decide(refund(100)))).toBe('deny.error');
  rmSync(join(home, 'audit'));
  expect(await codeOf(gate.decide(refund(100)))).toBe('permit.rule');
});

test('a limit is checked before a review and again after it', async () => {
  const { gate, pending, operator } = await governed(REFUNDS);
  expect(await codeOf(gate.decide(refund(101, 'u1', { large: true })))).toBe('deny.limit');
  const waiting = gate.decide(refund(60, 'u1', { large: true }));
  const [{ token }] = await pending();
  await gate.decide(refund(60));
  await approve(operator, token);
  expect(await codeOf(waiting)).toBe('deny.limit');
});

test('an observing limit only notes what it would do', async () => {
  const { gate } = await governed(
    'rules: [{ effect: allow, resource: ping, observe: true, limit: { calls: 1, per: 1h } }]',
  );
  expect(await codeOf(gate.decide({ tool: 'ping' }))).toBe('permit.rule');
  expect(await gate.decide({ tool: 'ping' })).toMatchObject({
    reasonCode: 'permit.observed',
    observed: { reasonCode: 'deny.limit' },
  });
});

test('8 processes racing for a limit of 1,000 get exactly 1,000', async () => {
  const body = `const codes = {};
    for (let n = 0; n < 200; n++) { const { reasonCode } = await gate.decide({ tool: 'ping' }); codes[reasonCode] = (codes[reasonCode] ?? 0) + 1; }
    console.log(JSON.stringify(codes));`;
  const { node } = await governed('rules: [{ effect: allow, resource: ping, limit: { calls: 1000, per: 1h } }]', {
    files: { 'race.cjs': agentScript(body) },
  });
  const counts = (await Promise.all(Array.from({ length: 8 }, () => node(['race.cjs'])))).map(({ stdout }) =>
    JSON.parse(stdout),
  );
  const total = (code) => counts.reduce((sum, codes) => sum + (codes[code] ?? 0), 0);
  expect([total('permit.rule'), total('deny.limit')]).toEqual([1000, 600]);
});

test('kill -9 in the midst of writing leaves the store usable', async () => {
  const body = `for (let n = 0; n < 20000; n++) {
    await gate.decide({ tool: n % 2 ? 'ping' : 'ask', args: { n } });
    if (n === 20) require('fs').writeSync(1, 'busy');
  }`;
  const { start, gate, store } = await governed(
    'rules: [{ effect: allow, resource: ping, limit: { calls: 1000000, per: 1h } }, { effect: review, resource: ask }]',
    { files: { 'busy.cjs': agentScript(body, { deferTimeout: 0 }) } },
  );
  for (let round = 0; round < 3; round++) {
    const { child, output, done } = start([NODE, 'busy.cjs']);
    await eventually(() => expect(output.stdout).toBe('busy'));
    child.kill('SIGKILL');
    await done;
    expect(await codeOf(gate.decide({ tool: 'ping' }))).toBe('permit.rule');
  }
  expect(await store.driver.query('PRAGMA integrity_check')).toMatchObject([{ integrity_check: 'ok' }]);
});
