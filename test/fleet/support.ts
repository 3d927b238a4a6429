import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { POSTGRES_BIN, startCluster } from './cluster.ts';

/** A suite with a cluster of its own. `cluster` is filled in before its first test. */
export function onPostgres(name: string, define: (cluster: Awaited<ReturnType<typeof startCluster>>) => void) {
  describe.skipIf(!POSTGRES_BIN)(name, () => {
    const cluster: any = {};
    beforeAll(async () => void Object.assign(cluster, await startCluster()));
    afterAll(() => cluster.remove?.());
    define(cluster);
  });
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
