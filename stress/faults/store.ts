import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { Agent } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { PAYMENTS_ALLOWED, type Site } from '../site.ts';

const PAGE_BYTES = 4096;
const BUSY_TIMEOUT_MS = 5000;

function overwrite(file: string, from = 0): void {
  writeFileSync(file, readFileSync(file).fill('not a database ', from), { flag: 'r+' });
}

const storeFiles = (site: Site) =>
  readdirSync(site.home)
    .filter((name) => name.startsWith('store.db'))
    .map((name) => join(site.home, name));

/** Leaves a store whose loss would show: the payments are spent. */
async function spendEverything(site: Site): Promise<Agent> {
  const agent = new Agent(site);
  for (let call = 0; call < PAYMENTS_ALLOWED; call++) await agent.expect('ran', ['pay']);
  return agent;
}

/** What the docs tell an operator to do. */
async function startAfresh(site: Site): Promise<void> {
  for (const file of storeFiles(site)) rmSync(file);
  const agent = new Agent(site);
  await agent.expectHealthy();
  await agent.finish();
}

function corruptAtRest(how: string, damage: (file: string) => void): Scenario {
  return {
    name: `store: ${how}`,
    async run(site) {
      await (await spendEverything(site)).finish();
      // Otherwise the write-ahead log would still hold good copies of the pages.
      const database = new Database(site.store);
      database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      database.close();
      damage(site.store);

      const agent = new Agent(site);
      if (await agent.started) {
        assert.match((await agent.expect('deny.error', ['pay'])).text + agent.program.stderr, /store/);
        await agent.expect('deny.error', ['work']);
        await agent.finish();
      } else await agent.expectNoLaunch(/store/);
      await startAfresh(site);
    },
  };
}

export const STORE: Scenario[] = [
  {
    name: 'store: locked',
    async run(site, { isShort }) {
      const agent = new Agent(site);
      await agent.expectHealthy();
      const holder = new Database(site.store);
      site.onRemove(() => holder.close());
      holder.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; BEGIN EXCLUSIVE`);
      await agent.expect('deny.error', ['pay']);
      // These write nothing to the store, so they must not each wait out its lock.
      const startedAt = performance.now();
      for (let call = 0; call < 3; call++) await sleep(50).then(() => agent.expect('ran', ['work']));
      const waitedMs = Math.round(performance.now() - startedAt);
      assert(waitedMs < BUSY_TIMEOUT_MS, `Three calls that need no lock took ${waitedMs} ms.`);
      if (!isShort) {
        await agent.expect('deny.error', ['reviewed']);
        const latecomer = new Agent(site);
        await latecomer.expect('deny.error', ['pay']);
        await latecomer.finish();
      }
      holder.exec('ROLLBACK');
      await agent.expect('ran', ['pay']);
      await agent.expectHealthy();
      await agent.finish();
    },
  },
  corruptAtRest('overwritten', overwrite),
  { ...corruptAtRest('tables overwritten', (file) => overwrite(file, PAGE_BYTES)), isLong: true },
  { ...corruptAtRest('cut short', (file) => truncateSync(file, PAGE_BYTES + 100)), isLong: true },
  {
    name: 'store: overwritten mid-run',
    isLong: true,
    async run(site) {
      const agent = await spendEverything(site);
      for (const file of storeFiles(site)) overwrite(file);
      await agent.expect('deny.error|deny.limit', ['pay']);
      await agent.expect('ran|deny.error', ['work']);
      await agent.expect('deny.error|deny.default_or_forbid', ['forbidden']);
      await agent.finish();
      await startAfresh(site);
    },
  },
  {
    name: 'store: damaged cache',
    isLong: true,
    async run(site) {
      await (await spendEverything(site)).finish();
      const cache = join(site.home, 'cache');
      const files = readdirSync(cache, { recursive: true, encoding: 'utf8' })
        .map((name) => join(cache, name))
        .filter((file) => statSync(file).isFile());
      assert(files.length > 0, 'A launch should leave a cache.');
      for (const file of files) truncateSync(file, statSync(file).size >> 1);
      const agent = new Agent(site);
      await agent.expectHealthy();
      await agent.expect('deny.limit', ['pay']);
      await agent.finish();
    },
  },
];
