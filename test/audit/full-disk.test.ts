import { expect, test } from 'vitest';
import { BIN, jsonLines, NODE, project } from '../support/cli.ts';

const CALLS = 80;

const AGENT = `
import { Agent, run, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { z } from 'zod';

const ran = [];
const note = tool({
  name: 'note',
  description: 'Takes a note.',
  parameters: z.object({ number: z.number(), text: z.string() }),
  execute: ({ number }) => (ran.push(number), 'noted'),
});
const text = 'word '.repeat(3000);
const calls = Array.from({ length: ${CALLS} }, (_, number) => functionCall('note', { number, text }, { callId: 'c' + number }));
const model = new ScriptedModel([calls, [assistantMessage('done')]]);
const { newItems, finalOutput } = await run(new Agent({ name: 'Clerk', tools: [note], model }), 'go');
const refusals = newItems.map(({ output }) => output).filter((output) => output && output !== 'noted');
console.log(JSON.stringify({ ran, refusals, finalOutput }));
`;

test('on a full disk, `governor run` runs only the calls that it recorded', async () => {
  const { start, governor, auditLines } = project({ 'security.yaml': 'default: allow\n', 'agent.mjs': AGENT });
  // A limit on file size gives the same short write, and then the same refusal, as a full disk.
  const limited = ['bash', '-c', 'ulimit -f 512; exec "$@"', 'bash'];
  const { status, stdout } = await start([...limited, NODE, BIN, 'run', '--', NODE, 'agent.mjs']).done;
  expect(status).toBe(0);
  const { ran, refusals, finalOutput } = JSON.parse(stdout);
  expect(finalOutput).toBe('done');
  expect(ran.length).toBeGreaterThan(0);
  expect(refusals.length).toBeGreaterThan(0);
  expect(refusals).toEqual(Array(CALLS - ran.length).fill(expect.stringMatching(/deny\.error.*could not record/)));
  expect(auditLines().flatMap(({ decision, args }) => (decision === 'permit' ? [args.number] : []))).toEqual(ran);
  expect(jsonLines((await governor(['audit', 'verify', '--json'])).stdout)).toMatchObject([{ ok: true }]);
});
