import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { approve } from '../../src/gate/review/answers.ts';
import { codeOf, governed, library, policyText } from './support.ts';

const RULES = `default: review
principal: context.user
rules: [{ effect: review, resource: [refund, send_email] }]`;

const shell = (command) => ({ tool: 'run_command', args: { command } });
const refund = (args) => ({
  tool: 'refund',
  args: { orderId: 'A1', amount: 500, currency: 'USD', note: 'it broke', ...args },
});
const PAYEE = { payee: 'Acme Ltd', iban: 'DE89 3704 0044', toAccountId: 'a1', account: 5000, phone: '+1 555 0100' };
const OTHER_PAYEE = {
  payee: 'Other Ltd',
  iban: 'GB29 6016 1331',
  toAccountId: 'a2',
  account: 4999,
  phone: '+1 555 0199',
};
const write = (path) => ({ tool: 'write_file', args: { path, content: 'text' } });

test.each([
  {
    first: { tool: 'lookup', args: { q: 'a' } },
    covered: [{ tool: 'lookup', args: { q: 'b' } }],
    asked: [
      { tool: 'other', args: { q: 'a' } },
      { tool: 'lookup', args: { command: 'make' } },
      { tool: 'lookup', args: { q: 'a' }, context: { user: 'u2' } },
    ],
  },
  {
    first: refund(),
    covered: [refund({ orderId: 'B2', amount: 20, note: 'came late' })],
    asked: [
      refund({ amount: 501 }),
      refund({ amount: -1 }),
      refund({ amount: '5' }),
      refund({ currency: 'EUR' }),
      refund({ to: 'me' }),
    ],
  },
  {
    first: { tool: 'send_email', args: { to: 'Al <al@example.com>', body: 'Hi there' } },
    covered: [{ tool: 'send_email', args: { to: 'Al <al@example.com>', body: 'Bye now' } }],
    asked: [{ tool: 'send_email', args: { to: 'Bo <bo@example.com>', body: 'Hi there' } }],
  },
  {
    first: refund({ note: 'damaged' }),
    covered: [refund({ note: 'late' })],
    asked: [refund({ orderId: ['A1', 'A2'] })],
  },
  {
    first: refund(PAYEE),
    covered: [refund({ ...PAYEE, amount: 5 })],
    asked: Object.entries(OTHER_PAYEE).map(([key, value]) => refund({ ...PAYEE, [key]: value })),
  },
  {
    first: shell('npm run build'),
    covered: [shell('npm run build -- --watch')],
    asked: [
      shell('npm run deploy'),
      shell('npm run build && touch x'),
      shell('npm run build > out.txt'),
      shell('npm run build $MORE'),
    ],
  },
  {
    first: shell('python job.py'),
    covered: [shell('python  job.py')],
    asked: [shell('python other.py'), shell('python -c "print(1)"')],
  },
  {
    first: shell('git push origin topic'),
    covered: [shell('git push origin topic')],
    asked: [shell('git push origin main'), shell('git push --force origin topic')],
  },
  {
    first: refund({ url: 'https://shop.example/a' }),
    covered: [refund({ url: 'https://shop.example/b', amount: 5 })],
    asked: [refund({ url: 'https://shop.example/a', amount: 501 }), refund({ url: 'https://other.example/a' })],
  },
  { first: write('src/a.ts'), covered: [write('src/b.ts')], asked: [write('package.json'), write('src/../b.ts')] },
])('a grant for $first.args is narrow', async ({ first, covered, asked }) => {
  const { gate, pending, operator } = await governed(RULES, { deferTimeout: 0 });
  await gate.decide(first);
  const [{ token, pattern }] = await pending();
  expect((await approve(operator, token, { scope: 3_600_000 })).grant.pattern).toBe(pattern);
  for (const call of [first, ...covered])
    expect([call, await codeOf(gate.decide(call))]).toEqual([call, 'permit.approved']);
  for (const call of asked) expect([call, (await gate.decide(call)).decision]).toEqual([call, 'defer']);
});

