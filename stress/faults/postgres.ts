import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { POSTGRES_BIN, runSql, startCluster } from '../../test/fleet/cluster.ts';
import { Agent, type Call } from '../agent.ts';
import { recordedDecisions } from '../invariant.ts';
import { type Scenario, Unavailable } from '../scenario.ts';
import { GOVERNOR, type Site } from '../site.ts';

const AGENTS = 3;
const LONGEST_PAUSE_MS = 500;
const TURN: Call[] = [['work'], ['browse'], ['browse'], ['pay'], ['reviewed'], ['forbidden']];

/** Every call that ran under the limit was counted, and the database has the whole audit, once. */
async function checkShared(site: Site, url: string): Promise<void> {
  const [{ millionths }] = await runSql(url, 'SELECT sum(amount) AS millionths FROM spends');
  const limited = site.bodiesRun().filter((body) => /^(browse|pay) /.test(body)).length;
  assert(millionths / 1e6 >= limited, `${limited} limited calls ran, but ${millionths / 1e6} are counted.`);
  const verifier = site.start([...GOVERNOR, 'audit', 'verify', '--json'], { env: { GOVERNOR_STORE: url } });
  const { ok, entries } = await verifier.read();
  assert.deepEqual({ ok, entries }, { ok: true, entries: recordedDecisions(site).length });
}

export const POSTGRES: Scenario[] = [
  {
    name: 'store: PostgreSQL is killed and restarted',
    async run(site, { isShort, random }) {
      if (!POSTGRES_BIN) throw new Unavailable("Set TEST_POSTGRES_BIN to PostgreSQL's bin folder.");
      const cluster = await startCluster({ durable: true });
      site.onRemove(cluster.remove);
      const url = await cluster.database();
      const agents = Array.from({ length: AGENTS }, () => new Agent(site, { env: { GOVERNOR_STORE: url } }));
      for (const agent of agents) await agent.expectHealthy();

      let isOver = false;
      const work = async (agent: Agent) => {
        while (!isOver) {
          const results = await agent.play([TURN]);
          assert(results, 'An agent died with the database.');
          // Refusals come so fast that they would starve the recovery.
          if (results.some(({ outcome }) => outcome === 'deny.error')) await sleep(LONGEST_PAUSE_MS / 2);
        }
      };
      const crash = async () => {
        for (let kills = 0; kills < (isShort ? 2 : 10); kills++) {
          await sleep(random() * LONGEST_PAUSE_MS);
          await cluster.kill();
          await sleep(random() * LONGEST_PAUSE_MS);
          await cluster.start();
        }
      };
      await Promise.all([crash().finally(() => (isOver = true)), ...agents.map(work)]);

      const wasFelt = recordedDecisions(site).some(({ reasonCode }) => reasonCode === 'deny.error');
      assert(wasFelt, 'Some call should have met the outage.');
      for (const agent of agents) {
        await agent.expectHealthy();
        await agent.finish();
      }
      await checkShared(site, url);
    },
  },
];
