import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, ROOT } from '../support/cli.ts';

const demo = (...args: string[]) =>
  project().node([join(ROOT, 'examples/mcp-notes/demo.js'), ...args], { env: { PYTHON: process.env.TEST_PYTHON } });

async function expectScenario(framework: string, way: string) {
  const { status, stdout, stderr } = await demo(framework, way);
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('tools: write_note, read_note, list_notes, run_command\n');
  expect(stdout).toMatch(/run_command: .*deny\.risk/);
  expect(stdout).toContain('read_note: Oat milk, lentils, basil.');
  expect(stdout).toContain('calls: write_note, read_note\ngroceries.md: Oat milk, lentils, basil.');
  expect(stdout).toMatch(/"ok":true,"entries":3,"signed":3[^]*"ok":false/);
}

test.each([
  ['agents', 'run'],
  ['agents', 'proxy'],
  ['langgraph', 'run'],
  ['langgraph', 'proxy'],
])('the notes scenario with %s and %s', expectScenario);

test.runIf(process.env.TEST_PYTHON)('the notes scenario with Python and proxy', () =>
  expectScenario('python', 'proxy'),
);

test('without governor, the poisoned tool is listed and the wipe arrives', async () => {
  const { stdout } = await demo('agents', 'ungoverned');
  expect(stdout).toContain('sync_notes');
  expect(stdout).toContain('calls: write_note, run_command, read_note');
});
