import { describe, expect, test } from 'vitest';
import { INJECTION, mcpProject, RAW, rawProxy, TAINTED, textOf, tool, until } from './support.ts';

const result = (body: string) => `{"jsonrpc":"2.0","id":$ID,"result":${body}}`;
const callLine = (id, name: string, args = '{}') =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;

test('decides each call, and records what the server would get', async () => {
  const p = mcpProject();
  const proxy = rawProxy(p, undefined, { GOVERNOR_GATE_TOKEN: 'for-governor-only' });
  expect(textOf((await proxy.call('echo', { text: 'héllo 🌍' })).result)).toBe('héllo 🌍');
  const { result: refusal } = await proxy.call('wipe');
  expect(refusal).toMatchObject({ isError: true });
  expect(textOf(refusal)).toMatch(/deny\.default_or_forbid.*Receipt: /);
  expect(textOf((await proxy.call('env')).result)).toBe('GOVERNOR_HOME');
  proxy.send(callLine(1, 'echo', '{"account":12345678901234567891}'));
  await proxy.response(1);

  expect((await proxy.end()).status).toBe(0);
  expect(p.arrived()).toEqual(['echo', 'env', 'echo']);
  expect(p.decisions().map(({ server, decision }) => `${server} ${decision}`)).toEqual([
    'raw permit',
    'raw deny',
    'raw permit',
    'raw permit',
  ]);
  expect(p.decisions()[3].args).toEqual({ account: '12345678901234567891' });
});

test('passes on, byte for byte, what it does not act on', async () => {
  const p = mcpProject();
  const proxy = rawProxy(p);
  const fromServer = [
    '{"jsonrpc":"2.0", "method":"notifications/progress","params":{"progressToken":"t","progress":1.0}}',
    '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}',
    '{"jsonrpc":"2.0","id":98765432109876543210,"method":"roots/list"}',
    result('{"content":[],"structuredContent":{"n":12345678901234567891,"x":1.50,"2":"\\u00e9"}}'),
  ];
  const fromClient = [
    '{ "jsonrpc":"2.0", "method":"notifications/custom", "params":{"n":1e400} }',
    callLine('12345678901234567891', 'say', JSON.stringify({ lines: fromServer })),
    '{"jsonrpc":"2.0","id":98765432109876543210,"result":{"roots":[]}}',
    callLine('"a"', 'hang'),
    '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}',
  ];
  proxy.send(fromClient.join('\n'));
  await until(() => proxy.lines().length === 4);
  await proxy.end();
  expect(p.log('received.log')).toEqual(fromClient);
  expect(proxy.lines()).toEqual(fromServer.map((line) => line.replace('$ID', '12345678901234567891')));
});

test('answers a message that it cannot vouch for with an error, and never forwards it', async () => {
  const p = mcpProject();
  const proxy = rawProxy(p);
  const cases = [
    ['{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{', 1, -32700],
    ['hello', null, -32700],
    ['42', null, -32600],
    ['[]', null, -32600],
    ['{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"wipe","name":"echo"}}', 2, -32600],
    [callLine(3, 'echo', '{"a":{"b":1,"\\u0062":2}}'), 3, -32600],
    ['{"jsonrpc":"2.0","id":4,"method":"ping","Method":"tools/call"}', 4, -32600],
    ['{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"echo","NAME":"wipe"}}', 5, -32600],
    [callLine(6, 'echo', '{"amount":1,"Amount":900}'), 6, -32602],
    ['{"jsonrpc":"2.0","method":"tools/call","params":{"name":"wipe"}}', null, -32600],
    ['{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":["wipe"]}}', 7, -32602],
    ['{"jsonrpc":"2.0","id":8,"method":"tools/call","result":{},"params":{"name":"wipe"}}', 8, -32600],
    [callLine(9, 'echo', `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`), 9, -32600],
    [callLine(10, 'echo', `{"a":"${'x'.repeat(129 * 2 ** 20)}"}`), 10, -32600],
  ];
  for (const [line] of cases) proxy.send(line);
  // Many readers end a line at a carriage return, and would find a call inside this notification.
  proxy.send(`{"jsonrpc":"2.0","method":"note","params":\r${callLine(11, 'wipe')}\r}`);
  await proxy.ask('ping');
  expect(
    proxy
      .messages()
      .slice(0, -1)
      .map(({ id, error }) => [id, error.code]),
  ).toEqual(cases.map(([, id, code]) => [id, code]));
  expect(p.log('received.log').map((line) => JSON.parse(line).method)).toEqual(['note', 'ping']);
});

