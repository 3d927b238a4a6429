import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { trustedKeys } from '../../src/audit/keys.ts';
import { homeEvidence } from '../../src/audit/verify/evidence.ts';
import { verifyAudit } from '../../src/audit/verify/verify.ts';
import { openAudit } from '../../src/audit/write/writer.ts';
import { openConnection } from '../../src/store/sqlite/connection.ts';
import { jsonLines, project } from '../support/cli.ts';
import { resign } from './forge.ts';
import { chainFiles, editLines, entry, linesOf, writeChain } from './support.ts';

function audited() {
  const p = project();
  const verify = async (...args: string[]) => {
    const { status, stdout } = await p.governor(['audit', 'verify', '--json', ...args]);
    const result = JSON.parse(stdout);
    expect(status).toBe(result.ok ? 0 : 1);
    return result;
  };
  return { ...p, ...writeChain(p.home), verify };
}

const verifyHome = (home: string) => verifyAudit(homeEvidence(home), { keys: trustedKeys({ home }) });
const flip = (lines: string[]) => lines.map((line) => line.replace('"decision":"deny"', '"decision":"permit"'));

test('an untouched audit verifies, and so does none', async () => {
  const p = audited();
  expect(await p.verify()).toEqual({ ok: true, entries: 4, signed: 4 });
  expect((await p.governor(['audit', 'verify'])).stdout).toBe('OK: 4 entries, 4 signed\n');
  const empty = project();
  expect(await verifyHome(empty.home)).toEqual({ ok: true, entries: 0, signed: 0 });
  expect(existsSync(empty.home)).toBe(false);
});

test.each([
  ['an edit', flip, 2, 'Record 2 does not match'],
  ['a removal', (lines) => lines.toSpliced(1, 1), 1, 'removed'],
  ['a cut start', (lines) => lines.slice(1), 0, 'removed'],
  ['a swap', ([a, b, c, ...rest]) => [a, c, b, ...rest], 1, 'reordered'],
  ['a repeat', (lines) => lines.toSpliced(1, 0, lines[0]), 1, 'added'],
  ['a cut tail', (lines) => lines.slice(0, 2), 2, 'tail was cut'],
  ['a removed signature', (lines) => lines.slice(0, -1), 0, 'signature was removed'],
  ['an addition', (lines) => [...lines, lines[0]], 4, 'after the closing signature'],
  ['a blank line', (lines) => lines.toSpliced(1, 0, ''), 1, 'not an audit record'],
  ['Windows line endings', (lines) => lines.map((line) => `${line}\r`), 0, 'line endings'],
  ['a rewrite with new hashes', (lines) => resign(flip(lines)), 0, 'rewritten'],
  ['a rewrite without signatures', (lines) => resign(flip(lines).slice(0, -1)), 0, 'rewritten'],
])('finds %s', async (_, edit, at, problem) => {
  const { home, file } = audited();
  editLines(file, edit);
  expect(await verifyHome(home)).toEqual({ ok: false, file, at, problem: expect.stringContaining(problem) });
});

test('finds a change to any one byte', async () => {
  const { home, file } = audited();
  const original = readFileSync(file);
  const evidence = homeEvidence(home);
  const keys = trustedKeys({ home });
  const property = fc.asyncProperty(fc.nat(original.length - 1), fc.integer({ min: 1, max: 255 }), async (at, mask) => {
    writeFileSync(
      file,
      original.map((byte, index) => (index === at ? byte ^ mask : byte)),
    );
    expect((await verifyAudit(evidence, { keys })).ok).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test('finds a missing chain, a doubled one and one under another key', async () => {
  const p = audited();
  const other = audited();
  cpSync(p.file, join(p.home, 'audit', 'copy.jsonl'));
  expect((await verifyHome(p.home)).problem).toContain('same chain');
  rmSync(join(p.home, 'audit', 'copy.jsonl'));

  editLines(p.file, (lines) => resign(flip(lines), join(other.home, 'keys/audit.key')));
  expect(await p.verify()).toMatchObject({ at: 0, problem: expect.stringContaining('not trusted') });
  rmSync(p.file);
  expect(await p.verify()).toMatchObject({ file: p.file, at: 0, problem: expect.stringContaining('missing') });
});

test('without the index, only a chain with its closing signature passes', async () => {
  const { home, file } = audited();
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(home, `store.db${suffix}`), { force: true });
  expect(await verifyHome(home)).toEqual({ ok: true, entries: 4, signed: 4 });
  editLines(file, (lines) => lines.slice(0, 2));
  expect((await verifyHome(home)).problem).toContain('not in the index');
});

test('a torn tail is ok, and reported', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'Date'] });
  const { home } = project();
  const audit = openAudit({ home });
  audit.recordDecision(entry());
  vi.advanceTimersByTime(50);
  audit.recordDecision(entry());
  vi.useRealTimers();
  appendFileSync(chainFiles(home)[0], '{"v":1,"type":"deci');
  const notes = [expect.stringContaining('ends in a torn line and is unsigned from record 1 on')];
  expect(await verifyHome(home)).toEqual({ ok: true, entries: 2, signed: 1, torn: 1, unsigned: 1, notes });
  audit.close();
});

