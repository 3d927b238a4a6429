import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { jsonLines, project } from '../support/cli.ts';
import { sourceContract } from './source-contract.ts';
import { entry, writeChain } from './support.ts';

sourceContract(() => ({ home: project().home, storeUrl: undefined }));

test('list filters, and prints oldest first', async () => {
  const p = project();
  const { receipts } = writeChain(p.home);
  const list = async (...args) =>
    jsonLines((await p.governor(['audit', 'list', '--json', ...args])).stdout).map(({ receiptId }) => receiptId);
  expect(await list()).toEqual(receipts);
  expect(await list('--limit', '2')).toEqual(receipts.slice(2));
  expect(await list('--decision', 'deny', '--agent-id', 'bot', '--since', '1h')).toEqual([receipts[2]]);
  expect(await list('--until', '2020-01-01')).toEqual([]);
  const misuse = await p.governor(['audit', 'list', '--since', '2027-02-30']);
  expect(misuse).toMatchObject({ status: 2, stderr: expect.stringContaining('how long ago') });
});

test('the table and show say what was left out, and keep text from steering the terminal', async () => {
  const p = project();
  const audit = openAudit({ home: p.home });
  for (let count = 0; count < 60; count++) audit.recordDecision(entry());
  const receiptId = audit.recordDecision(entry('a\u001b[2Jb', { note: '\u202e\u009b', token: 'abc' }, 'deny'));
  audit.recordEvent({ event: 'halt', by: 'ops', details: { reason: 'drill' } });
  audit.close();

  const table = await p.governor(['audit', 'list']);
  expect(table.stdout.trimEnd().split('\n')).toHaveLength(51);
  expect(table.stdout).toMatch(/\(by ops\) +halt/);
  expect(table.stderr).toContain('latest 50');
  const shown = await p.governor(['audit', 'show', receiptId]);
  expect(shown.stdout).toContain('Arguments (secrets redacted)');
  for (const character of '\u001b\u202e\u009b') expect(table.stdout + shown.stdout).not.toContain(character);
  expect((await p.governor(['audit', 'show', `${receiptId}0`])).status).toBe(1);
  expect((await p.governor(['audit', 'show', '../x'])).status).toBe(2);
});

test('--follow prints the latest records and then each new one, once', async () => {
  const p = project();
  const before = writeChain(p.home).receipts;
  const { output } = p.startGovernor(['audit', 'list', '--follow', '--json']);
  const seen = () => jsonLines(output.stdout).map(({ receiptId }) => receiptId);
  await vi.waitFor(() => expect(seen()).toEqual(before), 10_000);
  const after = writeChain(p.home).receipts;
  await vi.waitFor(() => expect(seen()).toEqual([...before, ...after]), 10_000);
});

test('keys generate makes a private pair, never overwrites, and export prints only the public half', async () => {
  const p = project();
  const made = JSON.parse((await p.governor(['keys', 'generate', 'keys/finance', '--json'])).stdout);
  expect(made).toMatchObject({ privateFile: 'keys/finance.key', publicKey: p.read('keys/finance.pub') });
  expect(statSync(join(p.dir, made.privateFile)).mode & 0o777).toBe(0o600);
  expect((await p.governor(['keys', 'generate', 'keys/finance'])).status).toBe(2);
  expect((await p.governor(['keys', 'export', made.privateFile])).stdout).toBe(made.publicKey);
  const configured = await p.governor(['keys', 'export'], { env: { GOVERNOR_SIGNING_KEY: made.privateFile } });
  expect(configured.stdout).toBe(made.publicKey);
});
