import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from '../agent.ts';
import { recordedDecisions } from '../invariant.ts';
import type { Scenario } from '../scenario.ts';
import { PAYMENTS_ALLOWED, programPath, type Site } from '../site.ts';
import { NO_WORK, RELOAD_MS } from './policy.ts';

const HOUR_MS = 3_600_000;

function agentWithClock(site: Site, flags: string[] = []) {
  const file = join(site.base, 'clock');
  const shift = (ms: number) => site.replace(file, String(ms));
  shift(0);
  return { shift, agent: new Agent(site, { flags, preload: programPath('clock.cjs'), env: { STRESS_CLOCK: file } }) };
}

export const CLOCK: Scenario[] = [
  {
    name: 'clock: goes back',
    async run(site) {
      const { agent, shift } = agentWithClock(site);
      for (let call = 0; call < PAYMENTS_ALLOWED; call++) {
        await agent.expect('ran', ['pay']);
        shift(-1000 * 10 ** call);
      }
      await agent.expect('deny.limit', ['pay']);
      shift(-400 * 24 * HOUR_MS);
      await agent.expect('deny.limit', ['pay']);
      await agent.expectHealthy();

      await site.governor('halt');
      await agent.expect('deny.halted', ['work']);
      await site.governor('resume');
      site.replace(site.policy, NO_WORK);
      await sleep(RELOAD_MS);
      await agent.expect('deny.default_or_forbid', ['work']);
      shift(0);
      await agent.expect('deny.limit', ['pay']);
      await agent.finish();

      const decisions = recordedDecisions(site);
      const isShifted = decisions.some(({ time }) => Date.parse(time) < Date.now() - 24 * HOUR_MS);
      assert(isShifted, 'The shifted clock should reach governor.');
      const { printed } = await site.governor('audit', 'list', '--type', 'decision');
      assert.equal(printed.length, decisions.length, 'audit list should find every decision.');
    },
  },
  {
    name: 'clock: goes back during a review',
    capSeconds: 60,
    async run(site) {
      const { agent, shift } = agentWithClock(site, ['--defer-timeout', '1s']);
      const timedOut = agent.expect('deny.timeout', ['reviewed']);
      while (!agent.program.stderr.includes('approvals approve') && !agent.program.hasEnded) await sleep(10);
      shift(-HOUR_MS);
      await timedOut;
      await agent.finish();
    },
  },
];
