// Runs the agent without and with governor, verifies the audit, then shows that an edit to a copy of it is caught.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const scratch = mkdtempSync(join(tmpdir(), 'governor-demo-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const home = join(scratch, 'home');
const programs = { node: [], governor: [join(import.meta.dirname, '../../bin/governor.cjs')] };

function step(title, [program, ...args], expectedStatus = 0) {
  console.log(`\n# ${title}\n$ ${program} ${args.join(' ')}`);
  const options = { cwd: import.meta.dirname, env: { ...process.env, GOVERNOR_HOME: home }, stdio: 'inherit' };
  const { status } = spawnSync(process.execPath, [...programs[program], ...args], options);
  if (status !== expectedStatus) throw new Error(`Expected status ${expectedStatus}, got ${status}.`);
}

step('Ungoverned, all four tools run', ['node', 'agent.js']);
step('The same file under security.yaml', ['governor', 'run', '--defer-timeout', '0', '--', 'node', 'agent.js']);
step('What was decided', ['governor', 'audit', 'list']);
step('The audit is whole and signed', ['governor', 'audit', 'verify', '--json']);

const copy = join(scratch, 'copy');
cpSync(join(home, 'audit'), copy, { recursive: true });
for (const name of readdirSync(copy).filter((name) => name.endsWith('.jsonl'))) {
  const file = join(copy, name);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"decision":"deny"', '"decision":"permit"'));
}
step('In a copy, the denial is flipped to a permit', ['governor', 'audit', 'verify', '--json', copy], 1);
