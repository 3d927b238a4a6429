import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onPostgres } from '../fleet/support.ts';
import { project } from '../support/cli.ts';
import { POLICY, send, startServer, until } from './support.ts';

const newKey = () => generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

onPostgres('several instances', (cluster) => {
  test('share credentials, reviews, limits, the halt and the audit, and outlive the database', async () => {
    const env = {
      GOVERNOR_STORE: await cluster.database(),
      GOVERNOR_SERVE_KEY: newKey(),
      GOVERNOR_SIGNING_KEY: newKey(),
    };
    const policy = `${POLICY}  - { effect: allow, resource: ping, limit: { calls: 3, per: 1h } }\n`;
    const [a, b] = await Promise.all([startServer({ policy, env }), startServer({ policy, env })]);

    const waiting = a.decide({ tool: 'refund', args: { amount: 500 } }, b.agent);
    const [{ token }] = await b.pending();
    await b.asOperator(`/v1/approvals/${token}/approve`, {});
    const { receiptId, reasonCode } = await waiting;
    expect(reasonCode).toBe('permit.approved');
    const pings = await Promise.all([a, b, a, b, a, b].map((instance) => instance.decide({ tool: 'ping' })));
    expect(pings.filter(({ decision }) => decision === 'permit')).toHaveLength(3);

    await until(async () => expect((await b.asOperator('/v1/audit?type=decision')).json.records).toHaveLength(7));
    expect((await b.asOperator(`/v1/receipts/${receiptId}`)).json.tool).toBe('refund');
    const { buckets } = (await a.asOperator('/v1/audit/counts')).json;
    expect(buckets.reduce((sum, { permit }) => sum + permit, 0)).toBe(4);
    expect((await a.asOperator('/v1/audit/verification')).json.result).toMatchObject({ ok: true, entries: 7 });

    // A replica with a key of its own is seen at once, and verifies once that key is trusted.
    const replica = project();
    await replica.governor(['halt', '--agent-id', 'idle'], { env: { GOVERNOR_STORE: env.GOVERNOR_STORE } });
    expect((await a.asOperator('/v1/audit/verification?fresh=true')).json.result.ok).toBe(false);
    const keys = ['--key', env.GOVERNOR_SIGNING_KEY, '--key', join(replica.home, 'keys', 'audit.pub')];
    const trusting = await startServer({ env, flags: keys });
    expect((await trusting.asOperator('/v1/audit/verification')).json.result.ok).toBe(true);

    await b.asOperator('/v1/halt', {});
    expect((await a.decide({ tool: 'search_docs' })).reasonCode).toBe('deny.halted');
    await b.asOperator('/v1/resume', {});

    const scraper = (await a.issue('metrics', 'scraper')).token;
    const revoked = await a.issue('metrics', 'former');
    await a.place.governor(['token', 'revoke', revoked.id], { env });
    const scrape = (token) => send(`${a.url}/metrics`, { token });
    await until(async () => expect((await scrape(revoked.token)).status).toBe(401));
    await cluster.kill();
    expect((await a.decide({ tool: 'ping' })).reasonCode).toBe('deny.error');
    expect((await a.asOperator('/v1/status')).status).toBe(503);
    // Past the grace period, nothing else is served.
    await until(async () => expect((await a.asAgent('/v1/traits', {})).status).toBe(503));
    for (const token of [scraper, a.operator]) expect((await scrape(token)).text).toContain('\ngovernor_store_up 0\n');
    expect((await scrape(revoked.token)).status).toBe(401);
    await cluster.start();
    await until(async () => expect((await a.asOperator('/v1/status')).status).toBe(200));
    await until(async () => expect((await a.asOperator('/v1/audit')).status).toBe(200));
  });
});