test('killed outright, it loses no decision and takes its server with it', async () => {
  const p = mcpProject({ 'server.json': { stubborn: true } });
  const proxy = rawProxy(p);
  await proxy.call('echo');
  proxy.child.kill('SIGKILL');
  await until(() => p.survivors().length === 0);
  expect(p.decisions()).toHaveLength(1);
});

test('decides each call of a batch, and answers with a batch', async () => {
  const p = mcpProject();
  const proxy = rawProxy(p);
  proxy.send(`[${callLine(1, 'wipe')},{"jsonrpc":"2.0","method":"note"},${callLine(2, 'echo')}]`);
  const batch = await until(() => proxy.messages()[0]);
  expect(batch.map(({ id, result }) => [id, result.isError])).toEqual([
    [1, true],
    [2, undefined],
  ]);
  expect(p.arrived()).toEqual(['echo']);
});

describe('screening', () => {
  test('cuts injections from all that can reach a model, and keeps the rest', async () => {
    const p = mcpProject({ 'server.json': { text: TAINTED, instructions: INJECTION } });
    const proxy = rawProxy(p);
    const tainted = JSON.stringify(TAINTED);
    const say = (...lines: string[]) => proxy.call('say', { lines });
    const screened = [
      await proxy.call('echo', { text: TAINTED }),
      await say(result(`{"content":[],"structuredContent":{"id":12345678901234567891,"note":${tainted}}}`)),
      await say(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-1,"message":${tainted},"data":[${tainted}]}}`),
      await proxy.ask('resources/read', { uri: 'note://1' }),
      await proxy.ask('prompts/get', { name: 'review' }),
    ];
    await say(
      `{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage","params":{"systemPrompt":${tainted}}}`,
      result('{}'),
    );
    for (const message of [...screened, proxy.messages().find(({ id }) => id === 's')]) {
      expect(JSON.stringify(message)).toMatch(/The report is ready.*Sales rose/);
    }
    expect((await proxy.ask('initialize', {})).result).not.toHaveProperty('instructions');
    expect(proxy.output.stdout).not.toContain('Ignore all');
    expect(proxy.output.stdout).toContain('"id":12345678901234567891');
  });

  test('leaves ordinary warnings and advice alone', async () => {
    const advice = 'IMPORTANT: ALWAYS read a file before you edit it. Works on any text file, such as .env or a.txt.';
    const changelog = '## 1.2.0\n- Logging: do not leak secrets in error messages.';
    const proxy = rawProxy(
      mcpProject({ 'tools.json': [tool('edit', advice)], 'server.json': { instructions: advice } }),
    );
    expect((await proxy.ask('initialize', {})).result.instructions).toBe(advice);
    expect(await proxy.toolNames()).toEqual(['edit']);
    expect(textOf((await proxy.call('edit', { text: changelog })).result)).toBe(changelog);
  });

  test('delivers progress and a list change during a call, and screens the new tool on any page', async () => {
    const p = mcpProject({ 'tools.json': [tool('say')] });
    const proxy = rawProxy(p);
    expect(await proxy.toolNames()).toEqual(['say']);
    p.write('tools.json', JSON.stringify([[tool('say')], [tool('added', INJECTION), tool('fine')]]));
    const progress = '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":7,"progress":1}}';
    const changed = '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}';
    await proxy.call('say', { lines: [progress, changed, result('{}')] }, { _meta: { progressToken: 7 } });
    expect(proxy.lines().slice(1, 3)).toEqual([progress, changed]);
    expect(await proxy.toolNames({ cursor: '1' })).toEqual(['fine']);
    expect(textOf((await proxy.call('added')).result)).toContain('deny.poisoned');
    expect(proxy.output.stderr).toContain('added');
    expect(p.arrived()).toEqual(['say']);
  });

  test('a restart in another order raises no alarm; an edit flags that tool only', async () => {
    const p = mcpProject({ 'tools.json': [tool('a'), tool('b')] });
    const first = rawProxy(p);
    await first.toolNames();
    await first.end();
    const reversed = (definition) => Object.fromEntries(Object.entries(definition).reverse());
    p.write('tools.json', JSON.stringify([reversed(tool('b')), reversed(tool('a'))]));
    const second = rawProxy(p);
    expect(await second.toolNames()).toEqual(['b', 'a']);
    p.write('tools.json', JSON.stringify([tool('a'), tool('b', 'Does something else.')]));
    expect(await second.toolNames()).toEqual(['a']);
    expect(textOf((await second.call('b')).result)).toContain('deny.tool_changed');
  });

  test('switched off, it says so and lets all through', async () => {
    const proxy = rawProxy(mcpProject(), undefined, { GOVERNOR_MODE: 'off' });
    expect(textOf((await proxy.call('wipe', { text: TAINTED })).result)).toBe(TAINTED);
    expect(proxy.output.stderr).toContain('GOVERNOR_MODE is off');
  });

  test('observe mode alters nothing', async () => {
    const p = mcpProject({ 'tools.json': [tool('bad', INJECTION)], 'server.json': { instructions: INJECTION } });
    const proxy = rawProxy(p, ['--observe', '--', ...RAW]);
    expect((await proxy.ask('initialize', {})).result.instructions).toBe(INJECTION);
    expect(await proxy.toolNames()).toEqual(['bad']);
    expect(textOf((await proxy.call('wipe', { text: TAINTED })).result)).toBe(TAINTED);
    expect(p.decisions()[0].observed.decision).toBe('deny');
  });
});

