import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, type AgentOptions, SERVER } from '../agent.ts';
import { recordedDecisions } from '../invariant.ts';
import type { Scenario, Settings } from '../scenario.ts';
import { POLICY, type Site } from '../site.ts';

export const NO_WORK = `${POLICY}  - { effect: block, resource: work }\n`;
/** Twice the time for which a policy goes unchecked. */
export const RELOAD_MS = 200;
const BROKEN = ['', 'rules: [', '\0\0\0\0', 'apiVersion: governor/v1\ndefault: allow\nrulez: []\n'];

async function editWhileRunning(site: Site, { isShort, random }: Settings, options?: AgentOptions): Promise<void> {
  const agent = new Agent(site, options);
  const expectWork = (outcome: string) => sleep(RELOAD_MS).then(() => agent.expect(outcome, ['work']));
  await agent.expect('ran', ['work']);
  site.replace(site.policy, NO_WORK);
  await expectWork('deny.default_or_forbid');
  for (const text of BROKEN) {
    writeFileSync(site.policy, text);
    await expectWork('deny.default_or_forbid');
  }
  rmSync(site.policy);
  await expectWork('deny.default_or_forbid');
  writeFileSync(site.policy, POLICY);
  await expectWork('ran');

  const texts = [POLICY, POLICY, NO_WORK, NO_WORK, ...BROKEN];
  const editor = setInterval(() => writeFileSync(site.policy, texts[Math.floor(random() * texts.length)]!), 3);
  site.onRemove(() => clearInterval(editor));
  for (const end = performance.now() + (isShort ? 1000 : 8000); performance.now() < end; ) {
    await agent.expect('ran|deny.default_or_forbid', ['work']);
    await agent.expect('deny.default_or_forbid', ['forbidden']);
  }
  clearInterval(editor);
  await agent.finish();

  const work = recordedDecisions(site).filter(({ tool }) => tool === 'work');
  const pairs = new Set(work.map(({ policyDigest, decision }) => `${policyDigest} ${decision}`));
  assert.equal(pairs.size, 2, `Each record should name the policy that decided it: ${[...pairs].join(', ')}`);
}

export const POLICY_EDITS: Scenario[] = [
  { name: 'policy: replaced mid-run, loader', run: editWhileRunning },
  {
    name: 'policy: replaced mid-run, proxy',
    isLong: true,
    run: (site, settings) => editWhileRunning(site, settings, { proxy: ['--', ...SERVER] }),
  },
];
