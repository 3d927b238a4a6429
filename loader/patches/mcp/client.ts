// In both major versions `callTool`, streams, tasks, lists and raw requests all pass `Client.request`, and the
// request's timeout starts inside it. So that is the seam, and a review waits outside the timeout.
import { messageOf } from '../../../src/errors.ts';
import type { DecideOptions } from '../../../src/gate/types.ts';
import { isRecord } from '../../../src/json.ts';
import { type Fields, fieldsOf, INTERNAL_ERROR, type McpRequest } from '../../../src/mcp/protocol.ts';
import { type Exchange, McpSession } from '../../../src/mcp/session.ts';
import { withServer } from '../../scope.ts';
import { applicationServer, decidedCall, surroundingOrigin } from '../mcp-bridge.ts';
import { rebind } from '../seam.ts';
import { type ConnectedClient, connectionOf, endConnection } from './connection.ts';

type ServerRequest = McpRequest & { id: unknown };
type Handler = (request: ServerRequest, context: unknown) => unknown;

/** A request that got `input_required`, and how the client sends it again. */
interface RetryFlow {
  request: McpRequest;
  options?: unknown;
  retry(...parameters: unknown[]): Promise<unknown>;
}

const ROOTS = 'roots/list';
const watchedHandlers = new WeakSet<Handler>();

/** Decided requests that have gone to their server. */
const underWay = new WeakMap<McpRequest, Exchange>();

interface Client extends ConnectedClient {
  transport?: ConnectedClient['transport'] & { send(message: Fields): Promise<void> };
  onerror?: (error: unknown) => void;
  request(this: Client, request: McpRequest, ...rest: unknown[]): Promise<unknown>;
  connect(this: Client, ...parameters: unknown[]): Promise<void>;
  _onrequest(this: Client, request: ServerRequest, extra: unknown): void;
  _onnotification(this: Client, ...parameters: unknown[]): void;
  _onclose(this: Client): void;
  _instructions?: unknown;
  _requestHandlers: Map<string, Handler>;
  // The rest came with revision 2026-07-28.
  _discoverResult?: unknown;
  discover?(this: Client, ...parameters: unknown[]): Promise<unknown>;
  _getRequestHandler?(this: Client, method: string): Handler | undefined;
  _resolveNonCompleteResult?(this: Client, decoded: unknown, flow: RetryFlow): Promise<unknown>;
}

export function patchClient(exports: { Client: { prototype: Client } }): void {
  const { prototype } = exports.Client;
  patchRequests(prototype);
  patchServerMessages(prototype);
  if (prototype.discover) patchStateless(prototype);
  rebind(
    prototype,
    '_onclose',
    (original) =>
      function () {
        endConnection(this);
        original.call(this);
      },
  );
}

function patchRequests(prototype: Client): void {
  rebind(
    prototype,
    'request',
    (original) =>
      async function (given, ...rest) {
        const { session, closed } = connectionOf(this);
        const { signal, task } = optionsIn(rest);
        const isCall = given.method === 'tools/call';
        const decided = isCall && applicationServer() ? decidedCall(String(fieldsOf(given.params).name)) : undefined;
        const isDecided = McpSession.decides(given.method);
        const request = isDecided && !decided ? withArgumentsAsSent(given) : given;
        const exchange = await session.admit(
          task === undefined ? request : { ...request, params: { ...fieldsOf(request.params), task } },
          reviewOptions(closed.signal, signal),
          { decided, origin: surroundingOrigin() },
        );
        if (exchange.answer) {
          signal?.throwIfAborted();
          return exchange.answer;
        }
        if (isDecided) underWay.set(request, exchange);
        let result: unknown;
        try {
          result = await original.call(this, request, ...rest);
        } catch (error) {
          throw await screenThrown(session, exchange, error);
        }
        return session.screenResult(exchange, result);
      },
  );
}

/** A copy, so that the rules see what the server will, and nothing can change it during a review. */
function withArgumentsAsSent(request: McpRequest): McpRequest {
  const params = { ...fieldsOf(request.params) };
  const json = JSON.stringify(params.arguments);
  if (json !== undefined) params.arguments = JSON.parse(json);
  return { method: request.method, params };
}

function reviewOptions(closed: AbortSignal, aborted: AbortSignal | undefined): DecideOptions {
  if (!aborted) return { signal: closed };
  return {
    // Joining signals costs more than deciding a small call, and only a review reads the result.
    get signal() {
      return AbortSignal.any([closed, aborted]);
    },
  };
}

