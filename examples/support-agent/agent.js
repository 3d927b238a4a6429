// An ordinary Agents SDK agent, which knows nothing of governor. Its model is scripted, so it needs no API key,
// and its tools only say that they ran.
import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { z } from 'zod';

setTracingDisabled(true);

const ran = [];

function loggingTool(name, description, parameters, result) {
  const execute = () => {
    ran.push(name);
    return result;
  };
  return tool({ name, description, parameters: z.object(parameters), execute });
}

const agent = new Agent({
  name: 'Support',
  instructions: 'Help the customer with their order.',
  tools: [
    loggingTool('search_docs', 'Search the help centre.', { query: z.string() }, 'Parcels take three days.'),
    loggingTool('read_order', 'Look up an order.', { id: z.string() }, 'Shipped on Monday.'),
    loggingTool('notify.send', 'Message the customer.', { to: z.string(), text: z.string() }, 'Sent.'),
    loggingTool('shell.exec', 'Run a command.', { command: z.string() }, 'Done.'),
  ],
  model: new ScriptedModel([
    [functionCall('search_docs', { query: 'delivery time' }, { callId: 'call-1' })],
    [functionCall('read_order', { id: 'A-1042' }, { callId: 'call-2' })],
    [functionCall('notify_send', { to: 'customer@example.com', text: 'It is on its way.' }, { callId: 'call-3' })],
    [functionCall('shell_exec', { command: 'cat orders.db' }, { callId: 'call-4' })],
    [assistantMessage('Your order shipped on Monday.')],
  ]),
});

const result = await run(agent, 'Where is my order?');
console.log(`answer: ${result.finalOutput}`);
console.log(`tools that ran: ${ran.join(', ')}`);
