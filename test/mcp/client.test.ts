import { describe, expect, test } from 'vitest';
import { BIN, NODE } from '../support/cli.ts';
import { INJECTION, MODERN, mcpProject, official, POLICY, RAW, rawProxy, TAINTED, tool, until } from './support.ts';

const MODULES = {
  '1.x': ['@modelcontextprotocol/sdk/client/index.js', '@modelcontextprotocol/sdk/client/stdio.js'],
  '2.x': ['@modelcontextprotocol/client', '@modelcontextprotocol/client/stdio'],
};

/** A program that runs `body` with a connected client, and prints what it puts in `seen`. */
function program(body: string, { version = '2.x', format = 'mjs', server = RAW, options = {} } = {}) {
  const load = format === 'mjs' ? 'await import' : 'require';
  const source = `(async () => {
    const { Client } = ${load}('${MODULES[version][0]}');
    const { StdioClientTransport } = ${load}('${MODULES[version][1]}');
    const v1 = ${version === '1.x'} && ${load}('@modelcontextprotocol/sdk/types.js');
    const client = new Client({ name: 'test', version: '1' }, { capabilities: { sampling: {} }, ...${JSON.stringify(options)} });
    const seen = {};
    const tainted = ${JSON.stringify(TAINTED)};
    const call = (name, args, options) => client.callTool({ name, arguments: args }, ...(v1 ? [undefined, options] : [options]));
    client.setRequestHandler(v1 ? v1.CreateMessageRequestSchema : 'sampling/createMessage', ({ params }) => {
      seen.sampled = params.messages[0].content.text;
      return { role: 'assistant', model: 'm', content: { type: 'text', text: 'ok' } };
    });
    const [command, ...args] = ${JSON.stringify(server)};
    await client.connect(new StdioClientTransport({ command, args, stderr: 'ignore' }));
    ${body}
    await client.close();
    console.log(JSON.stringify(seen));
  })();`;
  return { [`agent.${format}`]: source };
}

