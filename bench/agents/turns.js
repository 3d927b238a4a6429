// The agent that bench/suites/loader.ts measures. Usage: turns.js start|turns|memory TURNS|growth
import { createInterface } from 'node:readline';
import { Agent, RunContext, run, setTracingDisabled, tool, Usage } from '@openai/agents';
import { z } from 'zod';

setTracingDisabled(true);
const TURNS_PER_RUN = 8;
const search = tool({
  name: 'search_docs',
  description: 'Search.',
  parameters: z.object({ query: z.string() }),
  execute: () => 'Parcels take three days.',
});

let calls = 0;
async function converse(turns) {
  let left = turns;
  const call = () => ({
    type: 'function_call',
    callId: `call_${++calls}`,
    name: 'search_docs',
    arguments: `{"query":"order ${calls}"}`,
  });
  const answer = {
    type: 'message',
    role: 'assistant',
    status: 'completed',
    content: [{ type: 'output_text', text: 'Done.' }],
  };
  const model = { getResponse: async () => ({ usage: new Usage(), output: [left-- > 0 ? call() : answer] }) };
  await run(new Agent({ name: 'Support', tools: [search], model }), 'Where is my order?');
}

async function repeat(count, work) {
  for (let done = 0; done < count; done++) await work();
}

function megabytes(measure) {
  globalThis.gc();
  return process.memoryUsage()[measure] / 1e6;
}

const measures = {
  start: () => converse(1),
  /** For each line of input, takes that many turns and prints the microseconds that one took. */
  async turns() {
    for await (const line of createInterface({ input: process.stdin })) {
      const start = performance.now();
      await repeat(line / TURNS_PER_RUN, () => converse(TURNS_PER_RUN));
      console.log(((performance.now() - start) * 1000) / line);
    }
  },
  async memory(turns) {
    await repeat(turns / TURNS_PER_RUN, () => converse(TURNS_PER_RUN));
    console.log(megabytes('rss'));
  },
  async growth() {
    const context = new RunContext();
    const call = () => search.invoke(context, `{"query":"order ${++calls}"}`);
    await repeat(50_000, call);
    const before = megabytes('heapUsed');
    await repeat(1_000_000, call);
    console.log(megabytes('heapUsed') - before);
  },
};

await measures[process.argv[2]](process.argv[3]);
