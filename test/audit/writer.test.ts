import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { NODE, project } from '../support/cli.ts';
import { chainFiles, entry, linesOf, writeChain, writerModule } from './support.ts';

afterEach(() => vi.useRealTimers());

async function withScript(body: string) {
  const p = project({
    'writer.mjs': await writerModule(),
    'script.mjs': `import { openAudit } from './writer.mjs';
      const audit = openAudit({ home: process.env.GOVERNOR_HOME });
      const record = () => audit.recordDecision(${JSON.stringify(entry())});
      ${body}`,
  });
  return { ...p, verify: async () => JSON.parse((await p.governor(['audit', 'verify', '--json'])).stdout) };
}

test('a record keeps the call, the verdict and where both came from', () => {
  const p = project();
  const audit = openAudit({ home: p.home, runId: 'run-1' });
  const origin = { aliases: ['write'], server: 'notes', agent: 'Triage', callId: 'c', traceId: 't', spanId: 's' };
  const args = { path: 'a.txt', password: 'hunter2-xyz' };
  const verdict = {
    ...entry().verdict,
    reason: 'hunter2-xyz is no number',
    rule: { name: 'r', file: 'security.yaml', line: 3 },
    findings: [{ id: 'x', tier: 'red', detail: 'curl -u me:s3cret-1 https://example.com' }],
    observed: { decision: 'deny', reasonCode: 'deny.risk', reason: 'TOKEN=abc123 deploy', rule: null },
  };
  const call = { tool: 'notes_write', args, context: { private: 1 }, ...origin };
  const receiptId = audit.recordDecision({ ...entry(), call, verdict, principal: 'u1' });
  expect(p.auditLines()).toEqual([
    {
      ...verdict,
      ...origin,
      v: 1,
      type: 'decision',
      seq: 0,
      receiptId,
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      agentId: 'bot',
      tool: 'notes_write',
      kind: 'mcp',
      reason: 'REDACTED is no number',
      findings: [{ id: 'x', tier: 'red', detail: 'curl -u me:REDACTED https://example.com' }],
      observed: { ...verdict.observed, reason: 'TOKEN=REDACTED deploy' },
      args: { path: 'a.txt', password: 'REDACTED' },
      redacted: true,
      argsDigest: audit.digester.keyed(args),
      policyDigest: 'p'.repeat(64),
      principal: 'u1',
      runId: 'run-1',
      hash: expect.stringMatching(/^[\da-f]{64}$/),
    },
  ]);
  audit.close();
});

test('huge, circular and absent arguments are all recorded', () => {
  const p = project();
  const audit = openAudit({ home: p.home });
  const loop: any = { name: 'a' };
  loop.left = loop.right = loop;
  audit.recordDecision(entry('write', { content: 'é'.repeat(3_000_000), path: 'kept.txt' }));
  audit.recordDecision(entry('loop', loop, 'deny'));
  audit.recordDecision({ ...entry(), call: { tool: 'bare' } });
  audit.close();
  const [huge, circular, bare] = p.auditLines();
  expect(huge).toMatchObject({ cut: true, args: { path: 'kept.txt' } });
  expect(circular).toMatchObject({ cut: true, argsDigest: null });
  expect(bare).not.toHaveProperty('args');
  expect(statSync(chainFiles(p.home)[0]).size).toBeLessThan(200_000);
});

test('nothing is made before the first record, and then only private files', () => {
  const { home } = project();
  openAudit({ home }).close();
  expect(existsSync(home)).toBe(false);
  const { file } = writeChain(home, { sync: true });
  for (const path of [home, file, join(home, 'keys/audit.key')]) expect(statSync(path).mode & 0o077).toBe(0);
});

test('a burst gets one signature when the writer is idle, and one within a second if it never is', () => {
  vi.useFakeTimers();
  const p = project();
  const audit = openAudit({ home: p.home });
  const signed = () => p.auditLines().flatMap((line) => (line.type === 'signature' ? [line.records] : []));
  for (let count = 0; count < 5; count++) audit.recordDecision(entry());
  expect(signed()).toEqual([]);
  vi.advanceTimersByTime(50);
  expect(signed()).toEqual([5]);
  audit.recordDecision(entry());
  vi.setSystemTime(Date.now() + 900);
  audit.recordDecision(entry());
  expect(signed()).toEqual([5, 7]);
  audit.close();
});