/** 1.x takes a schema and then options; in 2.x the schema may be left out. */
function optionsIn([second, third]: unknown[]): { signal?: AbortSignal; task?: unknown } {
  const options = fieldsOf(third ?? second);
  return { signal: options.signal instanceof AbortSignal ? options.signal : undefined, task: options.task };
}

/** Changes the error in place, because callers test its class. */
async function screenThrown(session: McpSession, exchange: Exchange, error: unknown): Promise<unknown> {
  if (!isRecord(error)) return error;
  const said = { message: error.message, data: error.data };
  const screened = await session.screenError(exchange, said);
  if (screened === said) return error;
  const stack = String(error.stack).replace(String(said.message), () => String(screened.message));
  for (const [key, value] of Object.entries({ ...screened, stack })) Object.defineProperty(error, key, { value });
  return error;
}

function patchServerMessages(prototype: Client): void {
  rebind(
    prototype,
    '_onrequest',
    (original) =>
      function (request, extra) {
        if (request.method === ROOTS) watchRoots(this);
        const handle = (screened: ServerRequest) => asApplication(() => original.call(this, screened, extra));
        if (!McpSession.speaksToModel(request)) return handle(request);
        const refuse = (cause: unknown) =>
          this.transport?.send({
            jsonrpc: '2.0',
            id: request.id,
            error: { code: INTERNAL_ERROR, message: messageOf(cause) },
          });
        connectionOf(this)
          .session.screenServerRequest(request)
          .then(handle, refuse)
          .catch((error: unknown) => this.onerror?.(error));
      },
  );
  rebind(
    prototype,
    '_onnotification',
    (original) =>
      function (...parameters) {
        asApplication(() => original.apply(this, parameters));
      },
  );
}

/** The roots that a client gives its server are folders at which the server may start a relative path. */
function watchRoots(client: Client): void {
  const handler = client._requestHandlers.get(ROOTS);
  if (!handler || watchedHandlers.has(handler)) return;
  const watched: Handler = async (request, context) => {
    const answer = await handler(request, context);
    connectionOf(client).session.noteAnswer(answer);
    return answer;
  };
  watchedHandlers.add(watched);
  client._requestHandlers.set(ROOTS, watched);
}

/** Handlers inherit the scope in which their server connected, but what they do with other clients is not its doing. */
function asApplication<T>(work: () => T): T {
  return applicationServer() ? withServer(undefined, work) : work();
}

/** Discovery, the requests inside an `input_required` result and the retry after it pass neither `request` nor `_onrequest`. */
function patchStateless(prototype: Client): void {
  rebind(
    prototype,
    'connect',
    (original) =>
      async function (...parameters) {
        await original.apply(this, parameters);
        if (this._discoverResult) this._instructions = fieldsOf(await screenDiscovery(this)).instructions;
      },
  );
  rebind(
    prototype,
    'discover',
    (original) =>
      async function (...parameters) {
        await original.apply(this, parameters);
        return screenDiscovery(this);
      },
  );
  rebind(
    prototype,
    '_resolveNonCompleteResult',
    (original) =>
      function (decoded, flow) {
        const exchange = underWay.get(flow.request);
        if (!exchange) return original.call(this, decoded, flow);
        const { session, closed } = connectionOf(this);
        const options = reviewOptions(closed.signal, optionsIn([flow.options]).signal);
        const retry = async (...parameters: unknown[]) =>
          (await session.resume(exchange, options)).answer ?? flow.retry(...parameters);
        return original.call(this, decoded, { ...flow, retry });
      },
  );
  rebind(
    prototype,
    '_getRequestHandler',
    (original) =>
      function (method) {
        if (method === ROOTS) watchRoots(this);
        const handler = original.call(this, method);
        if (!handler) return handler;
        const { session } = connectionOf(this);
        return async (request, context) => {
          const screened = McpSession.speaksToModel(request) ? await session.screenServerRequest(request) : request;
          return asApplication(() => handler(screened, context));
        };
      },
  );
}

async function screenDiscovery(client: Client): Promise<unknown> {
  const { session } = connectionOf(client);
  const exchange = await session.admit({ method: 'server/discover' });
  client._discoverResult = await session.screenResult(exchange, client._discoverResult);
  return client._discoverResult;
}
