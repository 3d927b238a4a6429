import { hash } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const BIN = join(import.meta.dirname, '..', 'bin', 'governor.cjs');

const ROUNDS = 7;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** A folder that is removed when the benchmark ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'governor-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The yardstick F in microseconds: stringify, SHA-256 and writeSync of one small record. */
export function yardstick(count = 10_000): number {
  const file = openSync(join(scratchForYardstick, 'yardstick.jsonl'), 'w');
  let link = '';
  const start = performance.now();
  for (let seq = 0; seq < count; seq++) {
    const args = { query: 'refund policy' };
    const time = new Date().toISOString();
    const line = JSON.stringify({ seq, time, agent: 'bench', tool: 'search_docs', args, decision: 'permit', link });
    link = hash('sha256', line);
    writeSync(file, `${line}\n`);
  }
  const elapsed = performance.now() - start;
  closeSync(file);
  return (elapsed * 1000) / count;
}

const scratchForYardstick = scratch();

/**
 * Times `batch`, which does `count` operations, against F. The two alternate and the median ratio is kept,
 * so that a busy machine slows both alike.
 */
export async function timeInF(count: number, batch: () => unknown): Promise<{ micros: number; f: number }> {
  await batch();
  yardstick();
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const unit = yardstick();
    const start = performance.now();
    await batch();
    const micros = ((performance.now() - start) * 1000) / count;
    rounds.push({ micros, f: micros / unit });
  }
  return { micros: median(rounds.map(({ micros }) => micros)), f: median(rounds.map(({ f }) => f)) };
}

/** Prints one figure, beside its goal if it has one. */
export function report(name: string, value: number, unit: string, goal: { atMost?: number; atLeast?: number } = {}) {
  const { atMost = Infinity, atLeast = -Infinity } = goal;
  const bound = goal.atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`;
  const outcome = value <= atMost && value >= atLeast ? 'met' : 'MISSED';
  const verdict = Object.keys(goal).length > 0 ? `goal ${bound}: ${outcome}` : '';
  console.log(`  ${name.padEnd(64)}${value.toFixed(2).padStart(11)} ${unit.padEnd(10)}${verdict}`.trimEnd());
}
