// Usage: node agent.js [MCP server command…]
// An agent on the real SDK. Each line of stdin scripts one run of its model, and a line of stdout tells how that went.
// Its tools only note that they ran.
import { createInterface } from 'node:readline';
import { Agent, MCPServerStdio, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { noteRun, replyTo } from './witness.js';

const NAMES = ['work', 'pay', 'browse', 'forbidden', 'reviewed', 'die', 'run_command', 'write_file', 'fetch'];
const SHOWN_LENGTH = 600;

setTracingDisabled(true);
const tools = NAMES.map((name) =>
  tool({
    name,
    description: `The ${name} tool.`,
    strict: false,
    parameters: { type: 'object', properties: {}, required: [], additionalProperties: true },
    execute(args) {
      noteRun(name, args);
      if (name === 'die') process.kill(process.pid, 'SIGKILL');
      return replyTo(args);
    },
  }),
);

const [command, ...args] = process.argv.slice(2);
const server =
  command &&
  new MCPServerStdio({
    name: 'faulty',
    command,
    args,
    env: process.env,
    clientSessionTimeoutSeconds: 60,
    // By default the SDK keeps the cause from the model.
    errorFunction: ({ error }) => String(error),
  });
await server?.connect();

/** `turns` is a list of turns, each a list of calls that the model makes at once. */
async function play({ turns, timeoutMs = 120_000 }) {
  if (server) server.underlying.timeout = timeoutMs;
  const model = new ScriptedModel([
    ...turns.map((calls) => calls.map((call) => functionCall(call.tool, call.arguments, { callId: call.id }))),
    [assistantMessage('Done.')],
  ]);
  const agent = new Agent({ name: 'Main', model, ...(server ? { mcpServers: [server] } : { tools }) });
  const { newItems } = await run(agent, 'Begin.', { maxTurns: turns.length + 1 });
  return newItems
    .filter((item) => item.type === 'tool_call_output_item')
    .map(({ output }) => (typeof output === 'string' ? output : JSON.stringify(output)))
    .map((text) => ({ text: text.slice(0, SHOWN_LENGTH), length: text.length }));
}

console.log(JSON.stringify({ pid: process.pid }));
for await (const line of createInterface({ input: process.stdin })) {
  const report = await play(JSON.parse(line)).then(
    (outputs) => ({ outputs }),
    (error) => ({ error: String(error).slice(0, SHOWN_LENGTH) }),
  );
  console.log(JSON.stringify(report));
}
await server?.close();
