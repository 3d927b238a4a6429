import { expect, test, vi } from 'vitest';
import { Waits } from '../../src/gate/review/wait.ts';
import { Standing } from '../../src/gate/standing.ts';
import { governed } from './support.ts';

test('a burst of waiting calls shares its looks at the store, and each gets its own end', async () => {
  const count = 120;
  const { store } = await governed('default: block');
  const waits = new Waits(store, new Standing(store));
  const looks = vi.spyOn(store.approvals, 'progress');
  const calls = [];
  for (let at = 0; at < count; at++) {
    const names = { token: `t${at}`, binding: `b${at}` };
    const filed = await store.approvals.claim(names.binding, (_, now) => ({
      ...names,
      request: {},
      state: 'pending',
      isOpen: true,
      votes: [],
      createdAt: now,
      expiresAt: now + 600_000,
    }));
    const leaving = new AbortController();
    const otherEnd = ({ stops }) => (stops.halts.length > 0 ? { state: 'halted' } : undefined);
    const ended = waits.waitOut(filed, { timeoutMs: at === 0 ? 1 : 600_000, signal: leaving.signal, otherEnd });
    calls.push({ filed, leaving, state: ended.then(({ state }) => state) });
    await new Promise(setImmediate);
  }
  expect(looks.mock.calls.length).toBeLessThanOrEqual(count);

  const [late, approved, denied, cancelled, ...others] = calls;
  await store.approvals.update(approved.filed, () => ({ state: 'approved' }));
  await store.approvals.update(denied.filed, () => ({ state: 'denied' }));
  cancelled.leaving.abort();
  const statesOf = (some) => Promise.all(some.map(({ state }) => state));
  expect(await statesOf([late, approved, denied, cancelled])).toEqual(['timeout', 'used', 'denied', 'cancelled']);
  await store.stops.halt({ by: 'tester' });
  expect(new Set(await statesOf(others))).toEqual(new Set(['halted']));
});
