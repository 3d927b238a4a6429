import { expect, onTestFinished, test, vi } from 'vitest';
import { readPrivateKey } from '../../src/audit/keys.ts';
import { approve } from '../../src/gate/review/answers.ts';
import { issueToken, revokeToken } from '../../src/gate/tokens.ts';
import { codeOf, eventually, governed, keyFiles } from './support.ts';

const RULES = `default: allow
capabilities: { keys: [issuer.pub] }
rules: [{ effect: block, resource: read_secrets }, { effect: review, resource: refund }]`;
const files = keyFiles('issuer', 'stranger');

async function setUp() {
  const site = await governed(RULES, { files });
  const issue = async (grant, signer = 'issuer') =>
    (
      await issueToken(site.operator, readPrivateKey(files[`${signer}.key`]), {
        agentId: 'bot',
        lifetimeMs: 3_600_000,
        ...grant,
      })
    ).token;
  return { ...site, issue, decide: (capabilityToken, call) => site.gate.decide(call, { capabilityToken }) };
}

test('a token is issued, used, inspected and revoked from the CLI', async () => {
  const { governor, another, json, events } = await governed(RULES, { files });
  const token = (
    await governor(['token', 'issue', '--key', 'issuer.key', '--agent-id', 'bot', '--tool', 'read_*, docs.search'])
  ).stdout.trim();
  const gate = await another({ capabilityToken: token });
  const codes = (...tools) => Promise.all(tools.map((tool) => codeOf(gate.decide({ tool }))));
  expect(await codes('read_file', 'docs_search', 'read_secrets', 'refund')).toEqual([
    'permit.default',
    'permit.default',
    'deny.default_or_forbid',
    'deny.capability',
  ]);
  expect(await json('token', 'inspect', token)).toMatchObject([{ valid: true, tools: ['read_*', 'docs.search'] }]);
  await governor(['token', 'revoke', '-'], { input: `${token}\r\n` });
  expect(await codes('read_file')).toEqual(['deny.capability']);
  expect(await governor(['token', 'inspect', token])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('revoked'),
  });
  expect(events().map(({ event }) => event)).toEqual(['token.issued', 'token.revoked']);
  expect(JSON.stringify(events())).not.toContain(token);
});

test('a bad token is denied, with its cause', async () => {
  const { issue, decide } = await setUp();
  const good = await issue({ tools: ['*'] });
  const [header, , signature] = (await issue({ tools: ['x'] })).split('.');
  const payload = good.split('.')[1];
  const unsigned = Buffer.from('{"alg":"none","typ":"governor-capability+jwt"}').toString('base64url');
  for (const [token, cause] of [
    [undefined, 'has none'],
    ['junk', 'malformed'],
    [await issue({ tools: ['*'] }, 'stranger'), 'not signed'],
    [`${header}.${payload}.${signature}`, 'not signed'],
    [`${unsigned}.${payload}.`, 'not signed'],
    [await issue({ tools: ['*'], agentId: 'other' }), 'for the agent other'],
  ]) {
    expect(await decide(token, { tool: 'ping' })).toMatchObject({
      reasonCode: 'deny.capability',
      reason: expect.stringContaining(cause),
    });
  }
  expect(await codeOf(decide(good, { tool: 'ping' }))).toBe('permit.default');
  vi.setSystemTime(Date.now() + 3_602_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await decide(good, { tool: 'ping' })).reason).toContain('expired');
});

test('servers and tools both narrow', async () => {
  const { issue, decide } = await setUp();
  const calls = [
    { tool: 'a' },
    { tool: 'a', server: 'notes' },
    { tool: 'b', server: 'notes' },
    { tool: 'a', server: 'web' },
    { tool: 'a', reportedServer: 'notes' },
  ];
  const passes = async (grant) => {
    const token = await issue(grant);
    return Promise.all(calls.map(async (call) => (await decide(token, call)).decision === 'permit'));
  };
  expect(await passes({ servers: ['notes'] })).toEqual([false, true, true, false, false]);
  expect(await passes({ tools: ['a'] })).toEqual([true, true, false, true, true]);
  expect(await passes({ tools: ['a'], servers: ['notes'] })).toEqual([true, true, false, false, false]);
});

test('an approval does not outlive the token', async () => {
  const { issue, decide, pending, operator } = await setUp();
  const token = await issue({ tools: ['*'] });
  const waiting = decide(token, { tool: 'refund' });
  const [request] = await pending();
  await revokeToken(operator, token);
  await eventually(async () => expect(await codeOf(decide(token, { tool: 'ping' }))).toBe('deny.capability'));
  await approve(operator, request.token);
  expect(await codeOf(waiting)).toBe('deny.capability');
});