test('a grant for a conversation frees its waiting calls, and no other', async () => {
  const { gate, pending, operator } = await governed(RULES);
  const ask = (id, q) => gate.decide({ tool: 'lookup', args: { q }, conversation: { id } });
  const mine = [ask('one', 'a'), ask('one', 'b')];
  void ask('two', 'c');
  const { token } = (await pending(3)).find(({ args }) => args.q === 'a');
  await approve(operator, token, { scope: 'conversation' });
  expect(await Promise.all([...mine, ask('one', 'd')].map(codeOf))).toEqual(Array(3).fill('permit.approved'));
  expect(await pending(1)).toMatchObject([{ args: { q: 'c' } }]);
});

test('a grant does not answer a second rule that matches later', async () => {
  const rules = `rules:
  - { effect: allow, resource: read_ticket, mark: untrusted }
  - { name: large, effect: review, resource: refund, when: args.amount > 100 }
  - { name: tainted, effect: review, resource: refund, after: untrusted }`;
  const { gate, pending, operator, governor } = await governed(rules, { deferTimeout: 0 });
  await gate.decide(refund());
  const [first] = await pending();
  expect(first.otherRules).toBeUndefined();
  await approve(operator, first.token, { scope: 3_600_000 });
  expect(await codeOf(gate.decide(refund()))).toBe('permit.approved');
  await gate.decide({ tool: 'read_ticket', args: {} });
  expect(await codeOf(gate.decide(refund()))).toBe('defer.policy');
  const [{ token }] = await pending();
  expect((await governor(['approvals', 'show', token])).stdout).toMatch(/^rule +large .*\n.*\nalso rule +tainted /m);
  await approve(operator, token, { scope: 3_600_000 });
  expect(await codeOf(gate.decide(refund({ amount: 200 })))).toBe('permit.approved');
});

test.each([refund(), shell('npm test'), shell('git push --force')])(
  'a grant for $args stays in its project, though another has the same agent id and home',
  async (call) => {
    const { gate, another, pending, operator, write, dir, home } = await governed(RULES, { deferTimeout: 0 });
    await gate.decide(call);
    await approve(operator, (await pending())[0].token, { scope: 3_600_000 });
    expect(await codeOf(gate.decide(call))).toBe('permit.approved');
    write('other/security.yaml', policyText(RULES));
    const policy = await library.loadPolicy(join(dir, 'other/security.yaml'), { home, launchFolder: dir });
    expect((await (await another({ policy })).decide(call)).decision).toBe('defer');
  },
);

test('a grant outlives a deploy where the policy is named through a link', async () => {
  const files = { 'v1/security.yaml': policyText(RULES), 'v2/security.yaml': policyText(RULES) };
  const { another, pending, operator, dir, home } = await governed(RULES, { deferTimeout: 0, files });
  async function deploy(release) {
    rmSync(join(dir, 'current'), { force: true });
    symlinkSync(release, join(dir, 'current'));
    const options = { home, launchFolder: join(dir, release) };
    return another({ policy: await library.loadPolicy(join(dir, 'current/security.yaml'), options) });
  }
  await (await deploy('v1')).decide(refund());
  await approve(operator, (await pending())[0].token, { scope: 3_600_000 });
  expect(await codeOf((await deploy('v2')).decide(refund({ amount: 5 })))).toBe('permit.approved');
});

test('grants are listed and revoked from the CLI', async () => {
  const { gate, pending, governor, json, events } = await governed(RULES, { deferTimeout: 0 });
  await gate.decide(refund());
  const [{ token, pattern }] = await pending();
  expect(pattern).toBe('refund, any orderId, amount up to 500, currency = "USD", any note');
  expect(await governor(['approvals', 'approve', token, '--for', 'ever'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('such as 1h'),
  });
  expect((await governor(['approvals', 'approve', token, '--for', '1h'])).stdout).toContain(pattern);
  expect(await codeOf(gate.decide(refund()))).toBe('permit.approved');
  const [{ id }] = await json('approvals', 'grants');
  expect((await governor(['approvals', 'revoke', id])).status).toBe(0);
  expect(await codeOf(gate.decide(refund()))).toBe('defer.policy');
  expect(events().map(({ event }) => event)).toEqual(['approval.approved', 'grant.revoked']);
});
