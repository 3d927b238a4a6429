import { createHmac, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readPrivateKey } from '../../src/audit/keys.ts';
import { halt, resume } from '../../src/gate/halt.ts';
import { approve, deny, showApproval } from '../../src/gate/review/answers.ts';
import { NODE } from '../support/cli.ts';
import { agentScript, codeOf, eventually, governed, keyFiles, policyText } from './support.ts';

const RULES = `principal: context.user
rules:
  - { effect: allow, resource: search }
  - { name: refunds, effect: review, resource: refund, reason: Refunds need a second look. }`;

const refund = (args = { amount: 500 }, more = {}) => ({ tool: 'refund', args, ...more });

describe('a waiting call', () => {
  test('is shown whole, lets its siblings pass, and runs when approved from the CLI', async () => {
    const { gate, pending, governor, json, events, decisions } = await governed(RULES);
    const note = `${'long '.repeat(5000)}the end\n\x1b[2Jrule       forged`;
    const onWait = vi.fn();
    const waiting = gate.decide(refund({ amount: 500, password: 'hunter2hunter2', note }, { agent: 'Billing' }), {
      onWait,
    });
    const [{ token }] = await pending();
    expect(await codeOf(gate.decide({ tool: 'search' }))).toBe('permit.rule');

    const [listed, shown] = await Promise.all([json('approvals', 'list'), governor(['approvals', 'show', token])]);
    expect(listed).toMatchObject([
      { token, tool: 'refund', agent: 'Billing', args: { note }, rule: { name: 'refunds' } },
    ]);
    for (const part of ['Billing (bot)', 'the end', '\\u{1b}[2J', 'refunds (', 'second look'])
      expect(shown.stdout).toContain(part);
    expect(shown.stdout).not.toMatch(/hunter2|\x1b|^rule +forged/m);

    expect((await governor(['approvals', 'approve', token])).status).toBe(0);
    const verdict = await waiting;
    expect(verdict).toMatchObject({ decision: 'permit', reasonCode: 'permit.approved' });
    expect(onWait).toHaveBeenCalledOnce();
    expect(await governor(['approvals', 'approve', token])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('taken that answer'),
    });
    expect(events().map(({ event, details }) => [event, details.approval])).toEqual([
      ['approval.requested', token],
      ['approval.approved', token],
    ]);
    expect(decisions().map(({ reasonCode }) => reasonCode)).toEqual(['permit.rule', 'permit.approved']);
  });

  test("hears a denial's reason, but never its token", async () => {
    const { gate, pending, governor } = await governed(RULES);
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    await governor(['approvals', 'deny', token, '--reason', 'Offer credit.']);
    expect(await waiting).toMatchObject({
      reasonCode: 'deny.rejected',
      reason: expect.stringContaining('Offer credit.'),
    });
    expect(JSON.stringify(await waiting)).not.toContain(token);
  });

  test.each([
    ['deny.cancelled', ({ controller }) => controller.abort()],
    ['deny.cancelled', ({ gate }) => gate.close()],
    ['deny.halted', ({ operator }) => halt(operator, {}).then(() => resume(operator, {}))],
  ])('ends as %s, and a late approval is refused', async (code, end) => {
    const site = await governed(RULES);
    const controller = new AbortController();
    const waiting = site.gate.decide(refund(), { signal: controller.signal });
    const [{ token }] = await site.pending();
    await end({ ...site, controller });
    expect(await codeOf(waiting)).toBe(code);
    await expect(approve(site.operator, token)).rejects.toThrow('Nothing was changed');
    expect(site.decisions()).toMatchObject([{ reasonCode: code }]);
  });

  test('times out', async () => {
    const { gate, store, operator } = await governed(RULES, { deferTimeout: '30ms' });
    expect(await codeOf(gate.decide(refund()))).toBe('deny.timeout');
    const [{ token }] = await store.approvals.list({ includeClosed: true });
    await expect(approve(operator, token)).rejects.toThrow('timed out');
  });

  test('keeps its process alive, and ends with it', async () => {
    const body = `process.on('SIGTERM', () => process.exit(0)); await gate.decide({ tool: 'refund' });`;
    const { start, pending, operator, decisions } = await governed(RULES, {
      files: { 'agent.cjs': agentScript(body) },
    });
    for (const signal of ['SIGKILL', 'SIGTERM']) {
      const { child, output, done } = start([NODE, 'agent.cjs']);
      const [{ token }] = await pending();
      await eventually(() => expect(output.stderr).toContain(`governor approvals approve ${token}`));
      child.kill(signal);
      await done;
      await pending(0);
      await expect(approve(operator, token)).rejects.toThrow('its agent stopped');
    }
    expect(decisions().at(-1)).toMatchObject({ reasonCode: 'deny.cancelled' });
  });

  test('is still stopped by a block that was added meanwhile', async () => {
    const { gate, pending, operator, write } = await governed(RULES);
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    write('security.yaml', policyText('default: block'));
    await eventually(async () => expect((await gate.decide({ tool: 'search' })).decision).toBe('deny'));
    await approve(operator, token);
    expect(await codeOf(waiting)).toBe('deny.default_or_forbid');
  });

  test('does not run with arguments that were changed meanwhile', async () => {
    const { gate, pending, operator } = await governed(RULES);
    const args = { amount: 5 };
    const waiting = gate.decide(refund(args));
    const [{ token }] = await pending();
    args.amount = 5000;
    await approve(operator, token);
    expect(await codeOf(waiting)).toBe('deny.rejected');
  });
});

