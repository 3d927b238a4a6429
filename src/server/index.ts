import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { loadSigningKey, trustedKeys } from '../audit/keys.ts';
import { openAudit } from '../audit/write/writer.ts';
import type { Config } from '../config.ts';
import { codeOf, messageOf, UserError } from '../errors.ts';
import { openGate } from '../gate/open.ts';
import { localUser } from '../gate/operator.ts';
import { Standing } from '../gate/standing.ts';
import type { ListenAddress } from '../listening.ts';
import { type Policy, watchPolicy } from '../policy/index.ts';
import { openStore } from '../store/index.ts';
import { checkStore } from '../store/postgres/check.ts';
import type { Stops } from '../store/stops.ts';
import { agentRoutes } from './agent-routes.ts';
import { createApp } from './app.ts';
import { auditRoutes } from './audit-routes.ts';
import { Continuations } from './continuations.ts';
import { Credentials, loadGateKey } from './credentials.ts';
import { Metrics } from './metrics.ts';
import { operatorRoutes } from './operator-routes.ts';
import { Readers } from './reading/readers.ts';
import { HttpError } from './route.ts';
import { readSituation } from './situation.ts';

export interface ServerSettings extends ListenAddress {
  hostnames: readonly string[];
  /** Keys to verify the audit with, instead of the home's. */
  keys: readonly string[];
}

export interface RunningServer {
  port: number;
  store: string;
  /** An operator's credential for the user of this process. */
  signIn(lifetimeMs: number): Promise<string>;
  close(): Promise<void>;
}

/** Longer than a client or a load balancer keeps an idle connection, so that it is they who close it. */
const KEEP_ALIVE_MS = 75_000;
/** Time for the last verdicts to reach their agents. */
const DRAIN_MS = 200;

export async function startServer(config: Config, first: Policy, settings: ServerSettings): Promise<RunningServer> {
  const { home, signingKey, storeUrl, deferTimeoutMs } = config;
  const { host, port, hostnames, keys } = settings;
  loadSigningKey(home, signingKey);
  trustedKeys(config, keys);
  const key = loadGateKey(home);
  const credentials = new Credentials(key);
  const continuations = new Continuations(key);
  if (storeUrl !== undefined) await checkStore(storeUrl, { required: false });
  const store = openStore(config);
  const standing = new Standing(store);
  const audit = openAudit({ home, signingKey, storeUrl });
  // A token in the server's own environment must not stand in for one that a caller lacks.
  const gate = openGate({ ...config, capabilityToken: undefined }, first, { prompt: false });
  const policy = watchPolicy(first);
  const metrics = new Metrics();
  const readers = new Readers({ home, storeUrl, signingKey, keys });
  const isObserving = config.mode === 'observe';
  let isClosing = false;
  let lastStops: Stops | undefined;

  const app = createApp({
    key,
    metrics,
    hostnames,
    routes: [
      ...agentRoutes({ gate, policy, metrics, continuations, isObserving, deferTimeoutMs }),
      ...operatorRoutes({ store, audit, policy, isObserving }),
      ...auditRoutes(readers),
    ],
    situation: () => readSituation(store, policy()),
    async identify(token, { evenIfStoreIsDown = false } = {}) {
      if (isClosing) throw new HttpError(503, 'This instance is stopping.');
      const credential = await credentials.verify(token);
      try {
        lastStops = standing.fresh() ?? (await standing.refresh());
      } catch (error) {
        if (!evenIfStoreIsDown) throw error;
      }
      if (lastStops?.revoked.has(credential.jti)) throw new HttpError(401, 'The credential was revoked.');
      return credential;
    },
  });

  const listener = getRequestListener(app.fetch);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (...exchange) => void listener(...exchange));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const why = codeOf(cause) === 'EADDRINUSE' ? 'the port is in use' : messageOf(cause);
    throw new UserError(`Cannot listen on ${host}:${port}: ${why}. Choose another address with --listen.`, { cause });
  }
  readers.warm();

  return {
    port: (server.address() as AddressInfo).port,
    store: store.driver.name,
    async signIn(lifetimeMs) {
      const by = localUser();
      return (await credentials.issue({ store, audit, by }, 'operator', by, lifetimeMs)).token;
    },
    async close() {
      isClosing = true;
      const closed = once(server.close(), 'close');
      await gate.close();
      const impatience = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearTimeout(impatience);
      standing.close();
      audit.close();
      await audit.flush();
      await store.close();
    },
  };
}