test('it rotates by size, by age and when the clock goes back, and after a restart everything verifies', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const p = project();
  const audit = openAudit({ home: p.home, rotateBytes: 2000 });
  while (!existsSync(p.home) || chainFiles(p.home).length < 3) audit.recordDecision(entry());
  for (const shift of [86_400_000, -1000]) {
    vi.setSystemTime(Date.now() + shift);
    audit.recordDecision(entry());
  }
  audit.close();
  expect(chainFiles(p.home)).toHaveLength(5);
  writeChain(p.home);
  const entries = p.auditLines().filter(({ type }) => type === 'decision').length;
  const { stdout } = await p.governor(['audit', 'verify', '--json']);
  expect(JSON.parse(stdout)).toEqual({ ok: true, entries, signed: entries });
});

test('a writer whose folder was deleted starts a new chain', () => {
  vi.useFakeTimers();
  const p = project();
  const audit = openAudit({ home: p.home });
  audit.recordDecision(entry());
  rmSync(join(p.home, 'audit'), { recursive: true });
  vi.advanceTimersByTime(50);
  const receiptId = audit.recordDecision(entry());
  audit.close();
  expect(p.auditLines()[0].receiptId).toBe(receiptId);
});

test('a signing key is taken as an environment file spells it, and a wrong one is refused without being repeated', () => {
  const { home } = project();
  const pem = (key) => key.export({ type: key.type === 'private' ? 'pkcs8' : 'spki', format: 'pem' });
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const ids = ['\n', '\\n', ' ', '\r\n'].map((lineBreak) => {
    const { file } = writeChain(home, { signingKey: pem(privateKey).replaceAll('\n', lineBreak) });
    return JSON.parse(linesOf(file).at(-1)).key;
  });
  expect(new Set(ids).size).toBe(1);
  const open = (signingKey) => () => openAudit({ home, signingKey });
  expect(open(pem(publicKey))).toThrow('is a public key');
  expect(open(pem(generateKeyPairSync('x25519').privateKey))).toThrow('must be Ed25519');
  expect(open(pem(privateKey).split('\n')[1])).toThrow(/^The key that was given is not PEM/);
});

test('eight first launches at once agree on one key, and exit by themselves, signed', async () => {
  const p = await withScript(`record(); record();
    console.log(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => process.listenerCount(signal)).join());`);
  const results = await Promise.all(Array.from({ length: 8 }, () => p.node(['script.mjs'])));
  for (const result of results) expect(result).toMatchObject({ status: 0, stdout: '0,0,0\n', stderr: '' });
  expect(await p.verify()).toEqual({ ok: true, entries: 16, signed: 16 });
  expect(readdirSync(join(p.home, 'keys')).sort()).toEqual(['audit.key', 'audit.pub']);
});

test('kill -9 loses no decision, and verify reports what is unsigned', async () => {
  const p = await withScript(`for (let n = 0; n < 100; n++) record(); process.kill(process.pid, 'SIGKILL');`);
  expect((await p.node(['script.mjs'])).signal).toBe('SIGKILL');
  const result = await p.verify();
  expect(result).toMatchObject({ ok: true, entries: 100, unsigned: 100 - result.signed });
  expect((await p.governor(['audit', 'verify', '--strict'])).status).toBe(1);
});

test('workers, process.exit and records made during exit are all signed', async () => {
  const p = await withScript(`import { isMainThread, Worker } from 'node:worker_threads';
    record();
    if (isMainThread) {
      process.on('exit', record);
      new Worker(new URL(import.meta.url)).on('exit', () => process.exit(0));
    }`);
  await p.node(['script.mjs']);
  expect(await p.verify()).toEqual({ ok: true, entries: 3, signed: 3 });
});

test('a write that does not fit throws and leaves no part of itself', async () => {
  // A limit on file size gives the same short write, and then the same refusal, as a full disk.
  const p = await withScript(`process.on('SIGXFSZ', () => {});
    let written = 0;
    try { for (; written < 5000; written++) record(); } catch (error) { console.log(written, error.message); }`);
  const { stdout } = await p.start(['bash', '-c', 'ulimit -f 200; exec "$0" script.mjs', NODE]).done;
  expect(stdout).toMatch(/^\d+ Cannot write the audit in .*EFBIG/);
  const result = await p.verify();
  expect(result).toMatchObject({ ok: true, entries: Number.parseInt(stdout) });
  expect(result.torn).toBeUndefined();
});