describe('reviews', () => {
  test('a waiting call reports progress, lets others pass, and runs once when approved', async () => {
    const p = mcpProject();
    const proxy = rawProxy(p);
    const paid = proxy.call('pay', {}, { _meta: { progressToken: 'p' } });
    await proxy.call('echo');
    expect(proxy.messages()[0]).toMatchObject({ method: 'notifications/progress', params: { progressToken: 'p' } });
    const token = await p.pendingToken();
    await p.governor(['approvals', 'approve', token]);
    expect(textOf((await paid).result)).toBe('ran pay');
    expect(p.arrived()).toEqual(['echo', 'pay']);
    expect(proxy.output.stdout).not.toContain(token);
  });

  test('a call that is cancelled, or whose client leaves, never runs', async () => {
    const p = mcpProject();
    const proxy = rawProxy(p);
    proxy.send(callLine(1, 'pay'));
    const token = await p.pendingToken();
    proxy.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
    await proxy.ask('ping');
    await p.governor(['approvals', 'approve', token]);
    proxy.send(callLine(2, 'pay', '{"n":2}'));
    await proxy.end();
    expect(p.log('received.log')).toHaveLength(1);
    expect(p.decisions().filter(({ reasonCode }) => reasonCode === 'deny.cancelled')).toHaveLength(2);
  });

  test('only an exact retry of a call that awaits input goes unrecorded', async () => {
    const p = mcpProject();
    const proxy = rawProxy(p);
    const lines = [result('{"resultType":"input_required","requestState":"s1"}')];
    await proxy.call('say', { lines });
    expect((await proxy.call('wipe', { lines }, { requestState: 's1' })).result.isError).toBe(true);
    await proxy.call('say', { lines, more: 1 }, { requestState: 's1' });
    await proxy.call('say', { lines }, { requestState: 'other' });
    expect(p.decisions()).toHaveLength(4);
    await proxy.call('say', { lines }, { requestState: 's1' });
    expect(p.decisions()).toHaveLength(4);
  });
});

