import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/index.ts';
import { beginLocked } from '../../src/store/postgres/locks.ts';
import { storeContract } from '../store/contract.ts';
import { project } from '../support/cli.ts';
import { runSql } from './cluster.ts';
import { onPostgres, relayTo, storeAt } from './support.ts';

const charge = { key: 'k', amount: 1, max: 3, windowMs: 60_000, observe: false };

test('a URL is named without its credentials, and a bad one is refused without being repeated', () => {
  expect(storeAt('postgresql://u:hunter2@db.example:6432/gov?password=x').driver.name).toBe(
    'postgres://db.example:6432/gov',
  );
  for (const url of ['mysql://u:hunter2@db/gov', 'postgres://u:hunter2/x@db/gov', 'postgres://u:12#hunter2@db/gov']) {
    expect(() => storeAt(url)).toThrow(/^GOVERNOR_STORE (?!.*hunter2)/);
  }
});

onPostgres('the PostgreSQL store', (cluster) => {
  storeContract(async () => {
    const url = await cluster.database();
    let opened = 0;
    // Distinct URLs get distinct pools, as separate replicas have.
    return () => openStore({ home: '', storeUrl: `${url}?application_name=replica${opened++}` });
  });

  test('eight first starts at once make the schema once, and a newer schema is refused', async () => {
    const url = await cluster.database();
    const p = project();
    const list = () => p.governor(['audit', 'list', '--json'], { env: { GOVERNOR_STORE: url } });
    for (const result of await Promise.all(Array.from({ length: 8 }, list))) {
      expect(result).toMatchObject({ status: 0, stderr: '' });
    }
    await runSql(url, 'UPDATE governor_versions SET version = version + 1');
    expect(await list()).toMatchObject({ status: 2, stderr: expect.stringContaining('newer governor') });
  });

  test("windows follow the database's clock, not the replica's", async () => {
    const { limits } = storeAt(await cluster.database());
    await limits.spend([{ ...charge, amount: 3 }]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect((await limits.spend([charge])).exceeded).toHaveLength(1);
  });

  test('a restart fails calls while it lasts; then queries and notifications come back by themselves', async () => {
    const url = await cluster.database();
    const [store, other] = [storeAt(url), storeAt(`${url}?listen=off`)];
    const listener = vi.fn();
    store.driver.listen(listener);
    await store.limits.spend([charge]);
    await cluster.stop();
    await expect(store.limits.spend([charge])).rejects.toThrow(/^Cannot use the store postgres:\/\/127.0.0.1/);
    await cluster.start();
    expect((await store.limits.spend([{ ...charge, amount: 3 }])).exceeded).toMatchObject([{ used: 1 }]);
    await vi.waitFor(async () => {
      await store.stops.read();
      expect(await runSql(url, "SELECT FROM pg_stat_activity WHERE query = 'LISTEN governor'")).toHaveLength(1);
    }, 20_000);
    listener.mockClear();
    await other.stops.halt({ by: 'ops' });
    await vi.waitFor(() => expect(listener).toHaveBeenCalled(), 20_000);
  });

  test('a network that goes silent fails every waiting call, and recovers', async () => {
    const relay = await relayTo(await cluster.database());
    const store = storeAt(relay.url);
    await store.stops.read();
    relay.isSilent = true;
    const calls = Array.from({ length: 20 }, (_, n) => (n % 2 ? store.stops.read() : store.limits.spend([charge])));
    expect(new Set((await Promise.allSettled(calls)).map(({ status }) => status))).toEqual(new Set(['rejected']));
    relay.isSilent = false;
    await vi.waitFor(() => store.stops.read(), 20_000);
    expect((await store.limits.spend([{ ...charge, amount: 3 }])).exceeded).toEqual([]);
  });

  test('a replica that stalls holding a lock does not hold up the rest for good', async () => {
    const url = await cluster.database();
    const store = storeAt(url);
    await store.stops.read();
    const stalled = new pg.Client(url).on('error', () => {});
    await stalled.connect();
    await beginLocked(stalled, ['limit k']);
    expect((await store.limits.spend([charge])).exceeded).toEqual([]);
  });
});