describe('with a timeout of 0', () => {
  test('one request stays pending, and its approval passes the same call once', async () => {
    const { gate, pending, operator } = await governed(RULES, { deferTimeout: 0 });
    const call = refund({ amount: 500, order: 'A' }, { context: { user: 'u1' } });
    expect([await codeOf(gate.decide(call)), await codeOf(gate.decide(call))]).toEqual([
      'defer.policy',
      'defer.policy',
    ]);
    await approve(operator, (await pending())[0].token);
    expect(await codeOf(gate.decide({ ...call, args: { amount: 501, order: 'A' } }))).toBe('defer.policy');
    expect(await codeOf(gate.decide({ ...call, context: { user: 'u2' } }))).toBe('defer.policy');
    expect(await codeOf(gate.decide({ ...call, server: 'else' }))).toBe('defer.policy');
    expect(await codeOf(gate.decide(call, { agentId: 'other' }))).toBe('defer.policy');
    expect(await codeOf(gate.decide({ ...call, args: { order: 'A', amount: 500 } }))).toBe('permit.approved');
    expect(await codeOf(gate.decide(call))).toBe('defer.policy');
  });

  test('a denial, also of an unused approval, reaches the next attempt', async () => {
    const { gate, pending, operator } = await governed(RULES, { deferTimeout: 0 });
    await gate.decide(refund());
    const [{ token }] = await pending();
    await approve(operator, token);
    await deny(operator, token, { reason: 'Wrong order.' });
    expect((await gate.decide(refund())).reason).toContain('Wrong order.');
  });

  test('an approval expires', async () => {
    const { gate, pending, operator, store } = await governed(RULES, { deferTimeout: 0 });
    await gate.decide(refund());
    const [{ token }] = await pending();
    await approve(operator, token);
    vi.setSystemTime(Date.now() + 3_601_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await codeOf(gate.decide(refund()))).toBe('defer.policy');
    expect((await showApproval(store, token)).state).toBe('expired');
  });

  test('processes racing for one approval run it once', async () => {
    const body = `console.log((await gate.decide({ tool: 'refund' })).reasonCode);`;
    const { gate, pending, operator, node } = await governed(RULES, {
      deferTimeout: 0,
      files: { 'a.cjs': agentScript(body, { deferTimeout: 0 }) },
    });
    await gate.decide({ tool: 'refund' });
    await approve(operator, (await pending())[0].token);
    const outputs = await Promise.all([node(['a.cjs']), node(['a.cjs'])]);
    expect(outputs.map(({ stdout }) => stdout.trim()).sort()).toEqual(['defer.policy', 'permit.approved']);
  });
});

describe('an edit to the store that approves nothing', () => {
  test.each([
    [0, true],
    [60_000, true],
    [60_000, false],
  ])('a request that is only marked as used (timeout %i, open %s)', async (deferTimeout, isOpen) => {
    const { gate, pending, store } = await governed(RULES, { deferTimeout });
    const first = gate.decide(refund());
    const [{ token }] = await pending();
    await store.approvals.update(await store.approvals.get(token), () => ({ state: 'used', isOpen }));
    expect((await (deferTimeout === 0 ? gate.decide(refund()) : first)).decision).not.toBe('permit');
  });

  test.each([
    ['"amount":500', '"amount":5'],
    ['"tool":"refund"', '"tool":"search"'],
  ])('a request that showed the approver another call (%s)', async (real, shown) => {
    const { gate, pending, store, operator } = await governed(RULES, { deferTimeout: 0 });
    await gate.decide(refund());
    await store.driver.query('UPDATE approvals SET request = replace(request, ?, ?)', real, shown);
    await approve(operator, (await pending())[0].token);
    expect(await codeOf(gate.decide(refund()))).toBe('defer.policy');
  });
});

