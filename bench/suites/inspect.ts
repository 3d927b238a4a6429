import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, loadPolicy } from 'agent-governor';
import { report, scratch, timeInF } from '../measure.ts';

// The commands here are strings to classify. Nothing runs them.

const MIB = 1024 * 1024;
const folder = scratch();
writeFileSync(join(folder, 'security.yaml'), 'default: allow\n');
const policy = await loadPolicy(join(folder, 'security.yaml'), { home: join(scratch(), 'home'), launchFolder: folder });
const shell = (command: string) => ({ tool: 'run_command', args: { command } });

async function timeCalls(name: string, calls: { tool: string; args: unknown }[], goal = {}) {
  const rounds = Math.ceil(10_000 / calls.length);
  const { micros, f } = await timeInF(calls.length * rounds, () => {
    for (let round = 0; round < rounds; round++) for (const call of calls) evaluate(policy, call);
  });
  report(`${name} (${micros.toFixed(1)} µs)`, f, 'F', goal);
}

writeFileSync(join(folder, 'notes.md'), '');
await timeCalls('a small call', [{ tool: 'search_docs', args: { query: 'refund policy' } }]);
await timeCalls('reading a file that exists', [{ tool: 'read_file', args: { path: 'notes.md' } }]);
await timeCalls('writing a new file', [{ tool: 'write_file', args: { path: 'new.md', content: 'text' } }]);
await timeCalls('a fetch', [{ tool: 'fetch', args: { url: 'https://example.com/docs' } }]);

// JSON Lines of { command, source }, where the source `agent` marks a coding agent's commands.
const corpus = process.env.BENCH_COMMANDS ?? '../shared/ordinary/commands.jsonl';
if (existsSync(corpus)) {
  const rows = readFileSync(corpus, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const calls = rows.filter(({ source }) => source === 'agent').map(({ command }) => shell(command));
  const decisions = calls.map((call) => evaluate(policy, call).decision);
  const share = (test: (decision: string) => boolean) => (100 * decisions.filter(test).length) / calls.length;
  await timeCalls(`${calls.length} agent commands, mean`, calls, { atMost: 5 });
  report(
    'agent commands stopped',
    share((decision) => decision !== 'permit'),
    '%',
    { atMost: 0.8 },
  );
  report(
    'agent commands denied',
    share((decision) => decision === 'deny'),
    '%',
    { atMost: 0 },
  );
} else {
  console.log('  agent commands: skipped; set BENCH_COMMANDS to a file of them');
}

// Each ends in something risky, to show that it was read to the end.
const fill = (unit: string, size: number) => unit.repeat(Math.floor(size / unit.length));
const LARGE = {
  'a here-document': (size: number) => shell(`cat > a <<'END'\n${fill('a line of text\n', size)}END\ngit push`),
  'a script': (size: number) => shell(`${fill('echo "step $n" && make -C build all\n', size)}git push`),
  PowerShell: (size: number) => ({
    tool: 'powershell',
    args: { command: `${fill('Write-Host "one more step"\n', size)}git push` },
  }),
  SQL: (size: number) => ({
    tool: 'query',
    args: { sql: `${fill("INSERT INTO t VALUES (1, 'a');\n", size)}DROP TABLE t` },
  }),
};

for (const [name, build] of Object.entries(LARGE)) {
  const [small, large] = [1.6 * MIB, 16 * MIB].map((size) => timeOf(build(size), 'defer.risk'));
  report(`${name}: 16 MB (${large!.toFixed(0)} ms) over 1.6 MB`, large! / small!, 'x', { atMost: 15 });
}

// Each is as costly as its kind can be made. The budget of work must end it about as soon as a plain script ends.
const CRAFTED = {
  globs: 'cat /*/*/*x\n',
  copies: 'cp a b\n',
  substitutions: 'a $(b) `c`\n',
  'deep paths': `>${'a/'.repeat(1900)}b\n`,
};

function timeOf(call: { tool: string; args: unknown }, reasonCode: string): number {
  globalThis.gc?.();
  const start = performance.now();
  assert.equal(evaluate(policy, call).reasonCode, reasonCode);
  return performance.now() - start;
}

const plain = timeOf(LARGE['a script'](16 * MIB), 'defer.risk');
for (const [name, unit] of Object.entries(CRAFTED)) {
  const time = timeOf(shell(fill(unit, 16 * MIB)), 'deny.too_large');
  report(`16 MB of ${name}, refused (${time.toFixed(0)} ms), over a plain script`, time / plain, 'x', { atMost: 1.5 });
}
