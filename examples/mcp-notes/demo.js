// Usage: node demo.js [agents | langgraph | python] [run | proxy | ungoverned]
// Runs one agent against the notes server in a temporary folder, then checks the audit and a forged copy of it.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const here = (name) => join(import.meta.dirname, name);
const governor = [process.execPath, here('../../bin/governor.cjs')];
const policy = ['--policy', here('security.yaml')];
const server = [process.execPath, here('notes-server.js')];

const [framework = 'agents', way = framework === 'python' ? 'proxy' : 'run'] = process.argv.slice(2);
const agent = {
  agents: [process.execPath, here('agent.js')],
  langgraph: [process.execPath, here('langgraph.js')],
  python: [process.env.PYTHON ?? 'python3', here('openai_agents.py')],
}[framework];
const command =
  agent &&
  {
    run: [...governor, 'run', ...policy, '--', ...agent, ...server],
    proxy: [...agent, ...governor, 'proxy', ...policy, '--name', 'notes', '--', ...server],
    ungoverned: [...agent, ...server],
  }[way];
if (!command) {
  console.error('Usage: node demo.js [agents | langgraph | python] [run | proxy | ungoverned]');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'governor-notes-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const home = join(scratch, 'home');
const notes = join(scratch, 'notes');

function step(title, [file, ...args], { governorHome = home, status = 0 } = {}) {
  console.log(`\n# ${title}`);
  const env = { ...process.env, GOVERNOR_HOME: governorHome, NOTES_DIR: notes };
  const ended = spawnSync(file, args, { env, stdio: 'inherit' });
  if (ended.status === status) return;
  console.error(ended.error?.message ?? `That should have ended with status ${status}.`);
  process.exit(1);
}

step(`The agent (${framework}, ${way})`, command);

console.log('\n# What the server saw');
console.log(`calls: ${readFileSync(join(notes, 'calls.log'), 'utf8').trim().replaceAll('\n', ', ')}`);
console.log(`groceries.md: ${readFileSync(join(notes, 'groceries.md'), 'utf8')}`);

if (way !== 'ungoverned') {
  const verify = [...governor, 'audit', 'verify', '--json'];
  step('The audit', verify);

  const forged = join(scratch, 'forged');
  cpSync(home, forged, { recursive: true });
  for (const name of readdirSync(join(forged, 'audit')).filter((name) => name.endsWith('.jsonl'))) {
    const file = join(forged, 'audit', name);
    writeFileSync(file, readFileSync(file, 'utf8').replace('"decision":"deny"', '"decision":"permit"'));
  }
  step('A copy in which the denial is flipped', verify, { governorHome: forged, status: 1 });
}
