import { expect, test } from 'vitest';
import { governed } from './support.ts';

test('a halt that may have missed its agent says so', async () => {
  const { gate, governor } = await governed('default: allow');
  expect((await governor(['halt'])).stderr).toContain('No agent has made a call here');
  await gate.decide({ tool: 'search' });
  expect(await governor(['halt', '--agent-id', 'bto'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('No agent with the id "bto"'),
  });
  expect(await governor(['halt', '--agent-id', 'bot'])).toMatchObject({ status: 0, stderr: '' });
});

test('--status lists halts and makes none, and a repeated halt keeps its reason', async () => {
  const { gate, governor, json } = await governed('default: allow');
  expect((await governor(['halt', '--status'])).stdout).toContain('No halt is in force');
  expect((await gate.decide({ tool: 'search' })).decision).toBe('permit');
  await governor(['halt', '--agent-id', 'bot', '--reason', 'incident 42']);
  await governor(['halt', '--agent-id', 'bot']);
  expect(await json('halt', '--status')).toMatchObject([{ agentId: 'bot', reason: 'incident 42' }]);
  expect(await json('halt', '--status', '--agent-id', 'other')).toEqual([]);
  expect((await gate.decide({ tool: 'search' })).reason).toBe('An operator has halted this agent: incident 42.');
});
