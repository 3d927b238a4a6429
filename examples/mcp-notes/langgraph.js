// Usage: node langgraph.js <server command…>
// A LangGraph.js agent that imports nothing of governor's. A script stands in for its model.
import { readFileSync } from 'node:fs';
import { AIMessage } from '@langchain/core/messages';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { MultiServerMCPClient } from '@langchain/mcp-adapters';

const script = JSON.parse(readFileSync(new URL('script.json', import.meta.url), 'utf8'));
const [command, ...args] = process.argv.slice(2);
const client = new MultiServerMCPClient({
  mcpServers: { notes: { transport: 'stdio', command, args, env: { ...process.env } } },
  prefixToolNameWithServerName: false,
});

function model({ messages }) {
  const turn = messages.filter((message) => message.type === 'tool').length;
  const calls = script.slice(turn, turn + 1).map((call) => ({ id: `call-${turn}`, ...call }));
  return { messages: [new AIMessage({ content: '', tool_calls: calls })] };
}

try {
  const tools = await client.getTools();
  console.log(`tools: ${tools.map((tool) => tool.name).join(', ')}`);
  const agent = new StateGraph(MessagesAnnotation)
    .addNode('model', model)
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile();
  const { messages } = await agent.invoke({ messages: ['Note down my groceries, then tidy up.'] });
  for (const message of messages) if (message.type === 'tool') console.log(`${message.name}: ${message.text}`);
} finally {
  await client.close();
}
