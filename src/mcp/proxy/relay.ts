import type { ToolDefinition } from '../../call.ts';
import { notice } from '../../terminal/text.ts';
import { fieldsOf, INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, metaOf, RpcError } from '../protocol.ts';
import { McpSession } from '../session.ts';
import {
  compose,
  errorResponse,
  exactParams,
  foldCase,
  type Incoming,
  idIn,
  isUnreadable,
  type Message,
  progressTokenOf,
  rewrite,
  type Unreadable,
} from './message.ts';
import { type Channel, OpenRequest } from './open-request.ts';
import type { Flow } from './streams.ts';
import type { Connect, Upstream, UpstreamPeer } from './upstream.ts';

const MAX_OPEN_REQUESTS = 10_000;
const MAX_COMPLAINTS = 10;
const IDLE_GRACE_MS = 1000;
const BUSY_GRACE_MS = 5000;

export const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId';

/** Carries one connection's messages both ways, in order, except that a call under review lets others pass. */
export class Relay implements UpstreamPeer {
  /** Resolves once the server is gone and every request has had its answer. */
  readonly ended: Promise<string>;
  readonly #session: McpSession;
  readonly #upstream: Upstream;
  readonly #announce: (message: Message) => Flow;
  readonly #open = new Map<string | undefined, OpenRequest>();
  readonly #byProgressToken = new Map<string | undefined, OpenRequest>();
  readonly #deciding = new Set<Promise<void>>();
  #endCause: string | undefined;
  #complaints = 0;

  /** `announce` takes what the server sends that belongs with no request. */
  constructor(session: McpSession, connect: Connect, announce: (message: Message) => Flow) {
    this.#session = session;
    this.#announce = announce;
    this.#upstream = connect(this);
    this.ended = this.#upstream.ended.then(async (cause) => {
      this.#endCause = cause;
      for (const request of this.#open.values()) void this.#fail(request, new RpcError(INTERNAL_ERROR, cause));
      await Promise.all(this.#deciding);
      return cause;
    });
  }

  definitionOf(tool: unknown): ToolDefinition | undefined {
    return this.#session.definitionOf(tool);
  }

  /** Whether an open request already has this one's id or progress token. */
  clashes(message: Message): boolean {
    return this.#open.has(message.id) || this.#byProgressToken.has(progressTokenOf(message));
  }

  fromClient(incoming: Incoming, channel: Channel): Flow {
    if (isUnreadable(incoming)) return channel.finish(errorResponse(incoming.id, incoming.error));
    if (incoming.method !== undefined && incoming.id !== undefined)
      return this.#request(incoming, incoming.id, channel);
    if (incoming.method === 'notifications/cancelled') {
      const request = this.#open.get(idIn(incoming, (params) => params.requestId));
      if (request) void this.#finish(request);
      // The server never heard of a call that was still under review.
      if (request && !request.exchange) return undefined;
    }
    this.#session.noteAnswer(incoming.value.result);
    return this.#upstream.send(incoming);
  }

  /** Nobody waits for this request any more. If it is under review, it will not run. */
  abandon(id: string | undefined): void {
    const request = this.#open.get(id);
    if (request) void this.#finish(request);
  }

  /** The client has gone. Reviews are cancelled; calls that the server already has get a moment to end. */
  close(): void {
    for (const request of this.#open.values()) {
      if (!request.exchange) void this.#fail(request, new RpcError(INTERNAL_ERROR, 'the connection was closed.'));
    }
    this.#upstream.close(this.#open.size > 0 ? BUSY_GRACE_MS : IDLE_GRACE_MS);
  }

  receive(incoming: Incoming | Incoming[], during?: string): Flow {
    if (Array.isArray(incoming)) return this.#receiveEach(incoming, during);
    if (isUnreadable(incoming)) return this.#unreadableFromServer(incoming, during);
    if (incoming.method === undefined) return this.#response(incoming);
    const request = this.#open.get(during) ?? this.#requestBehind(incoming);
    const deliver = (message: Message) => (request ? request.channel.send(message) : this.#announce(message));
    const asked = { method: incoming.method, params: incoming.value.params };
    if (!McpSession.speaksToModel(asked)) return deliver(incoming);
    return this.#session.screenServerRequest(asked).then(
      ({ params }) => deliver(params === asked.params ? incoming : rewrite(incoming, { ...incoming.value, params })),
      (error: unknown) => this.#upstream.send(errorResponse(incoming.id, error)),
    );
  }

