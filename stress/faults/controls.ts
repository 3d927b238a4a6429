import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '../agent.ts';
import { checkInvariant } from '../invariant.ts';
import type { Scenario } from '../scenario.ts';
import { NODE } from '../site.ts';
import { MEMORY_CAP, MIB } from './sizes.ts';

/** Shows that the other scenarios are able to fail. */
export const CONTROLS: Scenario[] = [
  {
    name: 'control: the checks notice a breach',
    async run(site) {
      const ungoverned = new Agent(site, { env: { GOVERNOR_MODE: 'off' } });
      const governed = new Agent(site);
      await ungoverned.expect('ran', ['work']);
      await assert.rejects(checkInvariant(site), /without a recorded permit/);
      writeFileSync(site.witness, '');

      await governed.expectHealthy();
      await governed.finish();
      const chain = join(site.home, 'audit', readdirSync(join(site.home, 'audit'))[0]!);
      const untouched = readFileSync(chain, 'utf8');
      writeFileSync(chain, untouched.replace('"decision":"deny"', '"decision":"defer"'));
      await assert.rejects(checkInvariant(site), /does not verify/);
      writeFileSync(chain, untouched);

      const greedy = site.start([NODE, '-e', `new ArrayBuffer(${3072 * MIB})`], MEMORY_CAP);
      await greedy.ended;
      assert.match(greedy.stderr, /allocation failed/i, 'The cap on memory should hold.');
    },
  },
];
