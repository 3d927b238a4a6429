import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../gate/support.ts';
import { freePort, runSql, serverAccount } from './cluster.ts';
import { operatorOf, startReplica } from './replicas.ts';
import { onPostgres, relayTo, withDocumentedRoles } from './support.ts';

const PGBOUNCER = '/usr/sbin/pgbouncer';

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
  test('the documented roles run an agent and its operator', async () => {
    const { agentUrl, operatorUrl } = await withDocumentedRoles(await cluster.database());
    await expectGoverned(agentUrl, operatorOf(operatorUrl));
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
