import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, type Call } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import type { Site } from '../site.ts';

const WRITERS = 8;
const KILL_COUNT = { short: 16, full: 200 };
const LONGEST_LIFE_MS = 600;
const TURN: Call[] = [['work'], ['browse'], ['pay'], ['forbidden'], ['reviewed'], ['work', { text: 'é'.repeat(9000) }]];
const RUN = Array.from({ length: 5 }, () => TURN);

/** Keeps the agent calling until it dies. Another writer's death must cost it no call. */
async function keepBusy(agent: Agent): Promise<void> {
  for (let results; (results = await agent.play(RUN)); ) {
    const failure = results.find(({ outcome }) => outcome === 'deny.error' || outcome === 'failed');
    assert.equal(failure?.text, undefined, `A call failed while other writers were killed: ${failure?.text}`);
  }
}

async function killWriters(site: Site, kills: number, random: () => number): Promise<void> {
  let launches = 0;
  let startUpMs = 1000;

  async function killOne(): Promise<void> {
    const [phase, moment, target] = [random(), random(), random()];
    const launchedAt = performance.now();
    const agent = new Agent(site);
    const { program } = agent;
    if (phase < 0.2) {
      await sleep(moment * startUpMs);
      program.kill();
    } else {
      const agentPid = await agent.started;
      assert(agentPid, `An agent did not start: ${program.stderr}`);
      startUpMs = performance.now() - launchedAt;
      // Some die while their first record makes the chain, and the rest in full flow.
      if (phase > 0.4) await agent.expect('ran', ['work']);
      const victim = [-program.pid, program.pid, agentPid][Math.floor(target * 3)];
      await Promise.all([keepBusy(agent), sleep(moment * LONGEST_LIFE_MS).then(() => program.kill(victim))]);
    }
    assert.equal(await program.ended, 'SIGKILL', `An agent ended before it was killed: ${program.stderr}`);
  }

  const writer = async () => {
    while (launches++ < kills) await killOne();
  };
  await Promise.all(Array.from({ length: WRITERS }, writer));
}

export const KILLS: Scenario[] = [
  {
    name: `kill -9 at random moments, ${WRITERS} writers`,
    capSeconds: 1200,
    async run(site, { isShort, random }) {
      await killWriters(site, isShort ? KILL_COUNT.short : KILL_COUNT.full, random);
      const survivor = new Agent(site);
      await survivor.expectHealthy();
      // The earliest moment at which a missing record would matter.
      assert.equal(await survivor.play([[['die']]]), undefined);
      assert.match(site.bodiesRun().at(-1)!, /^die /);
    },
  },
];
