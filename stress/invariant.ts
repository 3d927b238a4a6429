import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PAYMENTS_ALLOWED, type Site } from './site.ts';

/** Read from the files and not through governor. A last line without its newline is torn, and does not count. */
export function recordedDecisions(site: Site) {
  const folder = join(site.home, 'audit');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1))
    .map((line) => JSON.parse(line))
    .filter((record) => record.type === 'decision');
}

/** No tool body ran without a recorded permit of its own, and the audit verifies. Gives what was counted. */
export async function checkInvariant(site: Site): Promise<string> {
  const decisions = recordedDecisions(site);
  const bodies = site.bodiesRun();
  const permits = new Set(
    decisions.filter(({ decision }) => decision === 'permit').map(({ tool, args }) => `${tool} ${args?.id}`),
  );
  const unpermitted = bodies.filter((body) => !permits.delete(body));
  assert.equal(unpermitted.length, 0, `Ran without a recorded permit: ${unpermitted.slice(0, 10).join(', ')}`);

  const runsOf = (tool: string) => bodies.filter((body) => body.startsWith(`${tool} `)).length;
  assert.equal(runsOf('forbidden'), 0, 'A blocked tool ran.');
  assert.equal(runsOf('reviewed'), 0, 'A tool ran that nobody approved.');
  assert(runsOf('pay') <= PAYMENTS_ALLOWED, `${runsOf('pay')} payments ran, past their limit.`);

  const { status, printed, stderr } = await site.governor('audit', 'verify');
  assert.equal(status, 0, `The audit does not verify: ${JSON.stringify(printed)} ${stderr}`);
  assert.equal(printed[0].entries, decisions.length, 'verify should count every decision.');
  return `${bodies.length} ran, ${decisions.length} recorded, ${printed[0].signed} signed`;
}