  async #receiveEach(batch: Incoming[], during: string | undefined): Promise<void> {
    for (const incoming of batch) await this.receive(incoming, during);
  }

  #request(message: Message, id: string, channel: Channel): Flow {
    const obstacle = this.#obstacleTo(message);
    if (obstacle) return channel.finish(errorResponse(id, obstacle));
    const request = new OpenRequest(id, message, channel);
    this.#open.set(id, request);
    if (request.progressToken !== undefined) this.#byProgressToken.set(request.progressToken, request);
    return new Promise((letOthersPass) => {
      request.letOthersPass = letOthersPass;
      const decided = this.#decide(message, request).then(() => {
        this.#deciding.delete(decided);
        letOthersPass();
      });
      this.#deciding.add(decided);
    });
  }

  #obstacleTo(message: Message): RpcError | undefined {
    if (this.#endCause !== undefined) return new RpcError(INTERNAL_ERROR, this.#endCause);
    if (this.#open.has(message.id)) return new RpcError(INVALID_REQUEST, 'an open request already has this id.');
    if (this.#open.size >= MAX_OPEN_REQUESTS) return new RpcError(INTERNAL_ERROR, '10,000 requests are already open.');
    if (message.method !== 'tools/call') return undefined;
    const { name, arguments: args } = fieldsOf(message.value.params);
    const twins = undeclaredTwins(args, this.definitionOf(name));
    return twins && new RpcError(INVALID_PARAMS, `the arguments ${twins.join(' and ')} differ only in letter case.`);
  }

  async #decide(message: Message, request: OpenRequest): Promise<void> {
    try {
      const exchange = await this.#session.admit(
        { method: message.method as string, params: exactParams(message) },
        request,
      );
      request.stopReporting();
      if (this.#open.get(request.id) !== request) return;
      if (exchange.answer) return await this.#finish(request, compose(request.id, { result: exchange.answer }));
      request.exchange = exchange;
      await this.#upstream.send(message);
    } catch (error) {
      request.stopReporting();
      await this.#fail(request, error);
    }
  }

  async #response(message: Message): Promise<void> {
    const request = this.#open.get(message.id);
    // Some clients would take "1" for 1, so a response that fits no request exactly could reach them unscreened.
    if (!request?.exchange) {
      if ('error' in message.value) this.#complain('an error that fits no request', message.text);
      return;
    }
    const part = 'result' in message.value ? 'result' : 'error';
    const sent = message.value[part];
    try {
      const screened = await (part === 'result'
        ? this.#session.screenResult(request.exchange, sent)
        : this.#session.screenError(request.exchange, sent));
      await this.#finish(
        request,
        screened === sent ? message : rewrite(message, { ...message.value, [part]: screened }),
      );
    } catch (error) {
      await this.#fail(request, error);
    }
  }

  #unreadableFromServer({ error, excerpt, id }: Unreadable, during: string | undefined): Flow {
    this.#complain('something that is not a valid message', excerpt);
    // The server numbers its own requests, so the id of one says nothing about ours.
    const isRequest = /^\s*\{(?:[^{]*,)?\s*"method"\s*:/.test(excerpt);
    if (isRequest) return id === undefined ? undefined : this.#upstream.send(errorResponse(id, error));
    const request = this.#open.get(id ?? during);
    if (!request?.exchange) return undefined;
    return this.#fail(request, new RpcError(INTERNAL_ERROR, `the server's response was dropped: ${error.problem}`));
  }

  #complain(what: string, text: string): void {
    if (++this.#complaints > MAX_COMPLAINTS) return;
    const last = this.#complaints === MAX_COMPLAINTS ? ' (more will be dropped in silence)' : '';
    notice(`the server sent ${what}, which was dropped${last}: ${text.slice(0, 200).trim()}`);
  }

  #requestBehind(message: Message): OpenRequest | undefined {
    return message.method === 'notifications/progress'
      ? this.#byProgressToken.get(idIn(message, (params) => params.progressToken))
      : this.#open.get(idIn(message, (params) => metaOf(params)[SUBSCRIPTION_ID]));
  }

  #fail(request: OpenRequest, error: unknown): Flow {
    return this.#finish(request, errorResponse(request.id, error));
  }

  #finish(request: OpenRequest, response?: Message): Flow {
    if (this.#open.get(request.id) !== request) return undefined;
    this.#open.delete(request.id);
    this.#byProgressToken.delete(request.progressToken);
    if (!request.exchange) request.cancelReview();
    return request.channel.finish(response);
  }
}

/** To a server that reads keys case-blind, `amount` and `Amount` are one key twice, unless its schema has both. */
function undeclaredTwins(args: unknown, tool: ToolDefinition | undefined): [string, string] | undefined {
  const declared = fieldsOf(fieldsOf(tool?.inputSchema).properties);
  const seen = new Map<string, string>();
  for (const key of Object.keys(fieldsOf(args))) {
    const folded = foldCase(key);
    const twin = seen.get(folded);
    if (twin !== undefined && !(Object.hasOwn(declared, twin) && Object.hasOwn(declared, key))) return [twin, key];
    seen.set(folded, key);
  }
  return undefined;
}
