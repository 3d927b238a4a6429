import { expect, test } from 'vitest';
import { eventually } from '../gate/support.ts';
import { runSql } from './cluster.ts';
import { operatorOf, startReplica } from './replicas.ts';
import { onPostgres } from './support.ts';

const REPLICAS = 16;

onPostgres('a fleet under load', (cluster) => {
  test('16 replicas share limits, approvals and the halt, and no record is lost or doubled', async () => {
    const url = await cluster.database();
    const operator = operatorOf(url);
    const replicas = await Promise.all(Array.from({ length: REPLICAS }, () => startReplica(url)));
    const everywhere = async (...call) => (await Promise.all(replicas.map((replica) => replica.call(...call)))).flat();
    const tally = (codes) => codes.reduce((counts, code) => ({ ...counts, [code]: (counts[code] ?? 0) + 1 }), {});
    await Promise.all(replicas.map((replica) => replica.keepCalling('ping', 25)));

    // In waves, because on a starved machine a queue of hundreds outlasts the store's deadline and is denied.
    const refunds = [];
    for (let wave = 0; wave < 10; wave++) refunds.push(...(await everywhere('refund', {}, 2)));
    expect(tally(refunds)).toEqual({ 'permit.rule': 100, 'deny.limit': 220 });

    for (const round of [1, 2, 3]) {
      expect(tally(await everywhere('send', { round }))).toEqual({ 'defer.policy': REPLICAS });
      const pending = (await operator.json('approvals', 'list')).filter(({ args }) => args.round === round);
      expect(pending).toHaveLength(1);
      await operator.governor('approvals', 'approve', pending[0].token);
      expect(tally(await everywhere('send', { round }))).toEqual({
        'permit.approved': 1,
        'defer.policy': REPLICAS - 1,
      });
    }

    await operator.governor('halt');
    await eventually(() =>
      expect(replicas.every(({ verdicts }) => verdicts.at(-1).reasonCode === 'deny.halted')).toBe(true),
    );
    const [{ body }] = await runSql(url, 'SELECT body FROM stops');
    const permits = replicas.flatMap(({ place }) => place.auditLines()).filter(({ decision }) => decision === 'permit');
    expect(Math.max(...permits.map(({ time }) => Date.parse(time))) - JSON.parse(body).since).toBeLessThan(1000);
    await operator.governor('resume');
    await eventually(async () => expect(tally(await everywhere('ping'))).toEqual({ 'permit.rule': REPLICAS }));

    // The database crashes, and a replica is killed holding records that it could not ship.
    await cluster.kill();
    expect(tally(await everywhere('refund'))).toEqual({ 'deny.error': REPLICAS });
    const killed = replicas.pop();
    killed.child.kill('SIGKILL');
    await killed.exited;
    await cluster.start();
    replicas.push(await startReplica(url, killed.place));
    await eventually(async () => expect(tally(await everywhere('refund'))).toEqual({ 'deny.limit': REPLICAS }));

    // Half call process.exit in the middle of their work, and half run out of it.
    for (const [index, { child }] of replicas.entries()) {
      if (index % 2) child.send({ exit: true });
      else child.disconnect();
    }
    expect(await Promise.all(replicas.map(({ exited }) => exited))).toEqual(Array(REPLICAS).fill([0, null]));

    const receipts = (records) => records.flatMap(({ decision, receiptId }) => (decision ? [receiptId] : [])).sort();
    const shipped = receipts(await operator.json('audit', 'list'));
    expect(shipped).toEqual(receipts(replicas.flatMap(({ place }) => place.auditLines())));
    const known = new Set(shipped);
    const told = receipts([killed, ...replicas].flatMap(({ verdicts }) => verdicts));
    expect(told.filter((receiptId) => !known.has(receiptId))).toEqual([]);

    const keys = (await operator.governor('keys', 'export', '--fleet')).stdout;
    expect(keys.match(/BEGIN PUBLIC KEY/g)).toHaveLength(REPLICAS + 1);
    expect(await operator.json('audit', 'verify', `--key=${keys}`)).toMatchObject([
      { ok: true, entries: shipped.length },
    ]);
  });
});