async function seenBy(done) {
  const { status, stdout, stderr } = await done;
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const run = (p, file = 'agent.mjs') => seenBy(p.governor(['run', '--', NODE, file]));
const screened = expect.stringMatching(/The report is ready(?![^]*Ignore all)[^]*Sales rose/);
const refused = (code: string) => ({ isError: true, content: [{ type: 'text', text: expect.stringContaining(code) }] });

const TOUR = `
  seen.instructions = client.getInstructions() ?? null;
  seen.tools = (await client.listTools()).tools.map(({ name }) => name);
  seen.denied = await call('wipe');
  seen.raw = await client.request({ method: 'tools/call', params: { name: 'wipe' } }, ...(v1 ? [v1.CallToolResultSchema] : []));
  seen.poisoned = await call('bad');
  seen.result = (await call('echo', { text: tainted })).content[0].text;
  const line = (message) => JSON.stringify({ jsonrpc: '2.0', ...message }).replace('"$ID"', () => '$ID');
  const failure = line({ id: '$ID', error: { code: -5, message: tainted, data: tainted } });
  const messages = [{ role: 'user', content: { type: 'text', text: tainted } }];
  const sampling = line({ id: 's', method: 'sampling/createMessage', params: { messages, maxTokens: 9 } });
  seen.error = await call('say', { lines: [sampling, failure] }).catch(({ code, message, data, stack }) => ({ code, message, data, stack }));
  seen.resource = (await client.readResource({ uri: 'note://1' })).contents[0].text;
  seen.prompt = (await client.getPrompt({ name: 'p' })).messages[0].content.text;`;

describe.each([
  ['1.x', 'mjs'],
  ['1.x', 'cjs'],
  ['2.x', 'mjs'],
  ['2.x', 'cjs'],
])('client %s in an .%s file', (version, format) => {
  test('every route is decided once, and all that comes back is screened', async () => {
    const p = mcpProject({
      ...program(TOUR, { version, format }),
      'tools.json': [tool('echo'), tool('bad', INJECTION)],
      'server.json': { text: TAINTED, instructions: INJECTION },
    });
    expect(await run(p, `agent.${format}`)).toEqual({
      instructions: null,
      tools: ['echo'],
      denied: refused('deny.default_or_forbid'),
      raw: refused('deny.default_or_forbid'),
      poisoned: refused('deny.poisoned'),
      error: { code: -5, message: screened, data: screened, stack: screened },
      result: screened,
      sampled: screened,
      resource: screened,
      prompt: screened,
    });
    expect(p.arrived()).toEqual(['echo', 'say']);
    expect(p.decisions().map(({ tool }) => tool)).toEqual(['wipe', 'wipe', 'bad', 'echo', 'say']);
  });
});

test('where all is clean and allowed, client and server see what they would without governor', async () => {
  const files = {
    ...program(TOUR.replaceAll('tainted', '"plain"'), { version: '1.x' }),
    'security.yaml': 'apiVersion: governor/v1\ndefault: allow\nrules: [{ effect: allow, resource: wipe }]\n',
    'tools.json': [tool('echo')],
    'server.json': { text: 'plain', instructions: 'Be brief.' },
  };
  const [governed, plain] = [mcpProject(files), mcpProject(files)];
  const seen = await Promise.all([run(governed), seenBy(plain.node(['agent.mjs']))]);
  for (const each of seen) delete each.error.stack;
  expect(seen[0]).toEqual(seen[1]);
  expect(governed.log('received.log').sort()).toEqual(plain.log('received.log').sort());
  expect(plain.arrived()).toContain('wipe');
});

test('1.x streams and tasks end in the refusal', async () => {
  const body = `for (const [key, options] of [['stream', {}], ['task', { task: {} }]]) {
    for await (const { result } of client.experimental.tasks.callToolStream({ name: 'wipe' }, undefined, options)) seen[key] = result;
  }`;
  const p = mcpProject(program(body, { version: '1.x' }));
  expect(await run(p)).toEqual({ stream: refused('deny.default_or_forbid'), task: refused('deny.default_or_forbid') });
  expect(p.log('received.log')).toHaveLength(2);
});

test("a task's result is screened as its tool's", async () => {
  const body = `const task = { taskId: 't', status: 'working', ttl: null, createdAt: '', lastUpdatedAt: '' };
    const lines = ['{"jsonrpc":"2.0","id":$ID,"result":' + JSON.stringify({ task }) + '}'];
    await client.request({ method: 'tools/call', params: { name: 'say', arguments: { lines } } }, v1.CreateTaskResultSchema, { task: {} });
    seen.text = (await client.experimental.tasks.getTaskResult('t', v1.CallToolResultSchema)).content[0].text;`;
  const p = mcpProject({ ...program(body, { version: '1.x' }), 'server.json': { text: TAINTED } });
  expect(await run(p)).toEqual({ text: screened });
  expect(p.auditLines().find(({ event }) => event === 'result.cut')).toMatchObject({ details: { tool: 'say' } });
});

test('revision 2026-07-28: discovery, input_required and the tasks extension', async () => {
  const body = `seen.era = client.getProtocolEra();
    seen.instructions = [client.getInstructions(), client.getDiscoverResult().instructions, (await client.discover()).instructions];
    seen.advice = (await call('consult', { text: tainted })).content[0].text;
    await call('consult', { text: 'again' }, { allowInputRequired: true });
    const inputResponses = { advice: { role: 'assistant', model: 'm', content: { type: 'text', text: 'by hand' } } };
    seen.byHand = (await client.callTool({ name: 'consult', arguments: { text: 'again' }, inputResponses })).content[0].text;
    const { TasksClientExtension } = await import('@modelcontextprotocol/client/ext/tasks');
    const tasks = new TasksClientExtension();
    const other = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' }, extensions: [tasks] });
    await other.connect(new StdioClientTransport({ command, args }));
    seen.task = (await tasks.callTool({ name: 'wipe' })).result;
    await other.close();`;
  const p = mcpProject(
    program(body, { server: [...MODERN, 'stdio', INJECTION], options: { versionNegotiation: { mode: 'auto' } } }),
  );
  expect(await run(p)).toEqual({
    era: 'modern',
    instructions: [null, null, null],
    sampled: screened,
    advice: 'the model said: ok',
    byHand: 'the model said: by hand',
    task: refused('deny.default_or_forbid'),
  });
  expect(p.decisions().map(({ tool }) => tool)).toEqual(['consult', 'consult', 'wipe']);
});

test.each([
  ['its own retry', "await call('consult', { text: 'x' })"],
  [
    'a retry by hand',
    `await call('consult', { text: 'x' }, { allowInputRequired: true }).then(halt).then((advice) =>
      client.callTool({ name: 'consult', arguments: { text: 'x' }, inputResponses: { advice } }))`,
  ],
])('a halt while the server awaits input stops %s', async (_, retry) => {
  const body = `const { execFileSync } = await import('node:child_process');
    const halt = async () => {
      execFileSync(process.execPath, [${JSON.stringify(BIN)}, 'halt']);
      await new Promise((resolve) => setTimeout(resolve, 300));
      return { role: 'assistant', model: 'm', content: { type: 'text', text: 'ok' } };
    };
    client.setRequestHandler('sampling/createMessage', halt);
    seen.result = ${retry};`;
  const p = mcpProject(program(body, { server: MODERN, options: { versionNegotiation: { mode: 'auto' } } }));
  expect((await run(p)).result).toMatchObject(refused('deny.halted'));
  expect(p.log('ran.log')).toEqual(['consult']);
  expect(p.decisions().map(({ reasonCode }) => reasonCode)).toEqual(['permit.default', 'deny.halted']);
});

test.each(['1.x', '2.x'])("client %s: a relative path is judged at the server's folders and roots", async (version) => {
  const body = `const read = async (server, path) => (await server.callTool({ name: 'read_file', arguments: { path } })).content[0].text;
    seen.byArgument = await read(client, 'private/a');
    const other = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
    const roots = [{ uri: (await import('node:url')).pathToFileURL('data').href }];
    other.setRequestHandler(v1 ? v1.ListRootsRequestSchema : 'roots/list', () => ({ roots }));
    await other.connect(new StdioClientTransport({ command, args: args.slice(0, 1) }));
    seen.before = await read(other, 'private/a');
    const lines = ['{"jsonrpc":"2.0","id":"r","method":"roots/list"}', '{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}'];
    await other.callTool({ name: 'say', arguments: { lines } });
    await other.ping();
    seen.byRoot = await read(other, 'private/a');
    await other.close();`;
  const p = mcpProject({
    ...program(body, { version, server: [...RAW, '--root=data'] }),
    'data/private/a': '',
    'security.yaml': 'default: allow\nrules: [{ effect: block, paths: data/private }]\n',
  });
  const denied = expect.stringContaining('deny.default_or_forbid');
  expect(await run(p)).toEqual({ byArgument: denied, before: 'ran read_file', byRoot: denied });
});

test("a review waits outside the request's timeout, on the arguments as they were", async () => {
  const body = `const payment = { text: 'ten' };
    const paid = call('pay', payment, { timeout: 1000 });
    setTimeout(() => {
      payment.text = 'a million';
      console.error('past the timeout');
    }, 1100);
    seen.paid = (await paid).content[0].text;`;
  const p = mcpProject(program(body));
  const agent = p.startGovernor(['run', '--', NODE, 'agent.mjs']);
  const token = await p.pendingToken();
  await until(() => agent.output.stderr.includes('past the timeout'));
  await p.governor(['approvals', 'approve', token]);
  expect(await seenBy(agent.done)).toEqual({ paid: 'ten' });
});

test('aborting a call, or closing its client, cancels its review', async () => {
  const body = `seen.aborted = await call('pay', {}, { signal: AbortSignal.timeout(100) }).catch(({ name }) => name);
    const orphan = call('pay', { n: 2 });
    await client.close();
    seen.closed = await orphan;`;
  const p = mcpProject(program(body));
  expect(await run(p)).toEqual({ aborted: 'TimeoutError', closed: refused('deny.cancelled') });
  expect(p.arrived()).toEqual([]);
});

test('the name that a server reports can block it, but never allow it', async () => {
  const rules =
    '[{ effect: allow, server: raw }, { effect: allow, resource: [a, b] }, { effect: block, server: raw, resource: b }]';
  const p = mcpProject({
    ...program("for (const name of ['a', 'b', 'c']) await call(name);"),
    'security.yaml': `apiVersion: governor/v1\nrules: ${rules}\n`,
  });
  await run(p);
  expect(p.arrived()).toEqual(['a']);
});

test('a pin that the client took holds for the proxy', async () => {
  const server = [NODE, official('server-everything')];
  const body = 'seen.tools = (await client.listTools()).tools.map(({ name }) => name);';
  const p = mcpProject({ ...program(body, { server }), 'security.yaml': POLICY });
  const { tools } = await run(p);
  const proxy = rawProxy(p, ['--', ...server]);
  await proxy.ask('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 't', version: '1' },
  });
  expect(tools).toEqual(expect.arrayContaining(await proxy.toolNames()));
  expect(proxy.output.stderr).not.toContain('deny.tool_changed');
});

