import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { shipHome } from '../../src/audit/ship/shipper.ts';
import { openAudit } from '../../src/audit/write/writer.ts';
import { sourceContract } from '../audit/source-contract.ts';
import { chainFiles, editLines, entry, writeChain } from '../audit/support.ts';
import { jsonLines, project } from '../support/cli.ts';
import { runSql } from './cluster.ts';
import { onPostgres } from './support.ts';

async function storedText(url: string): Promise<string> {
  const rows = await runSql(url, 'SELECT line FROM audit_lines ORDER BY chain, end_offset');
  return rows.map(({ line }) => `${line}\n`).join('');
}

onPostgres("the fleet's audit", (cluster) => {
  sourceContract(async () => ({ home: project().home, storeUrl: await cluster.database() }));

  /** Two replicas with their own keys and one chain each, and an auditor who has only their public keys. */
  async function fleet() {
    const storeUrl = await cluster.database();
    const auditor = project();
    const replicas = [project(), project()].map((replica) => ({ ...replica, ...writeChain(replica.home) }));
    for (const [index, { home }] of replicas.entries()) {
      await shipHome({ home, storeUrl });
      auditor.write(`../home/keys/trusted/${index}.pub`, readFileSync(`${home}/keys/audit.pub`, 'utf8'));
    }
    const env = { GOVERNOR_STORE: storeUrl };
    const audit = async (...args) => jsonLines((await auditor.governor(['audit', ...args, '--json'], { env })).stdout);
    return { storeUrl, env, replicas, audit };
  }

  test('list, show and verify cover every replica, under several keys', async () => {
    const { storeUrl, replicas, audit } = await fleet();
    const [first, second] = replicas;
    expect(await audit('list', '--decision', 'deny')).toMatchObject(
      replicas.map(({ receipts }) => ({ receiptId: receipts[2] })),
    );
    expect(await audit('show', second.receipts[1])).toMatchObject([{ args: { to: 'zoë' } }]);
    expect(await audit('list', '--local')).toEqual([]);
    expect(await audit('verify')).toEqual([{ ok: true, entries: 8, signed: 8 }]);
    expect(await audit('verify', '--key', `${first.home}/keys/audit.pub`)).toMatchObject([{ ok: false, at: 0 }]);

    const chain = second.receipts[0].split('-')[0];
    await runSql(
      storeUrl,
      `UPDATE audit_lines SET line = replace(line, '"deny"', '"permit"') WHERE chain = '${chain}'`,
    );
    expect(await audit('verify')).toMatchObject([{ ok: false, at: 2, file: expect.stringContaining(chain) }]);
  });

  test('a head catches deletion by the owner, and --recheck fills in what the database lost', async () => {
    const { storeUrl, env, replicas, audit } = await fleet();
    const head = JSON.stringify((await audit('head'))[0]);
    const whole = await storedText(storeUrl);
    await runSql(storeUrl, 'DELETE FROM audit_lines WHERE seq IS NULL OR seq > 1');
    expect(await audit('verify', '--against', head)).toMatchObject([{ ok: false, at: 2 }]);
    for (const replica of replicas) await replica.governor(['audit', 'ship', '--recheck'], { env });
    expect(await storedText(storeUrl)).toBe(whole);
  });

  test('prune removes from the fleet, or with --local from a home once the fleet has it', async () => {
    const { env, replicas, audit } = await fleet();
    const head = JSON.stringify((await audit('head'))[0]);
    expect(await audit('prune', '--older-than', '0')).toHaveLength(2);
    expect(await audit('verify', '--against', head)).toMatchObject([{ ok: true, entries: 0 }]);

    const { file } = writeChain(replicas[0].home);
    await replicas[0].governor(['audit', 'prune', '--local', '--older-than', '0'], { env });
    expect(existsSync(file)).toBe(false);
    expect(await audit('list', '--type', 'decision')).toHaveLength(4);
  });

  test('racing shippers store each line once, byte for byte, and leave a torn one behind', async () => {
    const [{ home }, storeUrl] = [project(), await cluster.database()];
    const audit = openAudit({ home });
    for (let n = 0; n < 5000; n++) audit.recordDecision(entry('tool', { n, text: '😀 "\\ {NULL}\0' }));
    audit.close();
    const whole = readFileSync(chainFiles(home)[0], 'utf8');
    appendFileSync(chainFiles(home)[0], '{"v":1,');
    await Promise.all([1, 2, 3].map(() => shipHome({ home, storeUrl })));
    expect(await storedText(storeUrl)).toBe(whole);
    expect(await shipHome({ home, storeUrl })).toBe(0);
  });

  test('a damaged chain arrives too, and fails there', async () => {
    const { storeUrl, replicas, audit } = await fleet();
    const { home } = replicas[0];
    editLines(writeChain(home).file, (lines) => lines.with(1, '\0\0\0'));
    await shipHome({ home, storeUrl });
    expect(await audit('verify')).toMatchObject([{ ok: false, at: 1 }]);
  });

  test('a writer catches up on its home unasked, and on what it wrote during an outage', async () => {
    const [{ home }, storeUrl] = [project(), await cluster.database()];
    const records = async () => jsonLines(await storedText(storeUrl)).filter(({ type }) => type === 'decision');
    writeChain(home);
    const audit = openAudit({ home, storeUrl });
    await vi.waitFor(async () => expect(await records()).toHaveLength(4), 20_000);
    await cluster.kill();
    audit.recordDecision(entry());
    await new Promise((resolve) => setTimeout(resolve, 400));
    await cluster.start();
    await vi.waitFor(async () => expect(await records()).toHaveLength(5), 20_000);
    audit.close();
    expect(await audit.flush()).toBe(true);
  });
});
