// Usage: node agent.js <server command…>
// An agent on the OpenAI Agents SDK that imports nothing of governor's. A script stands in for its model.
import { readFileSync } from 'node:fs';
import { Agent, MCPServerStdio, run, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';

setTracingDisabled(true);
const script = JSON.parse(readFileSync(new URL('script.json', import.meta.url), 'utf8'));
const model = new ScriptedModel([
  ...script.map(({ name, args }) => [functionCall(name, args, { callId: name })]),
  [assistantMessage('Done.')],
]);

const [command, ...args] = process.argv.slice(2);
const notes = new MCPServerStdio({
  name: 'notes',
  command,
  args,
  env: { ...process.env },
  clientSessionTimeoutSeconds: 60,
});
await notes.connect();
try {
  console.log(`tools: ${(await notes.listTools()).map((tool) => tool.name).join(', ')}`);
  const agent = new Agent({ name: 'Note taker', model, mcpServers: [notes] });
  const { newItems } = await run(agent, 'Note down my groceries, then tidy up.');
  for (const { type, rawItem, output } of newItems) {
    if (type === 'tool_call_output_item') console.log(`${rawItem.name}: ${output.text ?? output}`);
  }
} finally {
  await notes.close();
}
