import { createPublicKey, hash, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { project } from '../support/cli.ts';
import { send, startServer, until } from './support.ts';

const REFUND = { tool: 'refund', args: { amount: 500 } };

describe('credentials', () => {
  test('each operation takes its own role, and no other', async () => {
    const server = await startServer();
    await server.decide({ ...REFUND, deferTimeoutMs: 0 });
    const [{ token: request }] = await server.pending();
    const other = project();
    const foreign = (await other.governor(['serve', 'credential', '--operator', 'on-call'])).stdout.trim();
    const [header, claims, signature] = server.agent.split('.');
    const promoted = { ...JSON.parse(Buffer.from(claims, 'base64url').toString()), role: 'operator' };
    const edited = [header, Buffer.from(JSON.stringify(promoted)).toString('base64url'), signature].join('.');
    const tokens = {
      agent: server.agent,
      operator: server.operator,
      metrics: (await server.issue('metrics', 'scraper')).token,
    };

    const { paths } = (await send(`${server.url}/openapi.json`)).json;
    const operations = Object.entries<any>(paths).flatMap(([path, methods]) =>
      Object.entries<any>(methods).map(([method, { security }]) => ({ path, method, security })),
    );
    expect(operations.filter(({ security }) => !security).map(({ path }) => path)).toEqual(['/healthz']);
    for (const { path, method, security } of operations.filter(({ security }) => security)) {
      const statusWith = async (token?: string) =>
        (await send(server.url + path.replace('{id}', request), { token, body: method === 'post' ? {} : undefined }))
          .status;
      for (const token of [undefined, 'nonsense', foreign, edited]) expect(await statusWith(token), path).toBe(401);
      const allowed = security.flatMap(Object.keys);
      for (const [role, token] of Object.entries(tokens)) {
        if (!allowed.includes(role)) expect(await statusWith(token), `${role} ${path}`).toBe(403);
      }
    }
    expect((await server.asOperator('/v1/status')).json).toMatchObject({ approvals: [{ token: request }], halts: [] });
    expect((await server.asAgent('/v1/decide', { tool: 'search_docs', agentId: 'another' })).status).toBe(403);
  });

  test('one ends when it expires or is revoked, and none is written down', async () => {
    const server = await startServer();
    const [brief, revoked] = await Promise.all([server.issue('agent', 'a', '--ttl', '1s'), server.issue('agent', 'b')]);
    expect(await server.decide({ tool: 'search_docs' }, revoked.token)).toMatchObject({ decision: 'permit' });
    await server.place.governor(['token', 'revoke', revoked.id]);
    expect((await server.decide({ tool: 'search_docs' }, revoked.token)).error).toMatch(/revoked/);
    await until(async () =>
      expect((await server.decide({ tool: 'search_docs' }, brief.token)).error).toMatch(/expired/),
    );
    expect(JSON.stringify([server.place.auditLines(), server.process.output])).not.toMatch(/eyJ/);
  });
});

test('pages of other origins, and other host names, are refused', async () => {
  const { url, operator } = await startServer({ flags: ['--hostname', 'Governor.Internal'] });
  const statusWith = async (headers: object, path = '/v1/halt') =>
    (await send(url + path, { token: operator, headers, body: path === '/v1/halt' ? {} : undefined })).status;
  expect(await statusWith({ host: 'other.example' })).toBe(403);
  expect(await statusWith({ host: 'other.example' }, '/')).toBe(403);
  expect(await statusWith({ origin: 'http://localhost:1' })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
  expect((await send(`${url}/v1/status`, { token: operator })).json.halts).toEqual([]);
  expect(await statusWith({ host: 'pod.example' }, '/healthz')).toBe(200);
  expect(await statusWith({ host: 'governor.internal', origin: 'https://governor.internal' })).toBe(200);
});

describe('POST /v1/decide', () => {
  test('records the call, and signs the answer as the docs say', async () => {
    const server = await startServer();
    const body = JSON.stringify({
      tool: 'search_docs',
      args: { query: 'é' },
      context: { user: { id: 'u1' } },
      server: null,
    });
    const { json, text, headers } = await server.asAgent('/v1/decide', body);
    expect(server.decisions()).toMatchObject([
      { receiptId: json.receiptId, agentId: 'support-bot', principal: 'u1', decision: 'permit' },
    ]);
    const { jti } = JSON.parse(Buffer.from(server.agent.split('.')[1], 'base64url').toString());
    const message = `governor-gate/v1 /v1/decide ${jti} ${hash('sha256', body)} ${hash('sha256', text)}`;
    const key = createPublicKey(readFileSync(join(server.place.home, 'keys', 'gate.pub')));
    expect(verify(null, Buffer.from(message), key, Buffer.from(headers['governor-signature'], 'base64url'))).toBe(true);
  });

  test('says what is wrong with a bad request, and denies what is past a limit', async () => {
    const server = await startServer();
    const errorOf = async (body: unknown, options?: object) => {
      const { status, json } = await server.asAgent('/v1/decide', body, options);
      return `${status} ${json.error}`;
    };
    // Taken as a call without arguments, this would be checked only in part.
    expect(await errorOf({ tool: 'shell', arguments: { command: 'ls' } })).toMatch(/^400 .*"arguments"/);
    expect(await errorOf({})).toMatch(/^400 tool/);
    expect(await errorOf('{"tool":')).toMatch(/^400 .*not JSON/);
    expect(await errorOf({ tool: 'refund', args: '{"amount":500}' })).toMatch(/^400 args.*JSON text/);
    expect(await errorOf(Buffer.from('{"tool":"é"}', 'latin1'))).toMatch(/^400 .*UTF-8/);
    expect(await errorOf('{}', { headers: { 'content-length': 2 ** 27 } })).toMatch(/^413 .*96 MB/);
    expect(server.decisions()).toEqual([]);
    expect((await server.asAgent('/v1/decide', '\ufeff{"tool":"search_docs"}\r\n')).json.decision).toBe('permit');
    const deep = `{"tool":"search_docs","args":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect((await server.asAgent('/v1/decide', deep)).json.reasonCode).toBe('deny.too_large');
  });

  test('a review ends by an answer, by the client leaving, or by the server stopping', async () => {
    const server = await startServer();
    const { revision } = (await server.asOperator('/v1/status')).json;
    const news = server.asOperator(`/v1/status?after=${revision}`);
    const approved = server.decide(REFUND);
    const [{ token }] = (await news).json.approvals;
    await server.asOperator(`/v1/approvals/${token}/approve`, {});
    expect(await approved).toMatchObject({ reasonCode: 'permit.approved' });
    expect(JSON.stringify(await approved)).not.toContain(token);
    expect((await server.asOperator(`/v1/approvals/${token}/approve`, {})).status).toBe(409);
    expect((await server.asOperator('/v1/approvals/000/deny', {})).status).toBe(404);

    const leaving = new AbortController();
    void server.asAgent('/v1/decide', REFUND, { signal: leaving.signal }).catch(() => {});
    await server.pending();
    leaving.abort();
    await until(() => expect(server.decisions().at(-1).reasonCode).toBe('deny.cancelled'));

    const cutOff = server.decide(REFUND);
    await server.pending();
    server.process.child.kill('SIGTERM');
    expect(await cutOff).toMatchObject({ reasonCode: 'deny.cancelled' });
    expect((await server.process.done).status).toBe(0);
    expect(JSON.parse((await server.place.governor(['audit', 'verify', '--strict', '--json'])).stdout)).toEqual({
      ok: true,
      entries: 3,
      signed: 3,
    });
  });
});

test('answers fit the OpenAPI description, and pages, counts and metrics add up', async () => {
  const server = await startServer();
  const { paths } = (await send(`${server.url}/openapi.json`)).json;
  const seen = new Set(['/healthz', '/metrics']);
  async function ask(path: string, { id = '', query = '', body }: any = {}) {
    const { responses, tags } = paths[path][body ? 'post' : 'get'];
    const { status, json } = await send(server.url + path.replace('{id}', id) + query, {
      body,
      token: server[tags[0]],
    });
    expect(status, JSON.stringify(json)).toBe(200);
    z.fromJSONSchema(responses[200].content['application/json'].schema).parse(json);
    seen.add(path);
    return json;
  }

  for (let index = 0; index < 5; index++) await ask('/v1/decide', { body: { tool: 'search_docs', args: { index } } });
  const { receiptId } = await ask('/v1/decide', { body: { tool: 'drop"\n' } });
  for (const amount of [1, 2])
    await ask('/v1/decide', { body: { tool: 'refund', args: { amount }, deferTimeoutMs: 0 } });
  await ask('/v1/traits', { body: {} });
  await ask('/v1/screen', { body: { tool: 'search_docs', result: 'fine' } });
  for (const description of ['One.', 'Two.'])
    await ask('/v1/tools', { body: { serverAddress: 'notes', tools: [{ name: 'read_note', description }] } });

  const metrics = (await server.asOperator('/metrics')).text;
  expect(metrics).toContain(
    'governor_decisions_total{agent_id="support-bot",decision="permit",reason_code="permit.rule",tier="green"} 5\n',
  );
  for (const line of [
    'decision_seconds_count 8',
    'pending_approvals 2',
    'changed_pins 1',
    'store_up 1',
    'http_requests_total{operation="decide",status="200"} 8',
  ]) {
    expect(metrics).toContain(`\ngovernor_${line}\n`);
  }

  const [first, second] = (await ask('/v1/approvals')).approvals;
  await ask('/v1/approvals/{id}', { id: first.token });
  const { grant } = await ask('/v1/approvals/{id}/approve', { id: first.token, body: { scope: '1h' } });
  await ask('/v1/approvals/{id}/deny', { id: second.token, body: {} });
  await ask('/v1/halt', { body: { agentId: 'other' } });
  await ask('/v1/status');
  await ask('/v1/resume', { body: { agentId: 'other' } });
  await ask('/v1/grants/{id}/revoke', { id: grant.id, body: {} });
  const [pin] = (await ask('/v1/pins')).pins;
  await ask('/v1/pins/{id}/accept', { id: pin.id, body: { digest: pin.change.digest } });

  const page = await ask('/v1/audit', { query: '?tool=search_*&limit=3' });
  const rest = await ask('/v1/audit', { query: `?tool=search_*&limit=3&before=${page.next}` });
  expect([...page.records, ...rest.records].map(({ args }) => args.index)).toEqual([4, 3, 2, 1, 0]);
  expect(rest.next).toBeUndefined();
  for (const look of [1, 2]) {
    const { buckets } = await ask('/v1/audit/counts', { query: '?window=1h' });
    const totals = ['permit', 'defer', 'deny'].map((name) => buckets.reduce((sum, bucket) => sum + bucket[name], 0));
    expect(totals, `look ${look}`).toEqual([5, 2, 1]);
  }
  expect((await ask('/v1/receipts/{id}', { id: receiptId })).decision).toBe('deny');
  expect((await ask('/v1/audit/verification')).result).toMatchObject({ ok: true, entries: 8 });
  expect([...seen].sort()).toEqual(Object.keys(paths).sort());
});

test('a wrong method is named, and the audit takes how long ago', async () => {
  const server = await startServer();
  expect(await server.asAgent('/v1/decide', undefined)).toMatchObject({ status: 405, headers: { allow: 'POST' } });
  expect(await server.asOperator('/v1/receipts/a', {})).toMatchObject({ status: 405, headers: { allow: 'GET' } });
  await server.decide({ tool: 'search_docs' });
  const list = async (query) => (await server.asOperator(`/v1/audit?type=decision&${query}`)).json;
  expect((await list('since=1h')).records).toHaveLength(1);
  expect((await list('until=1h')).records).toHaveLength(0);
  expect((await list('since=yesterday')).error).toContain('how long ago');
});

test('serve refuses what would surprise its operator', async () => {
  const { place, url } = await startServer();
  const failureOf = async (args: string[], env = {}) => {
    const { status, stderr } = await place.governor(['serve', ...args], { env });
    return `${status} ${stderr}`;
  };
  const [taken, open, off, roles] = await Promise.all([
    failureOf(['--listen', new URL(url).port]),
    failureOf(['--listen', '0.0.0.0:0']),
    failureOf(['--listen', '0'], { GOVERNOR_MODE: 'off' }),
    failureOf(['credential', '--agent', 'a', '--operator', 'b']),
  ]);
  expect(taken).toMatch(/^2 .*the port is in use/);
  expect(open).toMatch(/^2 .*add --hostname/);
  expect(off).toMatch(/^2 .*cannot be off/);
  expect(roles).toMatch(/^2 .*Give one of/);
});
