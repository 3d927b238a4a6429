import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ALLOW_ALL, agentProject } from '../loader/support.ts';

const POLICY = `${ALLOW_ALL}agent: helpdesk\nrules:\n  - { effect: block, resource: erase }\n`;

const AGENT = `
const own = [];
const idle = async () => {};
sdk.setTraceProcessors([{ onSpanEnd: async (span) => own.push(span), onSpanStart: idle, onTraceStart: idle, onTraceEnd: idle, forceFlush: idle, shutdown: idle }]);
const parameters = z.object({ query: z.string(), password: z.string() });
const args = { query: 'private question', password: 'hunter2hunter2' };
const inputGuardrails = [{ name: 'polite', execute: async () => ({ tripwireTriggered: false }) }];
const subject = agent([tool('work', { parameters }), tool('erase')], [call('work', args), call('erase'), call('transfer_to_Billing')], { inputGuardrails, handoffs: [agent([], [], { name: 'Billing' })] });
await sdk.withTrace('test', async () => {
  await sdk.withGenerationSpan(idle, { data: { model: 'gpt-test', input: [{ content: 'private question' }], usage: { input_tokens: 3, output_tokens: 5 } } });
  await sdk.run(subject, 'private question');
});
print([own.length, ran.length]);
if (process.argv[2] === 'linger') process.stdin.resume(); else process.exit(0);`;

async function receiver(status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: String(await buffer(request)) });
    response.writeHead(status).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    OPENAI_AGENTS_DISABLE_TRACING: '',
    NODE_ENV: '',
  };
  return { requests, env };
}

const COMMAND = ['run', '--', 'node', 'agent.mjs'];

test("decisions and the SDK's spans arrive as one trace, without arguments or text, even on process.exit", async () => {
  const { requests, env } = await receiver();
  const app = agentProject(POLICY, AGENT);
  const { stdout } = await app.governor(COMMAND, {
    env: { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_EXPORTER_OTLP_HEADERS: 'x-team=support' },
  });

  expect(requests[0]).toMatchObject({ url: '/v1/traces', headers: { 'x-team': 'support' } });
  const spans = requests.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  const named = (name) => spans.find((span) => span.name === name);
  const attributesOf = (name) =>
    Object.fromEntries(named(name).attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  expect(spans.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'invoke_agent Main',
      'chat gpt-test',
      'execute_tool work',
      'handoff Billing',
      'guardrail polite',
    ]),
  );
  expect(attributesOf('chat gpt-test')).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.usage.output_tokens': 5,
  });

  const denial = app.decisions().find(({ tool }) => tool === 'erase');
  expect(attributesOf('governor.decide erase')).toMatchObject({
    'governor.decision': 'deny',
    'governor.agent_id': 'helpdesk',
    'governor.receipt_id': denial.receiptId,
  });
  expect(named('governor.decide erase').parentSpanId).toBe(named('execute_tool erase').spanId);
  expect(new Set(spans.map(({ traceId }) => `trace_${traceId}`))).toEqual(new Set([denial.traceId]));
  expect(JSON.parse(stdout), "the application's own processor saw every SDK span too").toEqual([spans.length - 3, 1]);
  expect(JSON.stringify(requests)).not.toMatch(/private question|hunter2/);
});

test('a running agent exports as protobuf, with redacted arguments if asked', async () => {
  const { requests, env } = await receiver();
  const capture = { ...env, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' };
  const running = agentProject(POLICY, AGENT).startGovernor([...COMMAND, 'linger'], { env: capture, keepStdin: true });
  const received = () => requests.map(({ body }) => body).join();
  await expect.poll(received, { timeout: 60_000 }).toContain('invoke_agent Billing');
  running.child.stdin.end();
  await running.done;
  expect(requests[0].headers['content-type']).toBe('application/x-protobuf');
  expect(received()).toContain('private question');
  expect(received()).not.toContain('hunter2');
});

test('a collector that refuses changes nothing but a notice', async () => {
  const { env } = await receiver(400);
  const result = await agentProject(POLICY, AGENT).governor(COMMAND, { env });
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining('some spans were not exported') });
  expect(JSON.parse(result.stdout)[1]).toBe(1);
});

test('with no endpoint, none of it is loaded', async () => {
  const app = agentProject(
    ALLOW_ALL,
    `
    import { createRequire } from 'node:module';
    await sdk.run(agent([tool('work')], [call('work')]), 'go');
    print(Object.keys(createRequire(import.meta.url).cache).filter((file) => file.includes('/dist/') && file.endsWith('.cjs')));`,
  );
  const [loaded] = (await app.run()).printed;
  expect(loaded.join()).toContain('attach.cjs');
  expect(loaded.join()).not.toMatch(/telemetry\.cjs|\/export-|policy-parser/);
});
