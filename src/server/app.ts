import type { KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { distFile } from '../dist.ts';
import { messageOf, UserError } from '../errors.ts';
import { NotDone } from '../gate/operator.ts';
import { type Credential, MAX_BODY_BYTES, type Role } from '../gate/remote/protocol.ts';
import { foreignRequestProblem } from '../listening.ts';
import { checked, parseBody, readBody } from './input.ts';
import type { Metrics } from './metrics.ts';
import { describeApi } from './openapi.ts';
import { SignedReply } from './reply.ts';
import { HttpError, type Route } from './route.ts';
import type { Situation } from './situation.ts';

interface Leniency {
  /** Go by the revocations last read, if the store does not answer. */
  evenIfStoreIsDown?: boolean;
}

export interface AppServices {
  routes: readonly Route[];
  key: KeyObject;
  /** Throws unless the credential is genuine, current and not revoked. */
  identify(token: string, leniency?: Leniency): Promise<Credential>;
  metrics: Metrics;
  situation(): Promise<Situation>;
  /** The names, beside loopback, that this server answers to. */
  hostnames: readonly string[];
}

type Exchange = Context<{ Bindings: HttpBindings }>;

const MAX_OPERATOR_BODY_BYTES = 2 ** 20;

const HEADERS = {
  // Arguments are hostile text. Should any ever become markup, it could run nothing and send nothing away.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const CONSOLE_FILES = {
  'index.html': 'text/html',
  'console.js': 'text/javascript',
  'console.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};

export function createApp(services: AppServices): Hono<{ Bindings: HttpBindings }> {
  const { routes, metrics, hostnames } = services;
  const app = new Hono<{ Bindings: HttpBindings }>();

  // Before the Host check, since a probe names the pod's address. It tells nothing.
  app.get('/healthz', () => text('ok\n', 'text/plain'));
  app.use(async ({ env }, next) => {
    const problem = foreignRequestProblem(env.incoming.headers, hostnames);
    if (problem) throw new HttpError(403, `${problem} Use a loopback name, or one given with --hostname.`);
    await next();
  });

  for (const [name, type] of Object.entries(CONSOLE_FILES)) {
    app.get(name === 'index.html' ? '/' : `/${name}`, () =>
      text(readFileSync(distFile(`console/${name}`), 'utf8'), type),
    );
  }
  app.get('/openapi.json', () => json(describeApi(routes)));
  app.get('/metrics', async (exchange) => {
    // Metrics must still say that the store is down while it is.
    await admit(services, exchange, ['metrics', 'operator'], { evenIfStoreIsDown: true });
    const situation = await services.situation().catch(() => undefined);
    return text(metrics.render(situation), 'text/plain; version=0.0.4');
  });
  for (const route of routes) {
    app.on(route.method, route.path.replace('{id}', ':id'), async (exchange) => {
      const response = await answer(services, route, exchange).catch(failureOf);
      metrics.noteRequest(route.name, response.status);
      return response;
    });
  }
  for (const { path, method } of routes) {
    app.all(path.replace('{id}', ':id'), ({ req }) => {
      const response = json({ error: `${req.path} takes ${method}, not ${req.method}. See /openapi.json.` }, 405);
      response.headers.set('allow', method);
      return response;
    });
  }
  app.notFound(({ req }) => json({ error: `There is no ${req.method} ${req.path}. See /openapi.json.` }, 404));
  app.onError(failureOf);
  return app;
}

async function admit(
  services: AppServices,
  { env }: Exchange,
  roles: readonly Role[],
  leniency?: Leniency,
): Promise<Credential> {
  const [, token] = /^Bearer +(\S+)$/i.exec(env.incoming.headers.authorization ?? '') ?? [];
  if (!token)
    throw new HttpError(401, 'Send "Authorization: Bearer <credential>". `governor serve credential` issues one.');
  const credential = await services.identify(token, leniency);
  if (roles.includes(credential.role)) return credential;
  throw new HttpError(
    403,
    `This takes the ${roles.join(' or ')} role, and the credential has the ${credential.role} role.`,
  );
}

async function answer(services: AppServices, route: Route, exchange: Exchange): Promise<Response> {
  const { incoming, outgoing } = exchange.env;
  const leaving = new AbortController();
  outgoing.once('close', () => outgoing.writableEnded || leaving.abort());

  const credential = await admit(services, exchange, [route.role]);
  const reply = route.role === 'agent' ? new SignedReply(incoming, outgoing) : undefined;
  const limit = reply ? MAX_BODY_BYTES : MAX_OPERATOR_BODY_BYTES;
  const body = route.method === 'POST' ? await readBody(incoming, limit) : undefined;
  const result = await route.handle({
    input: checked(route.input, body ? parseBody(body) : exchange.req.query()),
    id: exchange.req.param('id') ?? '',
    credential,
    signal: leaving.signal,
    onWait: () => reply?.wait(),
  });
  if (!reply || !body) return json(result);
  reply.end(services.key, {
    path: route.path,
    credentialId: credential.jti,
    request: body,
    answer: JSON.stringify(result),
  });
  return RESPONSE_ALREADY_SENT;
}

function failureOf(error: unknown): Response {
  const status = statusOf(error);
  const response = json({ error: messageOf(error) }, status);
  if (status === 401) response.headers.set('www-authenticate', 'Bearer');
  return response;
}

function statusOf(error: unknown): number {
  if (error instanceof HttpError) return error.status;
  if (error instanceof NotDone) return error.why === 'unknown' ? 404 : 409;
  // One with a cause is about the disk or the store, and no fault of the request.
  return error instanceof UserError && error.cause === undefined ? 400 : 503;
}

function json(value: object, status = 200): Response {
  return text(JSON.stringify(value), 'application/json', status);
}

function text(body: string, type: string, status = 200): Response {
  return new Response(body, { status, headers: { ...HEADERS, 'content-type': `${type}; charset=utf-8` } });
}
