import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../support/cli.ts';
import { freePort, runSql, serverAccount } from './cluster.ts';
import { operatorOf, startReplica } from './replicas.ts';
import { onPostgres, relayTo } from './support.ts';

const PGBOUNCER = '/usr/sbin/pgbouncer';
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

/** A limit, an approval, a halt and the audit, with the replica at one URL and the operator at another. */
async function expectGoverned(replicaUrl: string, operator: ReturnType<typeof operatorOf>) {
  const replica = await startReplica(replicaUrl);
  expect((await replica.call('refund', {}, 101)).filter((code) => code === 'permit.rule')).toHaveLength(100);
  await replica.call('send');
  const [{ token }] = await operator.json('approvals', 'list');
  await operator.governor('approvals', 'approve', token);
  expect(await replica.call('send')).toEqual(['permit.approved']);
  await operator.governor('halt');
  await eventually(async () => expect(await replica.call('ping')).toEqual(['deny.halted']));
  replica.child.disconnect();
  await replica.exited;
  expect(await operator.json('audit', 'list', '--type', 'decision')).toHaveLength(replica.verdicts.length);
}

onPostgres('a deployment', (cluster) => {
  test('the documented role runs an agent, and cannot read or change the audit or lift a halt', async () => {
    const url = await cluster.database();
    const agentUrl = url.replace('owner@', 'governor_agent@');
    const operator = operatorOf(url);
    await operator.governor('audit', 'list');
    await runSql(url, /```sql\n([^`]+)/.exec(readFileSync(join(ROOT, 'docs/fleet.md'), 'utf8'))[1]);
    await expectGoverned(agentUrl, operator);

    for (const statement of [
      'SELECT line FROM audit_lines',
      "UPDATE audit_lines SET line = ''",
      "INSERT INTO audit_lines VALUES ('a', 1, 0, 0, '') ON CONFLICT (chain, end_offset) DO UPDATE SET line = ''",
      'DELETE FROM audit_lines',
      'TRUNCATE audit_lines',
      'DROP TABLE audit_lines',
      'DELETE FROM audit_keys',
      'DELETE FROM stops',
    ]) {
      await expect(runSql(agentUrl, statement), statement).rejects.toMatchObject({ code: '42501' });
    }
    const changed = await runSql(agentUrl, 'UPDATE store_values SET value = value RETURNING name');
    expect(changed.map(({ name }) => name)).toEqual(['swept_at']);
    expect((await operatorOf(agentUrl).governor('halt')).stderr).toContain('docs/fleet.md');
    const unprepared = operatorOf((await cluster.database()).replace('owner@', 'governor_agent@'));
    expect((await unprepared.governor('approvals', 'list')).stderr).toContain("as the database's owner");
  });

  test.skipIf(!existsSync(PGBOUNCER))('everything works through a transaction pooler', async () => {
    const url = await cluster.database();
    const port = await freePort();
    const settings = join(cluster.folder, 'pgbouncer.ini');
    writeFileSync(
      settings,
      `[databases]\n* = host=127.0.0.1 port=${cluster.port} user=owner\n[pgbouncer]\nlisten_addr = 127.0.0.1\n` +
        `listen_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n`,
    );
    const pooler = spawn(PGBOUNCER, [settings], { ...serverAccount(), stdio: 'ignore' });
    onTestFinished(() => void pooler.kill('SIGKILL'));
    const pooled = url.replace(`:${cluster.port}/`, `:${port}/`);
    await eventually(() => runSql(pooled, 'SELECT 1'));
    await expectGoverned(pooled, operatorOf(`${pooled}?listen=off`));
  });

  test('with the database silent, plain calls go on for the grace period only, and all recover', async () => {
    const relay = await relayTo(await cluster.database());
    const replica = await startReplica(relay.url);
    expect(await replica.call('refund')).toEqual(['permit.rule']);
    relay.isSilent = true;
    expect(await replica.call('ping')).toEqual(['permit.rule']);
    expect(await replica.call('refund')).toEqual(['deny.error']);
    await eventually(async () => expect(await replica.call('ping')).toEqual(['deny.error']));
    relay.isSilent = false;
    await eventually(async () => expect(await replica.call('refund')).toEqual(['permit.rule']));
  });

  test('a replica ends by itself while the database is silent, and its records are shipped later', async () => {
    const url = await cluster.database();
    const relay = await relayTo(url);
    const replica = await startReplica(relay.url);
    await replica.call('ping');
    relay.isSilent = true;
    await replica.call('ping');
    replica.child.disconnect();
    expect(await replica.exited).toEqual([0, null]);
    await replica.place.governor(['audit', 'ship'], { env: { GOVERNOR_STORE: url } });
    const operator = operatorOf(url);
    expect(await operator.json('audit', 'list')).toHaveLength(2);
    expect((await operator.governor('policy', 'learn')).stdout).toContain('ping');
  });
});
