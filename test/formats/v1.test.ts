// Every release must pass these on the fixtures as they are. If one fails, mend the product or add a migration.
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { spendOnce } from '../../src/gate/review/spent.ts';
import { runSql } from '../fleet/cluster.ts';
import { onPostgres } from '../fleet/support.ts';
import { jsonLines, project, ROOT } from '../support/cli.ts';
import {
  BROWSE,
  CHANGED_WRITE_NOTE,
  NOTES,
  noteTool,
  PASSWORD,
  publish,
  READ_NOTE,
  refund,
  SEARCH,
  WIRE,
  WRITE_NOTE,
} from './calls.ts';

const FIXTURES = join(ROOT, 'test/fixtures/formats/v1');
const HEAD = join(FIXTURES, 'head.json');
const { madeAt, policyFile, tokens, credential, approvals, printed } = JSON.parse(
  readFileSync(join(FIXTURES, 'manifest.json'), 'utf8'),
);
/** A minute after the fixtures were made, when nothing in them has expired. */
const NOW = Date.parse(madeAt) + 60_000;
const { createGate, loadPolicy } = createRequire(import.meta.url)(join(ROOT, 'dist/index.cjs'));

/** A copy of the fixtures. With a shared store, the home's own is left out. */
function restoreHome(storeUrl?: string) {
  const site = project({ clock: String(NOW - Date.now()) });
  cpSync(join(FIXTURES, 'project'), site.dir, { recursive: true });
  cpSync(join(FIXTURES, 'home'), site.home, { recursive: true });
  if (storeUrl) rmSync(join(site.home, 'store.db'));
  vi.stubEnv('GOVERNOR_STORE', storeUrl);
  vi.useFakeTimers({ toFake: ['Date'], now: NOW, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());

  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'stress/programs/clock.cjs'))}`,
    STRESS_CLOCK: join(site.dir, 'clock'),
    GOVERNOR_STORE: storeUrl,
  };
  const launch = (...args) => site.startGovernor([...args, '--json'], { env });

  async function governor(...args) {
    const { status, stdout, stderr } = await launch(...args).done;
    expect(status, stdout + stderr).toBe(0);
    return jsonLines(stdout);
  }

  async function openGate() {
    const loaded = await loadPolicy(join(site.dir, 'security.yaml'), { home: site.home, launchFolder: site.dir });
    // A grant is bound to the policy's path, so the copy answers to the path of the original.
    const policy = new loaded.constructor({ ...loaded.source, file: policyFile }, loaded.options);
    const gate = await createGate({ policy, home: site.home, deferTimeout: '0', capabilityToken: tokens.valid });
    onTestFinished(() => gate.close());
    return { gate, codeOf: async (call, options?) => (await gate.decide(call, options)).reasonCode };
  }

  return { ...site, launch, governor, openGate };
}

test('the policy passes its own tests, and has the digest that the audit recorded', async () => {
  const site = restoreHome();
  await site.governor('policy', 'test');
  const { digest } = await loadPolicy(join(site.dir, 'security.yaml'), { home: site.home });
  const decisions = site.auditLines().filter(({ type }) => type === 'decision');
  expect(new Set(decisions.map(({ policyDigest }) => policyDigest))).toEqual(new Set([digest]));
});

test('a signed approval that was used stays used', () => {
  expect(spendOnce(restoreHome().home, approvals.used)).toBe(false);
});

test("the server accepts an operator's credential", async () => {
  const { child } = restoreHome().launch('serve', '--listen', '0');
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  const response = await fetch(`${JSON.parse(line).url}/v1/status`, {
    headers: { authorization: `Bearer ${credential}` },
  });
  expect(response.status).toBe(200);
});

function storeTests(restore: () => Promise<ReturnType<typeof restoreHome>>) {
  test.each(Object.keys(printed))('`%s` still reports all that it did', async (command) => {
    expect(printed[command]).not.toEqual([]);
    // The wording of notes is no part of a format.
    const facts = printed[command].map(({ notes: _notes, ...rest }) => rest);
    expect(await (await restore()).governor(...command.split(' '))).toMatchObject(facts);
  });

  test('every record is read with all of its members', async () => {
    const site = await restore();
    const byReceipt = (records) => Object.fromEntries(records.map((record) => [record.receiptId, record]));
    const records = site.auditLines().filter(({ type }) => type !== 'signature');
    expect(byReceipt(await site.governor('audit', 'list'))).toMatchObject(byReceipt(records));
  });

  test('the audit goes on under its old key, and still fits its old head', async () => {
    const site = await restore();
    const { gate } = await site.openGate();
    await gate.decide(SEARCH);
    await gate.close();
    const [{ entries, signed }] = printed['audit verify'];
    expect(await site.governor('audit', 'verify', '--against', HEAD)).toMatchObject([
      { ok: true, entries: entries + 1, signed: signed + 1 },
    ]);
    const keys = site.auditLines().flatMap(({ key }) => key ?? []);
    expect(new Set(keys).size).toBe(1);
  });

  test('answers, votes and requests still bind their calls', async () => {
    const site = await restore();
    const { codeOf } = await site.openGate();
    expect(await codeOf(publish('approved'))).toBe('permit.approved');
    expect(await codeOf(publish('denied'))).toBe('deny.rejected');
    await site.governor('approvals', 'approve', approvals.pending);
    expect(await codeOf(publish('pending'))).toBe('permit.approved');
    expect(await codeOf(WIRE)).toBe('defer.policy');
    await site.governor('approvals', 'approve', approvals.halfSigned, '--key', 'lead.key');
    expect(await codeOf(WIRE)).toBe('permit.approved');
  });

  test('the grant holds, and the limits go on from their counts', async () => {
    const { codeOf } = await (await restore()).openGate();
    expect(await codeOf(refund('customer-1', 401))).toBe('deny.limit');
    expect(await codeOf(refund('customer-1', 400))).toBe('permit.approved');
    expect(await codeOf(refund('customer-2', 401))).toBe('defer.policy');
    expect([await codeOf(SEARCH), await codeOf(SEARCH)]).toEqual(['permit.rule', 'deny.limit']);
  });

  test('a conversation keeps its mark and its secret, and hands them down', async () => {
    const { gate, codeOf } = await (await restore()).openGate();
    const email = (conversation) => codeOf({ tool: 'send_email', args: {}, conversation });
    expect(await email({ id: 'another' })).toBe('permit.rule');
    expect(await email({ id: 'browsing' })).toBe('defer.policy');
    expect(await email({ id: 'heir', earlierKeys: () => [BROWSE.conversation.historyKey] })).toBe('defer.policy');
    const leak = {
      tool: 'work',
      args: { url: `https://example.org/?q=${PASSWORD}` },
      conversation: { id: 'browsing' },
    };
    expect((await gate.decide(leak)).findings).toMatchObject([{ id: 'flow.secret' }]);
  });

  test('pins know their definitions from changed ones', async () => {
    const { gate } = await (await restore()).openGate();
    const changed = [noteTool('read_note', 'Reads any file.'), CHANGED_WRITE_NOTE];
    expect(await gate.withheldTools(NOTES, changed)).toEqual(new Set(['read_note', 'write_note']));
    expect(await gate.withheldTools(NOTES, [READ_NOTE, WRITE_NOTE])).toEqual(new Set());
  });

  test('a token, a revocation and a halt are in force', async () => {
    const site = await restore();
    const { codeOf } = await site.openGate();
    const work = { tool: 'work', args: {} };
    const halted = { agentId: 'halted-bot', capabilityToken: tokens.halted };
    expect(await codeOf(work)).toBe('permit.rule');
    expect(await codeOf(work, { capabilityToken: tokens.revoked })).toBe('deny.capability');
    expect(await codeOf(work, halted)).toBe('deny.halted');
    await site.governor('resume', '--agent-id', 'halted-bot');
    expect(await codeOf(work, halted)).toBe('permit.rule');
  });
}

describe('with SQLite', () => storeTests(async () => restoreHome()));

onPostgres('with PostgreSQL', (cluster) =>
  storeTests(async () => {
    const url = await cluster.database();
    await runSql(url, readFileSync(join(FIXTURES, 'postgres.sql'), 'utf8'));
    // Expiry goes by the database's clock, so that is set back too.
    await runSql(
      url,
      `CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql
        AS $$ SELECT pg_catalog.clock_timestamp() + interval '${NOW - Date.now()} milliseconds' $$;
      ALTER DATABASE ${url.split('/').at(-1)} SET search_path = public, pg_catalog`,
    );
    return restoreHome(url);
  }),
);
