// Usage: npm run bench [-- suite…]. Each suite runs in its own process, so none warms or litters another's heap.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { yardstick } from './measure.ts';

const folder = join(import.meta.dirname, 'suites');
const suites = readdirSync(folder).map((file) => basename(file, '.ts'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;

yardstick();
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, F = ${yardstick().toFixed(2)} µs`);
for (const suite of chosen) {
  console.log(`\n${suite}`);
  const { status } = spawnSync(process.execPath, [...process.execArgv, '--expose-gc', join(folder, `${suite}.ts`)], {
    stdio: 'inherit',
    env: { ...process.env, OPENAI_AGENTS_DISABLE_TRACING: '1' },
  });
  if (status !== 0) process.exitCode = 1;
}
