import { expect, test } from 'vitest';
import { ALLOW_ALL, agentProject, BLOCK_ALL, IS_LATEST_SDK } from './support.ts';

// The real OpenAI client, against a Responses API on loopback that answers with `outputs`, one list a request.
const PROVIDER = `
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import OpenAI from 'openai';
const bodies = [], outputs = [];
const server = createServer(async (request, response) => {
  const body = await json(request);
  bodies.push(body);
  const output = outputs.shift() ?? [{ ...say('done'), id: 'message' }];
  const answer = { id: 'resp_' + bodies.length, status: 'completed', output, usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 } };
  response.setHeader('connection', 'close');
  response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
  response.end(body.stream ? 'data: ' + JSON.stringify({ type: 'response.completed', response: answer }) + '\\n\\n' : JSON.stringify(answer));
}).unref();
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const client = new OpenAI({ apiKey: 'unused', baseURL: 'http://127.0.0.1:' + server.address().port });
const hosted = (tools) => new sdk.Agent({ name: 'Main', tools, model: new sdk.OpenAIResponsesModel(client, 'gpt-test') });
const docs = (options) => sdk.hostedMcpTool({ serverLabel: 'docs', serverUrl: 'https://docs.example.com/mcp', ...options });
const asks = (name) => ({ type: 'mcp_approval_request', id: 'request_' + name, server_label: 'docs', name, arguments: '{"page":1}' });
const answers = () => bodies.at(-1).input.filter(({ type }) => type === 'mcp_approval_response').map(({ approve, reason }) => [approve, reason ?? null]);
`;

const OFFERS = `${PROVIDER}
for (const stream of [false, true]) {
  const tools = [sdk.webSearchTool(), sdk.codeInterpreterTool(), sdk.shellTool({ environment: { type: 'container_auto' } }), tool('work')];
  await (await sdk.run(hosted(tools), 'go', { stream })).completed;
  print(bodies.at(-1).tools.map(({ type }) => type));
}`;

test('a hosted tool is withheld from the request unless it is allowed', async () => {
  const app = agentProject(`${BLOCK_ALL}rules:\n  - { effect: allow, resource: web_search }\n`, OFFERS, {
    'allow.yaml': ALLOW_ALL,
  });
  const { printed, stderr } = await app.run();
  expect(printed).toEqual([
    ['web_search', 'function'],
    ['web_search', 'function'],
  ]);
  expect(stderr).toContain('the hosted tool code_interpreter is withheld');
  expect((await app.run(['--policy', 'allow.yaml'])).stdout).toBe((await app.node(['agent.mjs'])).stdout);
});

test('a toolChoice that forces a withheld tool is dropped, and any other is kept', async () => {
  const app = agentProject(
    BLOCK_ALL,
    `${PROVIDER}
    const search = sdk.webSearchTool({ name: 'lookup' }), work = tool('work');
    for (const [toolChoice, tools] of [['web_search', [search, work]], ['required', [search]], ['required', [search, work]], ['work', [search, work]]]) {
      await sdk.run(hosted(tools).clone({ modelSettings: { toolChoice } }), 'go');
      print(bodies.at(-1).tool_choice ?? 'unset');
    }`,
  );
  expect((await app.run()).printed).toEqual(['unset', 'unset', 'required', { type: 'function', name: 'work' }]);
});

test.runIf(IS_LATEST_SDK)('programmatic tool calling and the tools that need it are withheld together', async () => {
  const app = agentProject(
    BLOCK_ALL,
    `${PROVIDER}
    const allowedCallers = ['programmatic'];
    for (const callee of [tool('inner', { allowedCallers }), sdk.codeInterpreterTool({ allowedCallers })]) {
      await sdk.run(hosted([sdk.programmaticToolCallingTool(), callee, tool('work')]), 'go');
      print(bodies.at(-1).tools.map(({ name, type }) => name ?? type).join());
    }`,
    { 'programs.yaml': `${BLOCK_ALL}rules:\n  - { effect: allow, resource: programmatic_tool_calling }\n` },
  );
  expect((await app.run()).printed).toEqual(['work', 'work']);
  const { printed } = await app.run(['--policy', 'programs.yaml']);
  expect(printed).toEqual(['programmatic_tool_calling,inner,work', 'work']);
});

test('an unknown kind of tool is withheld even under default: allow', async () => {
  const app = agentProject(
    ALLOW_ALL,
    `
    const subject = agent([{ type: 'teleport', name: 'beam' }, tool('work')], []);
    await sdk.run(subject, 'go');
    print(subject.model.requests[0].tools.map(({ name }) => name));`,
  );
  const { printed, stderr } = await app.run();
  expect(printed).toEqual([['work']]);
  expect(stderr).toMatch(/beam.*"teleport".*withheld/);
});

const READ_ONLY = `${BLOCK_ALL}rules:\n  - { effect: allow, server: docs, resource: read, when: args.page == 1 }\n`;
const DECIDED = [
  [true, null],
  [false, expect.stringContaining('deny.default_or_forbid')],
];

test("hosted MCP is decided call by call, and the application's yes grants nothing more", async () => {
  const app = agentProject(
    READ_ONLY,
    `${PROVIDER}
    for (const [options, stream] of [[{}, false], [{}, true], [{ requireApproval: 'always', onApproval: async () => ({ approve: true }) }, false], [{ requireApproval: 'always' }, false]]) {
      outputs.push([asks('read'), asks('erase')]);
      const subject = hosted([docs(options)]);
      const result = await sdk.run(subject, 'go', { stream });
      await result.completed;
      const interruptions = result.interruptions;
      for (const request of interruptions) result.state.approve(request);
      if (interruptions.length > 0) await sdk.run(subject, result.state);
      print([JSON.stringify(bodies.at(-1).tools[0].require_approval), interruptions.length, answers()]);
    }`,
  );
  const { printed } = await app.run();
  expect(printed).toEqual([0, 0, 0, 2].map((interruptions) => ['"always"', interruptions, DECIDED]));
  expect(app.decisions()).toHaveLength(8);
});

test("a realtime session's hosted MCP is decided call by call", async () => {
  const app = agentProject(
    READ_ONLY,
    `
    import { RealtimeAgent, RealtimeSession } from '@openai/agents/realtime';
    const wire = transport();
    const tools = [sdk.hostedMcpTool({ serverLabel: 'docs', serverUrl: 'https://docs.example.com/mcp' })];
    await new RealtimeSession(new RealtimeAgent({ name: 'Main', tools }), { transport: wire }).connect({ apiKey: 'unused' });
    for (const name of ['read', 'erase']) await wire.ask('mcp_approval_request', { itemId: name, serverLabel: 'docs', name, arguments: { page: 1 } });
    print([(wire.config.tools[0].providerData ?? wire.config.tools[0]).require_approval, wire.sent.map(({ approved, reason }) => [approved, reason ?? null])]);`,
  );
  expect((await app.run()).printed).toEqual([['always', DECIDED]]);
});
