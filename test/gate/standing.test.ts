import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { GRACE_MS, Standing } from '../../src/gate/standing.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const STOPS = { revision: 0, halts: [], revoked: new Set() };

function remote() {
  const read = vi.fn(async () => STOPS);
  return { read, standing: new Standing({ driver: { isRemote: true, listen: () => () => {} }, stops: { read } }) };
}

test('a remote store is read ahead, so that no call waits for it', async () => {
  const { standing } = remote();
  expect(standing.fresh()).toBeUndefined();
  await standing.refresh();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(standing.fresh()).toBe(STOPS);
});

test('state from before the event loop was blocked is not used', async () => {
  const { standing } = remote();
  await standing.refresh();
  vi.setSystemTime(Date.now() + 2000);
  expect(standing.fresh()).toBeUndefined();
});

test.each([
  ['refuses', () => Promise.reject(new Error('down'))],
  ['is silent', () => new Promise((_, reject) => setTimeout(reject, 5000, new Error('down')))],
])('calls go on for the grace period while the store %s, then fail, then recover', async (_, failure) => {
  const { standing, read } = remote();
  const call = async (patienceMs) => {
    const outcome = Promise.resolve(standing.fresh() ?? standing.refresh()).catch((error) => error.message);
    await vi.advanceTimersByTimeAsync(patienceMs);
    return outcome;
  };
  await standing.refresh();
  read.mockImplementation(failure);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await call(1000)).toBe(STOPS);
  expect(standing.fresh()).toBe(STOPS);
  await vi.advanceTimersByTimeAsync(GRACE_MS);
  expect(await call(5000)).toBe('down');
  read.mockImplementation(async () => STOPS);
  await vi.advanceTimersByTimeAsync(6000);
  expect(standing.fresh()).toBe(STOPS);
});

test('with no state yet there is no grace', async () => {
  const { standing, read } = remote();
  read.mockRejectedValue(new Error('down'));
  await expect(standing.refresh()).rejects.toThrow('down');
});
