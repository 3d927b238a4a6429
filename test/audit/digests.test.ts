// Nothing that governor stores or shows may let its reader test a guess at a secret that was masked.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestArgs } from '../../src/audit/digest.ts';
import { approve } from '../../src/gate/review/answers.ts';
import { codeOf, governed } from '../gate/support.ts';

const PASSWORD = 'summer2026';
const POLICY = 'rules: [{ effect: review, resource: "*" }]';

function everythingIn(home: string): string {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join('\n');
}

test.each([
  ['a named argument', (password) => ({ user: 'zoë', password })],
  ['a labelled value', (password) => ({ name: 'DB_PASSWORD', value: password })],
  ['a nested argument', (password) => ({ login: { user: 'zoë', password } })],
  ['a command', (password) => ({ command: `mysql -p${password} shop` })],
])('a secret in %s has no plain digest, and still binds an approval and its grant', async (_, argsWith) => {
  const site = await governed(POLICY, { deferTimeout: '0' });
  const args = argsWith(PASSWORD);
  expect(await codeOf(site.gate.decide({ tool: 'connect', args }))).toBe('defer.policy');
  const [request] = await site.pending();
  await approve(site.operator, request.token, { scope: 60_000 });

  const later = await site.another();
  expect(await codeOf(later.decide({ tool: 'connect', args: argsWith('winter2026') }))).toBe('defer.policy');
  expect(await codeOf(later.decide({ tool: 'connect', args }))).toBe('permit.approved');
  expect(await codeOf(later.decide({ tool: 'connect', args }))).toBe('permit.approved');

  expect(site.decisions()[0].argsDigest).toBe(request.argsDigest);
  expect(site.events()[0].details.argsDigest).toBe(request.argsDigest);
  const kept = everythingIn(site.home);
  expect(kept).toContain(request.argsDigest);
  expect(kept).not.toContain(PASSWORD);
  const holders = [args, ...Object.values(args)].filter((value) => JSON.stringify(value).includes(PASSWORD));
  for (const value of holders) expect(kept).not.toContain(digestArgs(value));
});
