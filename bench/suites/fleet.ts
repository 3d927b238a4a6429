import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGate, loadPolicy } from 'agent-governor';
import { trustedKeys } from '../../src/audit/keys.ts';
import { openAuditSource } from '../../src/audit/read/query.ts';
import { shipHome } from '../../src/audit/ship/shipper.ts';
import { withArchive } from '../../src/audit/verify/archive.ts';
import { verifyAudit } from '../../src/audit/verify/verify.ts';
import { openAudit } from '../../src/audit/write/writer.ts';
import { openStore } from '../../src/store/index.ts';
import { POSTGRES_BIN, runSql, startCluster } from '../../test/fleet/cluster.ts';
import { smallDecision } from '../decision.ts';
import { report, scratch, timeInF } from '../measure.ts';

const RECORDS = 300_000;
const CLIENTS = 16;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function timeCalls(storeUrl: string): Promise<void> {
  const home = scratch();
  const file = join(scratch(), 'security.yaml');
  const limited = '{ effect: allow, resource: refund, limit: { calls: 1000000, per: 1h } }';
  writeFileSync(file, `rules: [{ effect: allow, resource: search_docs }, ${limited}]`);
  process.env.GOVERNOR_STORE = storeUrl;
  const gate = await createGate({ policy: await loadPolicy(file), home });
  const time = (tool: string, count: number) =>
    timeInF(count, async () => {
      for (let index = 0; index < count; index++) {
        const { decision, reason } = await gate.decide({ tool, args: { query: 'refund policy' } });
        if (decision !== 'permit') throw new Error(reason);
        // As in an agent, the event loop turns, so polling and shipping go on meanwhile.
        if (index % 100 === 0) await new Promise(setImmediate);
      }
    });
  report('a call under a shared limit', (await time('refund', 100)).micros / 1000, 'ms');
  report('a call that needs no shared state', (await time('search_docs', 10_000)).f, 'F', { atMost: 4 });
  await gate.close();
}

async function timeAudit(storeUrl: string): Promise<void> {
  const config = { home: scratch(), storeUrl };
  const audit = openAudit({ home: config.home });
  for (let index = 0; index < RECORDS; index++) audit.recordDecision(smallDecision(index));
  audit.close();
  report('shipping', RECORDS / (await secondsOf(() => shipHome(config))), 'records/s', { atLeast: 20_000 });
  const [{ bytes }] = await runSql(storeUrl, "SELECT pg_total_relation_size('audit_lines') AS bytes");
  report('a small record in the database, with indexes', bytes / RECORDS, 'bytes');

  const verifying = await secondsOf(() =>
    withArchive(config, async (archive) => {
      const result = await verifyAudit(await archive.evidence(), { keys: trustedKeys(config) });
      if (!result.ok || result.entries !== RECORDS) throw new Error(JSON.stringify(result));
    }),
  );
  report('verifying the fleet', RECORDS / verifying, 'records/s');

  const source = await openAuditSource(config);
  const page = (filter: object) =>
    secondsOf(async () => {
      await source.list(filter, { newestFirst: true, limit: 50 })[Symbol.asyncIterator]().next();
    });
  report('the latest page', 1000 * (await page({})), 'ms');
  report('a filter that nothing matches', RECORDS / (await page({ decision: 'deny' })), 'records/s');
  await source.close();
}

async function timeCapacity(storeUrl: string): Promise<void> {
  const stores = Array.from({ length: CLIENTS }, (_, index) =>
    openStore({ home: '', storeUrl: `${storeUrl}?application_name=replica${index}` }),
  );
  const [known] = await Promise.all(stores.map((store) => store.stops.read()));
  const rate = async (each: number, act: (store: (typeof stores)[number], index: number) => Promise<unknown>) => {
    const client = async (store: (typeof stores)[number], index: number) => {
      for (let done = 0; done < each; done++) await act(store, index);
    };
    return (CLIENTS * each) / (await secondsOf(() => Promise.all(stores.map(client))));
  };
  const charge = (key: string) => [{ key, amount: 1, max: 1e6, windowMs: 3_600_000, observe: false }];
  report(`${CLIENTS} clients: polls for a halt`, await rate(1000, (store) => store.stops.read(known)), '/s');
  report(
    `${CLIENTS} clients: calls under one limit`,
    await rate(60, (store) => store.limits.spend(charge('one'))),
    '/s',
  );
  const apart = await rate(150, (store, index) => store.limits.spend(charge(`own ${index}`)));
  report(`${CLIENTS} clients: calls under a limit each`, apart, '/s');
  await Promise.all(stores.map((store) => store.close()));
}

if (POSTGRES_BIN === undefined) {
  console.log("  skipped: set TEST_POSTGRES_BIN to PostgreSQL's bin folder");
} else {
  const cluster = await startCluster({ durable: true });
  try {
    for (const time of [timeCalls, timeAudit, timeCapacity]) await time(await cluster.database());
  } finally {
    cluster.remove();
  }
}
