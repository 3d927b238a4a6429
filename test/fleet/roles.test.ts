import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { deny } from '../../src/gate/review/answers.ts';
import { keyFiles, policyText } from '../gate/support.ts';
import { project } from '../support/cli.ts';
import { runSql } from './cluster.ts';
import { operatorOf, startReplica } from './replicas.ts';
import { onPostgres, storeAt, withDocumentedRoles } from './support.ts';

const charge = { key: 'k', amount: 1, max: 3, windowMs: 3_600_000, observe: false };
const sighting = { id: 'p', owner: 'o', agentId: 'bot', address: 'node notes.js', tool: 'read', digest: 'first' };
const progressWith = (members: string) => `progress = (progress::jsonb || '{${members}}')::text`;
const REOPEN = `UPDATE approvals SET is_open = 1, ${progressWith('"state":"approved","isOpen":true')}`;

async function expectRefused(url: string, statements: string[]) {
  for (const statement of statements) {
    await expect(runSql(url, statement), statement).rejects.toMatchObject({ code: '42501' });
  }
}

onPostgres("an agent's role", (cluster) => {
  test('cannot read or change the audit, or set, lift or hold up a halt', async () => {
    const { agentUrl, operatorUrl } = await withDocumentedRoles(await cluster.database());
    await expectRefused(agentUrl, [
      'SELECT line FROM audit_lines',
      "UPDATE audit_lines SET line = ''",
      "INSERT INTO audit_lines VALUES ('a', 1, 0, 0, '') ON CONFLICT (chain, end_offset) DO UPDATE SET line = ''",
      'DELETE FROM audit_lines',
      'TRUNCATE audit_lines',
      'DROP TABLE audit_lines',
      'DELETE FROM audit_keys',
      'DELETE FROM stops',
      'BEGIN; LOCK store_values IN EXCLUSIVE MODE',
      'CREATE TABLE shadow ()',
      'CREATE TEMPORARY TABLE stops ()',
    ]);
    expect((await operatorOf(agentUrl).governor('halt')).stderr).toContain('docs/fleet.md');

    const holder = new pg.Client(agentUrl);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('BEGIN');
    const { rows } = await holder.query('UPDATE store_values SET value = value RETURNING name');
    expect(rows).toEqual([{ name: 'swept_at' }]);
    expect((await operatorOf(operatorUrl).governor('halt')).status).toBe(0);
  });

  test('can ask and take an answer, but cannot give one', async () => {
    const { agentUrl, operatorUrl } = await withDocumentedRoles(await cluster.database());
    const [replica, operator] = [await startReplica(agentUrl), operatorOf(operatorUrl)];
    await replica.call('send');
    const [{ token }] = await operator.json('approvals', 'list');
    expect((await operatorOf(agentUrl).governor('approvals', 'approve', token)).stderr).toContain('only an operator');
    await expectRefused(agentUrl, [
      REOPEN,
      `UPDATE approvals SET is_open = 0, ${progressWith('"state":"approved"')}`,
      `UPDATE approvals SET ${progressWith('"state":"used"')}`,
      `UPDATE approvals SET ${progressWith('"expiresAt":9000000000000')}`,
      "UPDATE approvals SET request = replace(request, 'send', 'ping')",
      "UPDATE approvals SET binding = 'another'",
      `INSERT INTO approvals SELECT 'copy', binding, 1, request, replace(progress, 'pending', 'approved'), created_at, 0
        FROM approvals`,
      "INSERT INTO grants VALUES ('g', 'b', '{}', 9000000000000)",
    ]);
    expect(await replica.call('send')).toEqual(['defer.policy']);

    const audit = { recordEvent() {} };
    await deny({ store: storeAt(operatorUrl), audit, by: 'ops' }, token, { reason: 'Cut short\0 \ud83d' });
    await expectRefused(agentUrl, [`UPDATE approvals SET ${progressWith('"state":"pending"')}`]);
    expect(await replica.call('send')).toEqual(['deny.rejected']);

    await replica.call('send');
    await operator.governor('approvals', 'approve', (await operator.json('approvals', 'list'))[0].token, '--for', '1h');
    await expectRefused(agentUrl, ['UPDATE grants SET keep_until = keep_until + 1']);
    expect(await replica.call('send', {}, 2)).toEqual(['permit.approved', 'permit.approved']);
  });

  test('can add to a count, a mark and a pin, but cannot take one back', async () => {
    const { agentUrl, operatorUrl } = await withDocumentedRoles(await cluster.database());
    const store = storeAt(agentUrl);
    for (const amount of [1, 0, 2]) await store.limits.spend([{ ...charge, amount }]);
    for (const _twice of [1, 2]) await store.marks.add([{ scope: 's', mark: 'untrusted' }]);
    for (const digest of ['first', 'second']) await store.pins.compare('o', [{ ...sighting, digest }]);
    const next = (values: string) => `INSERT INTO spends SELECT 'k', ${values}, max(keep_until) FROM spends`;
    await expectRefused(agentUrl, [
      'DELETE FROM spends',
      'UPDATE spends SET amount = 0',
      'UPDATE spends SET total = 0',
      'UPDATE spends SET keep_until = 0',
      'UPDATE spends SET spent_at = spent_at - 7200000',
      "UPDATE spends SET counter = 'another'",
      next('max(spent_at) + 1, 0, 0'),
      next('max(spent_at) + 1, -1, max(total)'),
      next('min(spent_at) - 1, 0, max(total)'),
      `BEGIN ISOLATION LEVEL REPEATABLE READ; ${next('max(spent_at) + 1, 0, max(total)')}`,
      'DELETE FROM marks',
      'UPDATE marks SET keep_until = 0',
      "UPDATE marks SET scope = 'another'",
      "INSERT INTO marks VALUES ('s', 'brief', 0)",
      'DELETE FROM pins',
      'UPDATE pins SET digest = changed_digest',
      "UPDATE pins SET owner = 'another'",
      'TRUNCATE spends, marks, pins',
      'ALTER TABLE pins DISABLE TRIGGER ALL',
    ]);
    expect((await store.limits.spend([charge])).exceeded).toMatchObject([{ used: 3 }]);
    await expect(store.pins.accept(sighting, 'second')).rejects.toThrow('only an operator');
    expect(await storeAt(operatorUrl).pins.accept(sighting, 'second')).toBe(true);

    // A total so large that adding to it changes nothing would count no call.
    await runSql(agentUrl, "INSERT INTO spends VALUES ('void', 0, 1, 1e300, 0)");
    await expect(store.limits.spend([{ ...charge, key: 'void' }])).rejects.toThrow('only an operator');
  });

  test('sweeps what has expired', async () => {
    const url = await cluster.database();
    const { agentUrl } = await withDocumentedRoles(url);
    const tables = ['approvals', 'grants', 'spends', 'marks'];
    const rows = ["'t', 'b', 0, '{}', '{}', 0", "'g', 'b', '{}'", "'k', 0, 1, 1", "'s', 'm'"];
    await runSql(url, tables.map((table, at) => `INSERT INTO ${table} VALUES (${rows[at]}, 1);`).join(''));
    await expect(storeAt(agentUrl).sweep()).rejects.toThrow('table stops');
    expect(await runSql(url, tables.map((table) => `SELECT FROM ${table}`).join(' UNION ALL '))).toEqual([]);
  });

  test("and an operator's cannot replay a signed approval on another replica", async () => {
    const { agentUrl, operatorUrl } = await withDocumentedRoles(await cluster.database());
    const rules = 'approvers: { lead: lead.pub }\nrules: [{ effect: review, resource: wire, approvers: [lead] }]';
    const files = { ...keyFiles('lead'), 'security.yaml': policyText(rules) };
    const [first, second, third] = await Promise.all([1, 2, 3].map(() => startReplica(agentUrl, project(files))));
    const operator = operatorOf(operatorUrl);
    await first.call('wire');
    const [{ token }] = await operator.json('approvals', 'list');
    await operator.governor('approvals', 'approve', token, '--key', `${first.place.dir}/lead.key`);
    expect(await second.call('wire')).toEqual(['permit.approved']);
    for (const url of [agentUrl, operatorUrl]) {
      await expectRefused(url, [
        REOPEN,
        `UPDATE approvals SET ${progressWith('"state":"approved","isOpen":true')}`,
        "UPDATE approvals SET token = 'aside'",
        'UPDATE approvals SET created_at = 0',
        'DELETE FROM approvals',
        'TRUNCATE approvals',
      ]);
    }
    expect(await third.call('wire')).toEqual(['defer.policy']);
  });
});
