// Plays both terminals: the agent under `governor run`, and a person who approves its large refund.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const bin = join(import.meta.dirname, '..', '..', 'bin', 'governor.cjs');
const home = mkdtempSync(join(tmpdir(), 'governor-demo-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const options = { cwd: import.meta.dirname, env: { ...process.env, GOVERNOR_HOME: home }, encoding: 'utf8' };

function secondTerminal(...args) {
  console.log(`\n[2] $ governor ${args.join(' ')}`);
  console.log(
    execFileSync(process.execPath, [bin, ...args], options)
      .trimEnd()
      .replace(/^/gm, '[2] '),
  );
}

console.log('[1] $ governor run -- node agent.js');
const agent = spawn(process.execPath, [bin, 'run', '--', process.execPath, 'agent.js'], options);
for (const output of [agent.stdout, agent.stderr]) {
  createInterface(output).on('line', (line) => {
    console.log(`[1] ${line}`);
    const [, token] = /governor approvals approve (\w+)/.exec(line) ?? [];
    if (!token) return;
    secondTerminal('approvals', 'show', token);
    secondTerminal('approvals', 'approve', token);
    console.log();
  });
}
[process.exitCode] = await once(agent, 'close');
secondTerminal('audit', 'list');
