import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { NODE } from '../support/cli.ts';
import {
  connect,
  fixture,
  INJECTION,
  MODERN,
  mcpProject,
  proxied,
  RAW,
  rawProxy,
  serving,
  TAINTED,
  textOf,
  until,
} from './support.ts';

const call = async (client, name: string, args = {}, options?) =>
  textOf(await client.callTool({ name, arguments: args }, options));

async function expectModernGoverned(p, client) {
  expect(client.getProtocolEra()).toBe('modern');
  expect(client.getInstructions()).toBeUndefined();
  await client.listTools();
  expect(await call(client, 'echo', { text: 'hi', region: 'Zürich' })).toBe('hi');
  expect(await call(client, 'wipe')).toContain('deny.default_or_forbid');
  const advice = await call(client, 'consult', { text: TAINTED });
  expect(advice).toContain('Sales rose');
  expect(p.decisions().map(({ tool }) => tool)).toEqual(['echo', 'wipe', 'consult']);

  const stop = new AbortController();
  const lingering = call(client, 'linger', {}, { signal: stop.signal }).catch(() => 'aborted');
  await until(() => p.log('ran.log').includes('linger'));
  stop.abort();
  await lingering;
  await until(() => p.log('ran.log').includes('cancelled'));
  expect(p.log('ran.log')).toEqual(['echo', 'consult', 'consult', 'linger', 'cancelled']);
}

describe('revision 2026-07-28', () => {
  test('from stdio to stdio', async () => {
    const p = mcpProject();
    await expectModernGoverned(p, await connect(p, proxied('--', ...MODERN, 'stdio', INJECTION), { modern: true }));
  });

  test('from stdio to --url, with a header from the environment and a redirect', async () => {
    const p = mcpProject();
    p.env.TOKEN = 'sesame';
    const { url } = await serving(p, [...MODERN, 'http', INJECTION]);
    const proxy = proxied('--url', `${url}/old`, '--header', 'Authorization: Bearer ${TOKEN}');
    await expectModernGoverned(p, await connect(p, proxy, { modern: true }));

    expect((await rawProxy(p, ['--url', url]).ask('initialize', {})).error.message).toMatch(/401.*--header/);
    const unset = await p.governor(['proxy', '--url', url, '--header', 'Authorization: ${UNSET}']);
    expect(unset).toMatchObject({ status: 125, stderr: expect.stringContaining('${UNSET}, which is not set') });
  });

  test('from --listen to stdio, where clients that use the same ids are kept apart', async () => {
    const p = mcpProject();
    const { url } = await serving(p, proxied('--listen', '0', '--', ...MODERN, 'stdio', INJECTION));
    await expectModernGoverned(p, await connect(p, url, { modern: true }));

    const meetings = ['ann', 'bob'].map(async (text) => {
      const heard = [];
      const client = await connect(p, url, { modern: true });
      heard.push(await call(client, 'meet', { text }, { onprogress: ({ message }) => heard.push(message) }));
      return heard;
    });
    expect(await Promise.all(meetings)).toEqual([
      ['ann', 'ann'],
      ['bob', 'bob'],
    ]);
  });
});

describe('older revisions', () => {
  test('--url keeps a session, relays requests of the server, resumes a stream and ends the session', async () => {
    const p = mcpProject();
    const server = await serving(p, [NODE, fixture('session-server.mjs')]);
    const client = await connect(p, proxied('--url', server.url), { modern: true });
    expect(client.getProtocolEra()).toBe('legacy');
    expect(await call(client, 'echo', { message: 'hi' })).toBe('Echo: hi');
    expect(await call(client, 'trigger-sampling-request', { prompt: 'knock knock' })).toContain('knock knock');
    expect(await call(client, 'come-back')).toBe('resumed');
    const logged = new Promise((resolve) => client.setNotificationHandler('notifications/message', resolve));
    await call(client, 'toggle-simulated-logging');
    await logged;
    await client.close();
    await until(() => server.output.stdout.includes('session ended'));
  });

  test('--url fails a call plainly once the server has gone', async () => {
    const p = mcpProject();
    const server = await serving(p, [...MODERN, 'http']);
    server.child.kill();
    await server.done;
    expect((await rawProxy(p, ['--url', server.url]).call('echo')).error.message).toContain(
      `no answer from ${server.url}`,
    );
  });

  test('--listen gives each session a server of its own, and leaves none behind', async () => {
    const p = mcpProject();
    const proxy = await serving(p, proxied('--listen', '127.0.0.1:0', '--', ...RAW));
    const [first, second] = [await connect(p, proxy.url), await connect(p, proxy.url)];
    expect(await call(first, 'wipe')).toContain('deny.default_or_forbid');
    expect(p.survivors()).toHaveLength(2);
    await first.transport.terminateSession();
    await until(() => p.survivors().length === 1);
    expect(await call(second, 'echo')).toBe('ran echo');
    const fallenBack = await connect(p, proxy.url, { modern: true });
    expect(fallenBack.getProtocolEra()).toBe('legacy');

    proxy.child.kill('SIGTERM');
    expect((await proxy.done).signal).toBe('SIGTERM');
    expect(p.survivors()).toEqual([]);
  });
});

test('--listen refuses web pages and malformed requests before any server starts', async () => {
  const p = mcpProject();
  const { url } = await serving(p, proxied('--listen', '0', '--', ...RAW));
  const status = (headers, body = '{"jsonrpc":"2.0","id":1,"method":"initialize"}', method = 'POST') =>
    new Promise((resolve) => {
      const options = { method, headers: { 'content-type': 'application/json', ...headers } };
      request(url, options, (response) => resolve(response.resume().statusCode)).end(body);
    });
  expect(await status({ origin: 'https://page.example' })).toBe(403);
  expect(await status({ host: 'rebound.example' })).toBe(403);
  expect(await status({ 'content-type': 'text/plain' })).toBe(415);
  expect(await status({ 'mcp-session-id': 'unknown' })).toBe(404);
  expect(await status({}, '{"id":1,"id":2}')).toBe(400);
  expect(await status({}, '{"jsonrpc":"2.0","id":1,"method":"tools/list"}')).toBe(400);
  expect(await status({}, '', 'GET')).toBe(405);
  expect(p.log('pids.log')).toEqual([]);

  const taken = await p.governor(['proxy', '--listen', new URL(url).port, '--', ...RAW]);
  expect(taken).toMatchObject({ status: 125, stderr: expect.stringContaining('Choose another port') });
});

test('--listen in front of --url, with a review whose client hangs up', async () => {
  const p = mcpProject({
    'security.yaml': 'apiVersion: governor/v1\ndefault: allow\nrules: [{ effect: review, resource: meet }]\n',
  });
  const server = await serving(p, [...MODERN, 'http']);
  const { url } = await serving(
    p,
    proxied('--name', 'far', '--listen', '0', '--url', server.url, '--header', 'Authorization: Bearer sesame'),
  );
  for (const [earlier, modern] of [true, false].entries()) {
    const client = await connect(p, url, { modern });
    expect(await call(client, 'echo', { text: 'hi' })).toBe('hi');
    await new Promise((onprogress) => void call(client, 'meet', {}, { onprogress }).catch(() => {}));
    await client.close();
    await until(() => p.decisions().filter(({ reasonCode }) => reasonCode === 'deny.cancelled').length > earlier);
  }
  expect(p.log('ran.log')).toEqual(['echo', 'echo']);
});