test('a copy verifies under any name, and elsewhere with the exported key alone', async () => {
  const p = audited();
  cpSync(p.file, join(p.dir, 'copy/evidence.jsonl'));
  expect(await p.verify('copy')).toEqual({ ok: true, entries: 4, signed: 4 });

  const elsewhere = project({ 'audit.pub': (await p.governor(['keys', 'export'])).stdout });
  const copy = join(p.dir, 'copy/evidence.jsonl');
  expect((await elsewhere.governor(['audit', 'verify', copy])).stdout).toContain('--key');
  expect((await elsewhere.governor(['audit', 'verify', '--key', 'audit.pub', copy])).status).toBe(0);

  editLines(copy, flip);
  expect(await p.verify('copy/evidence.jsonl')).toMatchObject({ ok: false, file: 'copy/evidence.jsonl', at: 2 });
  editLines(copy, (lines) => lines.slice(0, 2));
  expect(await p.verify('copy')).toMatchObject({ ok: false, at: 2 });
  expect((await p.governor(['audit', 'verify', 'nowhere'])).status).toBe(2);
});

test('a head catches a rewrite and a rollback by someone who holds the key and the index', async () => {
  const p = audited();
  p.write('head.json', (await p.governor(['audit', 'head'])).stdout);
  writeChain(p.home);
  expect(await p.verify('--against', p.read('head.json'))).toEqual({ ok: true, entries: 8, signed: 8 });

  editLines(p.file, (lines) => resign(flip(lines), join(p.home, 'keys/audit.key')));
  const store = openConnection(p.home, 'test', []);
  store.exec('DELETE FROM audit_chains');
  store.close();
  expect((await verifyHome(p.home)).ok).toBe(true);
  expect((await p.verify('--against', 'head.json')).problem).toContain('rewritten and signed again');
  rmSync(p.file);
  expect((await p.verify('--against', 'head.json')).problem).toContain('missing');
  expect((await p.verify('--against', p.read('head.json').replace('"records":4', '"records":0'))).problem).toContain(
    'edited',
  );
});

describe('prune', () => {
  test('removes finished chains only, and leaves a note that verify and a head accept', async () => {
    const p = audited();
    p.write('head.json', (await p.governor(['audit', 'head'])).stdout);
    const live = openAudit({ home: p.home });
    live.recordDecision(entry());
    const prune = async (...args) => jsonLines((await p.governor(['audit', 'prune', '--json', ...args])).stdout);

    expect(await prune('--older-than', '1d')).toEqual([]);
    expect(await prune('--older-than', '0', '--dry-run')).toMatchObject([{ file: p.file, removed: false }]);
    expect(await prune('--older-than', '0')).toMatchObject([{ file: p.file, records: 4, removed: true }]);
    expect(await prune('--older-than', '0')).toEqual([]);
    live.close();
    expect(existsSync(p.file)).toBe(false);
    expect(p.auditLines().find(({ event }) => event === 'prune').details.chains).toMatchObject([
      { file: basename(p.file) },
    ]);
    expect(await p.verify()).toEqual({ ok: true, entries: 1, signed: 1 });
    expect((await p.verify('--against', 'head.json')).notes).toEqual([expect.stringContaining('pruned')]);
  });

  test('keeps the evidence of tampering unless forced', async () => {
    const p = audited();
    editLines(p.file, flip);
    rmSync(writeChain(p.home).file);
    expect((await p.governor(['audit', 'prune', '--older-than', '0'])).status).toBe(1);
    expect(linesOf(p.file)).toHaveLength(5);
    expect((await p.governor(['audit', 'prune', '--older-than', '0', '--force'])).status).toBe(0);
    expect((await verifyHome(p.home)).ok).toBe(true);
    expect(p.auditLines()[0].details.chains.map(({ problem }) => problem)).toEqual([
      expect.stringContaining('edited'),
      'The chain is missing.',
    ]);
  });
});