describe('approvers', () => {
  const QUORUM = `approvers: { finance: finance.pub, lead: lead.pub }
rules: [{ effect: review, resource: refund, approvers: [finance, lead], quorum: 2 }]`;
  const files = keyFiles('finance', 'lead', 'stranger');
  const key = (name) => ({ key: readPrivateKey(files[`${name}.key`]) });

  test('each key counts once, and no other counts at all', async () => {
    const { gate, pending, operator, governor } = await governed(QUORUM, { files });
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    await expect(approve(operator, token)).rejects.toThrow('--key');
    await expect(approve(operator, token, key('stranger'))).rejects.toThrow('none of');
    await expect(approve(operator, token, { ...key('lead'), scope: 60_000 })).rejects.toThrow('each call');
    await approve(operator, token, key('finance'));
    expect(await approve(operator, token, key('finance'))).toMatchObject({
      state: 'pending',
      quorums: [{ signed: ['finance'] }],
    });
    await governor(['approvals', 'approve', token, '--key', 'lead.key']);
    expect(await waiting).toMatchObject({ reasonCode: 'permit.approved', reason: 'Approved by finance, lead.' });
  });

  test('a state written to the store stands in for no signature', async () => {
    const { gate, pending, store, operator } = await governed(QUORUM, { files });
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    await approve(operator, token, key('lead'));
    await store.approvals.update(await store.approvals.get(token), ({ votes: [vote] }) => ({
      state: 'approved',
      votes: [vote, { ...vote, approver: 'finance' }],
    }));
    expect(await codeOf(waiting)).toBe('deny.rejected');
  });

  test.each([0, 60_000])('an approval reopened in the store is not used again (timeout %i)', async (deferTimeout) => {
    const { gate, another, pending, store, operator } = await governed(QUORUM, { files, deferTimeout });
    const first = gate.decide(refund());
    const [{ token, quorums }] = await pending();
    expect(quorums).toMatchObject([{ rule: 'review refund' }]);
    for (const name of ['finance', 'lead']) await approve(operator, token, key(name));
    expect(await codeOf(deferTimeout === 0 ? gate.decide(refund()) : first)).toBe('permit.approved');
    const reopened = { state: 'approved', isOpen: true, waiter: undefined };
    await store.approvals.update(await store.approvals.get(token), () => reopened);
    expect(await (await another()).decide(refund())).toMatchObject({
      reasonCode: 'deny.rejected',
      reason: 'Its approval has been used before.',
    });
  });

  test('votes on a request that was edited in the store approve nothing', async () => {
    const { gate, pending, store, operator } = await governed(QUORUM, { files });
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    await store.driver.query(`UPDATE approvals SET request = replace(request, '"amount":500', '"amount":5')`);
    for (const name of ['finance', 'lead']) await approve(operator, token, key(name));
    expect(await codeOf(waiting)).toBe('deny.rejected');
  });

  test('an approval does not stand in for approvers who were named meanwhile', async () => {
    const { gate, pending, operator, write } = await governed(RULES, { files });
    const waiting = gate.decide(refund());
    const [{ token }] = await pending();
    write('security.yaml', policyText(QUORUM));
    await eventually(async () => expect((await gate.decide({ tool: 'search' })).decision).toBe('deny'));
    await approve(operator, token);
    expect(await codeOf(waiting)).toBe('deny.rejected');
  });
});

describe('the webhook', () => {
  async function receiver(status) {
    const posts = [];
    const server = createServer(async (request, response) => {
      const body = await text(request);
      const { headers } = request;
      posts.push({
        body,
        signature: headers['webhook-signature'],
        signed: [headers['webhook-id'], headers['webhook-timestamp'], body].join('.'),
      });
      response.writeHead(status).end();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    return {
      url: `http://127.0.0.1:${server.address().port}/hook`,
      first: () => eventually(() => (expect(posts).toHaveLength(1), posts[0])),
    };
  }

  test('is signed with the secret, masks secrets and mentions nobody', async () => {
    const { url, first } = await receiver(200);
    vi.stubEnv('HOOK_SECRET', 'shared');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { gate, pending } = await governed(`${RULES}\nnotify: { url: "${url}", secretEnv: HOOK_SECRET }`, {
      deferTimeout: 0,
    });
    await gate.decide(refund({ note: '<!channel>', password: 'hunter2hunter2' }));
    const { body, signature, signed } = await first();
    expect(signature).toBe(`v1,${createHmac('sha256', 'shared').update(signed).digest('base64')}`);
    expect(JSON.parse(body)).toMatchObject({
      text: expect.stringContaining('&lt;!channel&gt;'),
      data: { token: (await pending())[0].token },
    });
    expect(body).not.toContain('hunter2');
  });

  test('is signed with the audit key otherwise, and its failure changes nothing', async () => {
    const { url, first } = await receiver(500);
    const { gate, pending, operator, home } = await governed(`${RULES}\nnotify: { url: "${url}" }`);
    const waiting = gate.decide(refund());
    const { signature, signed } = await first();
    const publicKey = readFileSync(join(home, 'keys', 'audit.pub'));
    expect(verify(null, Buffer.from(signed), publicKey, Buffer.from(signature.slice('v1a,'.length), 'base64'))).toBe(
      true,
    );
    await approve(operator, (await pending())[0].token);
    expect(await codeOf(waiting)).toBe('permit.approved');
  });
});
