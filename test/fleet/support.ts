import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/index.ts';
import { ROOT } from '../support/cli.ts';
import { POSTGRES_BIN, runSql, startCluster } from './cluster.ts';

/** A suite with a cluster of its own. `cluster` is filled in before its first test. */
export function onPostgres(name: string, define: (cluster: Awaited<ReturnType<typeof startCluster>>) => void) {
  describe.skipIf(!POSTGRES_BIN)(name, () => {
    const cluster: any = {};
    beforeAll(async () => void Object.assign(cluster, await startCluster()));
    afterAll(() => cluster.remove?.());
    define(cluster);
  });
}

export function storeAt(storeUrl: string) {
  const store = openStore({ home: '', storeUrl });
  onTestFinished(() => store.close());
  return store;
}

/** Makes the tables and runs the SQL of docs/fleet.md. Roles belong to the cluster, so they are named for the database. */
export async function withDocumentedRoles(url: string) {
  await storeAt(url).stops.read();
  const name = url.split('/').at(-1);
  const [, documented] = /```sql\n([^`]+)/.exec(readFileSync(join(ROOT, 'docs/fleet.md'), 'utf8'));
  await runSql(url, documented.replace(/\bgovernor(?=_agent|_operator|\b)/g, name));
  const as = (role: string) => url.replace('owner@', `${name}_${role}@`);
  return { agentUrl: as('agent'), operatorUrl: as('operator') };
}

/** A way to the database that can be made to swallow everything, as a broken network does. */
export async function relayTo(url: string) {
  const target = new URL(url);
  const sockets = new Set<any>();
  const relay = { url: '', isSilent: false };
  const server = createServer((near) => {
    const far = connect(Number(target.port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => relay.isSilent || to.write(bytes));
      from.on('error', () => {}).on('close', () => to.destroy());
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  relay.url = url.replace(`:${target.port}/`, `:${server.address().port}/`);
  return relay;
}