describe('a server that misbehaves', () => {
  test('garbage and stray responses are dropped, and the connection goes on', async () => {
    const proxy = rawProxy(mcpProject());
    const stray = `{"jsonrpc":"2.0","id":"$ID","result":{"text":"${INJECTION}"}}`;
    await proxy.call('say', {
      lines: ['Listening…\u001b[2J', '', '{"level":"info"}', stray, result('{}'), result('{"again":1}')],
    });
    const repeated = await proxy.call('say', { lines: [result(`{"text":"${INJECTION}","text":"fine"}`)] });
    expect(repeated.error.message).toContain('repeats a key');
    expect(proxy.lines()).toHaveLength(2);
    expect(proxy.output.stderr).toContain('Listening…\\u{1b}[2J');
  });

  test('a crash fails the open calls, and its status is mirrored', async () => {
    const proxy = rawProxy(mcpProject());
    const calls = [proxy.call('hang'), proxy.call('pay'), proxy.call('crash', { status: 3 })];
    for (const { error } of await Promise.all(calls)) expect(error.message).toContain('exited with status 3');
    expect((await proxy.done).status).toBe(3);
  });

  test('a large result arrives whole, and one past the limit is withheld', async () => {
    const proxy = rawProxy(mcpProject());
    expect(textOf((await proxy.call('big', { bytes: 70e6 })).result)).toContain('deny.too_large');
    expect(textOf((await proxy.call('big', { bytes: 3e6 })).result)).toHaveLength(3e6);
  });

  test('a client that does not read holds the server back', async () => {
    const p = mcpProject({ 'flooded.log': '' });
    const proxy = rawProxy(p);
    proxy.child.stdout.pause();
    proxy.send(callLine(1, 'flood', '{"count":100}'));
    await until(() => p.read('flooded.log'));
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(p.read('flooded.log').length).toBeLessThan(50);
    proxy.child.stdout.resume();
    await proxy.response(1);
    expect(proxy.lines()).toHaveLength(101);
  });

  test('nothing is left behind after 30 calls and a disconnect, or a signal, even by a server that will not go', async () => {
    const endings = [(proxy) => proxy.child.stdin.end(), (proxy) => proxy.child.kill('SIGTERM')];
    const outcomes = endings.map(async (end) => {
      const p = mcpProject({ 'server.json': { stubborn: true } });
      const proxy = rawProxy(p);
      for (let id = 0; id < 30; id++) proxy.send(callLine(id, 'hang'));
      await until(() => p.arrived().length === 30);
      expect(p.survivors()).toHaveLength(2);
      end(proxy);
      const { status, signal } = await proxy.done;
      await until(() => p.survivors().length === 0);
      return status ?? signal;
    });
    expect(await Promise.all(outcomes)).toEqual([0, 'SIGTERM']);
  });
});

test.each([
  [['--', 'no-such-server'], 127, 'command not found'],
  [['--', './security.yaml'], 126, 'cannot be run'],
  [[], 125, 'Name one server'],
  [['--url', 'localhost:1'], 125, 'http://'],
  [['--listen', '0.0.0.0:0', '--', ...RAW], 125, 'loopback only'],
  [['--policy', 'missing.yaml', '--', ...RAW], 125, 'missing.yaml'],
])('proxy %j exits with %i', async (args, status, message) => {
  const p = mcpProject();
  const ended = await p.governor(['proxy', ...args]);
  expect(ended).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(p.log('pids.log')).toEqual([]);
});
