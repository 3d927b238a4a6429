import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sql } from '../../src/store/driver.ts';
import type { Store } from '../../src/store/store.ts';

const HOUR = 3_600_000;
const charge = (fields = {}) => ({ key: 'k', amount: 1, max: 3, windowMs: HOUR, observe: false, ...fields });
const pending = (token, now) => ({
  token,
  binding: 'b',
  request: { tool: 'refund', args: { note: "nul \0, quote ', mark ?, 😀" } },
  createdAt: now,
  state: 'pending',
  isOpen: true,
  expiresAt: now + HOUR,
  votes: [],
});
const sighting = (tool, digest) => ({
  id: tool,
  owner: 'o',
  agentId: 'a',
  address: 's',
  tool,
  digest,
  definition: { digest },
});

/** What every store must do. `emptyDatabase` is called once a test, and gives a function that connects to it. */
export function storeContract(emptyDatabase: () => Promise<() => Store> | (() => Store)) {
  async function twoStores() {
    const connect = await emptyDatabase();
    const stores = [connect(), connect()];
    onTestFinished(async () => {
      await Promise.all(stores.map((store) => store.close()));
    });
    return stores;
  }

  test('a transaction that throws leaves nothing, and the store goes on', async () => {
    const [store] = await twoStores();
    const failing = store.driver.transaction(['x'], function* () {
      yield* sql('INSERT INTO marks VALUES (?, ?, ?)', 's', 'm', 1);
      throw new Error('stop');
    });
    await expect(failing).rejects.toThrow('stop');
    expect(await store.marks.read(['s'])).toEqual(new Set());
    expect(Number.isInteger(await store.driver.now())).toBe(true);
  });

  test('halts and revocations reach another connection, and its listener', async () => {
    const [one, other] = await twoStores();
    const before = await other.stops.read();
    expect(await other.stops.read(before)).toBe(before);
    const listener = vi.fn();
    other.driver.listen(listener);
    await vi.waitFor(async () => {
      await one.stops.halt({ by: 'ops', reason: 'incident' });
      expect(listener).toHaveBeenCalled();
    }, 20_000);
    await one.stops.halt({ by: 'ops', agentId: 'bot' });
    await one.stops.revoke('id', 'ops');
    const after = await other.stops.read(before);
    expect(after.halts).toMatchObject([{ by: 'ops', reason: 'incident' }, { agentId: 'bot' }]);
    expect(after.revoked).toEqual(new Set(['id']));
    expect([await one.stops.resume(undefined), await one.stops.resume(undefined)]).toEqual([true, false]);
    expect((await other.stops.read(after)).halts).toMatchObject([{ agentId: 'bot' }]);
  });

  test('racing spenders get exactly the limit', async () => {
    const stores = await twoStores();
    const all = await Promise.all(
      Array.from({ length: 60 }, (_, n) => stores[n % 2].limits.spend([charge({ max: 25 })])),
    );
    expect(all.filter(({ exceeded }) => exceeded.length === 0)).toHaveLength(25);
  });

  test('a refusal, a dry run and a refund spend nothing', async () => {
    const [{ limits }] = await twoStores();
    await limits.spend([charge({ amount: 3 })], { dryRun: true });
    const refused = await limits.spend([charge({ amount: 3 }), charge({ key: 'other', amount: 4 })]);
    expect(refused.exceeded).toMatchObject([{ charge: { key: 'other' }, used: 0, retryInMs: undefined }]);
    const first = await limits.spend([charge({ amount: 2 })]);
    await sleep(3);
    await limits.spend([charge()]);
    await limits.refund(first);
    expect((await limits.spend([charge({ amount: 2 })])).exceeded).toEqual([]);
    const [excess] = (await limits.spend([charge()])).exceeded;
    expect(excess.used).toBe(3);
    expect(excess.retryInMs).toBeGreaterThan(HOUR - 120_000);
    expect(excess.retryInMs).toBeLessThanOrEqual(HOUR);
  });

  test('an observing limit that is exceeded holds no other back', async () => {
    const [{ limits }] = await twoStores();
    const { exceeded, entries } = await limits.spend([charge({ key: 'watch', amount: 9, observe: true }), charge()]);
    expect([exceeded.length, entries.map(({ key }) => key)]).toEqual([1, ['k']]);
  });

  test('spending leaves the window', async () => {
    const [{ limits }] = await twoStores();
    for (let round = 0; round < 3; round++) {
      expect((await limits.spend([charge({ amount: 3, windowMs: 20 })])).exceeded).toEqual([]);
      await sleep(30);
    }
  });

  test('sums of cents are exact', async () => {
    const [{ limits }] = await twoStores();
    const property = fc.asyncProperty(fc.array(fc.nat(4000), { maxLength: 15 }), async (payments) => {
      const key = randomUUID();
      let used = 0;
      for (const cents of payments) {
        const fits = used + cents <= 10_000;
        const { exceeded } = await limits.spend([charge({ key, amount: cents / 100, max: 100 })]);
        expect(exceeded.length === 0).toBe(fits);
        if (fits) used += cents;
      }
      expect((await limits.spend([charge({ key, amount: (10_000 - used) / 100, max: 100 })])).exceeded).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 15 });
  });

  test('an approval is kept whole, and its answer is taken once', async () => {
    const stores = await twoStores();
    const filed = await stores[0].approvals.claim('b', (_, now) => pending('t', now));
    expect(await stores[1].approvals.get('t')).toEqual(filed);
    await stores[1].approvals.update(filed, () => ({ state: 'approved' }));
    const unknown = Array.from({ length: 600 }, (_, at) => `unknown-${at}`);
    expect([...(await stores[0].approvals.progress([...unknown, 't']))]).toMatchObject([['t', { state: 'approved' }]]);
    const claims = Array.from({ length: 8 }, (_, n) =>
      stores[n % 2].approvals.claim('b', ([open], now) =>
        open?.state === 'approved' ? { ...open, state: 'used', isOpen: false } : (open ?? pending(`t${n}`, now)),
      ),
    );
    expect((await Promise.all(claims)).filter(({ state }) => state === 'used')).toHaveLength(1);
    expect(await stores[0].approvals.list()).toHaveLength(1);
    expect(await stores[0].approvals.list({ includeClosed: true })).toHaveLength(2);
  });

  test('grants are found by binding until they expire or are removed', async () => {
    const [{ grants, driver }] = await twoStores();
    const now = await driver.now();
    await grants.add({ id: 'live', binding: 'b', expiresAt: now + HOUR });
    await grants.add({ id: 'old', binding: 'b', expiresAt: now - 1 });
    await grants.add({ id: 'else', binding: 'c', expiresAt: now + HOUR });
    expect(await grants.list('b')).toMatchObject([{ id: 'live' }]);
    expect(await grants.remove('live')).toMatchObject({ id: 'live' });
    expect(await grants.remove('live')).toBeUndefined();
    expect(await grants.list()).toMatchObject([{ id: 'else' }]);
  });

  test('marks stay within their scopes, however many are asked for', async () => {
    const [one, other] = await twoStores();
    await one.marks.add([
      { scope: 's199', mark: 'a' },
      { scope: 's199', mark: 'a' },
      { scope: 'x', mark: 'b' },
    ]);
    expect(await other.marks.read(Array.from({ length: 200 }, (_, n) => `s${n}`))).toEqual(new Set(['a']));
  });

  test('a pin holds until the very change that was seen is accepted', async () => {
    const [{ pins }] = await twoStores();
    expect(await pins.compare('o', [sighting('a', '1'), sighting('b', '1')])).toEqual(new Set());
    expect(await pins.compare('o', [sighting('b', '2'), sighting('a', '1')])).toEqual(new Set(['b']));
    const [seen] = await pins.list({ changedOnly: true });
    await pins.compare('o', [sighting('b', '3')]);
    expect([await pins.accept(seen, '2'), await pins.accept(seen, '3')]).toEqual([false, true]);
    expect(await pins.digestOf('b')).toBe('3');
    await pins.compare('o', [sighting('a', '2')]);
    expect(await pins.compare('o', [sighting('a', '1'), sighting('b', '3')])).toEqual(new Set());
    expect(await pins.list({ changedOnly: true })).toEqual([]);
  });

  test('a sweep removes only what has run out', async () => {
    const [store] = await twoStores();
    await store.stops.halt({ by: 'ops' });
    await store.stops.revoke('expired', 'ops', 1);
    await store.stops.revoke('kept', 'ops');
    await store.limits.spend([charge({ amount: 3 })]);
    await store.sweep();
    expect(await store.stops.read()).toMatchObject({ halts: [{ by: 'ops' }], revoked: new Set(['kept']) });
    expect((await store.limits.spend([charge()])).exceeded).toHaveLength(1);
  });
}
