// An ordinary Agents SDK agent, which knows nothing of governor. Its model is scripted, so it needs no API key,
// and its tool only says that it ran.
import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { z } from 'zod';

setTracingDisabled(true);

const refund = tool({
  name: 'refund',
  description: 'Pay an order back.',
  parameters: z.object({ orderId: z.string(), amount: z.number(), currency: z.string() }),
  execute({ orderId, amount, currency }) {
    console.log(`refunded ${amount} ${currency} on ${orderId}`);
    return 'Refunded.';
  },
});

const agent = new Agent({
  name: 'Billing',
  instructions: 'Settle refund requests.',
  tools: [refund],
  model: new ScriptedModel([
    [functionCall('refund', { orderId: 'A-1041', amount: 20, currency: 'USD' }, { callId: 'call-1' })],
    [functionCall('refund', { orderId: 'A-1042', amount: 500, currency: 'USD' }, { callId: 'call-2' })],
    [assistantMessage('I have dealt with both requests.')],
  ]),
});

console.log((await run(agent, 'Refund orders A-1041 and A-1042.')).finalOutput);
