import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { distFile } from '../../src/dist.ts';
import { programNamed } from '../../src/inspect/programs/index.ts';
import { WINDOWS_PROGRAMS } from '../../src/inspect/windows/index.ts';

const STEPS = [
  [{ tool: 'search_docs', args: { query: 'refunds' } }, []],
  [{ tool: 'move_file', args: { source: '~/a', destination: 'b', url: 'https://example.com' } }, ['arguments']],
  [{ tool: 'query', args: { sql: 'SELECT 1' } }, ['sql']],
  [{ tool: 'run_command', args: { command: 'pytest -q | tail; pre-commit run' } }, ['shell']],
  [{ tool: 'run_command', args: { command: 'python -c "print(1)"' } }, ['code']],
  [{ tool: 'run_command', args: { command: 'Get-Date' } }, ['windows']],
];

// Prints, for each call, the parts that it was the first to need.
const PROBE = `
  const { evaluate, loadPolicy } = require(${JSON.stringify(distFile('index.cjs'))});
  const parts = () => Object.keys(require.cache).flatMap((file) => /inspect-(\\w+)\\.cjs$/.exec(file)?.[1] ?? []);
  loadPolicy('security.yaml', { home: require('node:path').resolve('home') }).then((policy) => {
    let before = [];
    const added = JSON.parse(process.argv[1]).map((call) => {
      evaluate(policy, call);
      const fresh = parts().filter((part) => !before.includes(part));
      before = parts();
      return fresh;
    });
    console.log(JSON.stringify(added));
  });`;

test('each part of inspection is loaded by the first call that needs it', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'governor-inspect-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'security.yaml'), 'rules:\n  - { effect: allow, commands: [git status] }\n');
  const calls = JSON.stringify(STEPS.map(([call]) => call));
  const output = execFileSync(process.execPath, ['-e', PROBE, calls], { cwd, encoding: 'utf8' });
  expect(JSON.parse(output)).toEqual(STEPS.map(([, parts]) => parts));
});

test('a POSIX line finds every Windows program; add a missing one to windows/signs.ts', () => {
  expect([...WINDOWS_PROGRAMS.keys()].filter((name) => !programNamed(name, 'posix'))).toEqual([]);
});