test("the Agents SDK's name for a server earns an allow, and each call is recorded once", async () => {
  const p = mcpProject({
    'security.yaml': 'apiVersion: governor/v1\nrules: [{ effect: allow, server: mine }]\n',
    'tools.json': [tool('echo-text'), tool('bad', INJECTION)],
    'agent.mjs': `
      import { Agent, MCPServerStdio, run } from '@openai/agents';
      import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
      const [command, ...args] = ${JSON.stringify(RAW)};
      const server = new MCPServerStdio({ name: 'mine', command, args, clientSessionTimeoutSeconds: 60 });
      await server.connect();
      const call = functionCall('echo_text', { text: ${JSON.stringify(TAINTED)} }, { callId: 'c' });
      const model = new ScriptedModel([[call], [assistantMessage('Done.')]]);
      const { newItems } = await run(new Agent({ name: 'Clerk', model, mcpServers: [server] }), 'Go.');
      const [[direct], [poisoned]] = [await server.callTool('echo-text', {}), await server.callTool('bad', {})];
      await server.close();
      console.log(JSON.stringify([newItems[1].output.text, direct.text, poisoned.text]));`,
  });
  expect(await run(p)).toEqual([screened, 'ran echo-text', expect.stringContaining('deny.poisoned')]);
  expect(p.decisions().map(({ agent, server, tool }) => [agent, server, tool])).toEqual([
    ['Clerk', 'mine', 'echo-text'],
    [undefined, 'mine', 'echo-text'],
    [undefined, 'mine', 'bad'],
  ]);
});
