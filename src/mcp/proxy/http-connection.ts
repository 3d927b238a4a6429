import type { ServerResponse } from 'node:http';
import { fieldsOf, metaOf } from '../protocol.ts';
import type { McpSession } from '../session.ts';
import { Verbatim } from './json-text.ts';
import {
  compose,
  expectsResponse,
  type Incoming,
  isUnreadable,
  type Message,
  progressTokenOf,
  rewrite,
} from './message.ts';
import type { Channel } from './open-request.ts';
import { Relay, SUBSCRIPTION_ID } from './relay.ts';
import { type Flow, write } from './streams.ts';
import type { Connect } from './upstream.ts';

const KEEP_ALIVE_MS = 15_000;
const IDLE_MS = 30 * 60_000;
/** A client that held a stream open and has not come back for it has gone. */
const DESERTED_MS = 30_000;
const MAX_HELD_MESSAGES = 100;

/** One relay, served over HTTP: to the client of one session, or to all clients of the revisions that have none. */
export class HttpConnection {
  readonly relay: Relay;
  readonly #isShared: boolean;
  readonly #streams = new Set<ServerResponse>();
  /** What the server said while no stream was open. */
  readonly #held: Message[] = [];
  #standing: ServerResponse | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #renamed = 0;

  constructor(session: McpSession, connect: Connect, isShared: boolean) {
    this.#isShared = isShared;
    this.relay = new Relay(session, connect, (message) => this.#announce(message));
    void this.relay.ended.then(() => {
      for (const stream of this.#streams) stream.end();
    });
  }

  get isIdle(): boolean {
    return this.#streams.size === 0;
  }

  /** Opens the stream for what the server says unasked. */
  get(response: ServerResponse): void {
    this.#standing?.end();
    this.#standing = response;
    this.#openStream(response);
  }

  async post(messages: Incoming[], response: ServerResponse): Promise<void> {
    let awaited = messages.filter(expectsResponse).length;
    const hasRequests = awaited > 0;
    if (hasRequests) this.#openStream(response);
    for (const incoming of messages) {
      let isOpen = expectsResponse(incoming);
      const direct: Channel = {
        send: (message) => sendEvent(response, message),
        finish(message) {
          isOpen = false;
          if (message) void sendEvent(response, message);
          if (--awaited === 0) response.end();
          return undefined;
        },
      };
      const isClash = this.#isShared && isOpen && !isUnreadable(incoming) && this.relay.clashes(incoming);
      const [message, channel] = isClash ? this.#rename(incoming, direct) : [incoming, direct];
      if (response.destroyed) return;
      if (isOpen) response.on('close', () => isOpen && this.#hangUp(message.id as string, channel));
      await this.relay.fromClient(message, channel);
    }
    if (!hasRequests) response.writeHead(202).end();
  }

  /** From 2026-07-28 a closed stream cancels its request. Before, the call may run on, though nobody will hear. */
  #hangUp(id: string, channel: Channel): void {
    if (!this.#isShared) return this.relay.abandon(id);
    const params = { requestId: new Verbatim(id) };
    void this.relay.fromClient(compose(undefined, { method: 'notifications/cancelled', params }), channel);
  }

  /** Clients that share a server number their requests alike. One that clashes goes by another id while there. */
  #rename(request: Message, channel: Channel): [Message, Channel] {
    const alias = `governor-${++this.#renamed}`;
    const id = new Verbatim(request.id as string);
    const token = progressTokenOf(request);
    const withMeta = (holder: unknown, key: string, value: unknown) =>
      key in metaOf(holder) ? { ...fieldsOf(holder), _meta: { ...metaOf(holder), [key]: value } } : holder;
    const restore = (message: Message) => {
      const { value } = message;
      if (message.method === undefined) {
        return rewrite(message, { ...value, id, result: withMeta(value.result, SUBSCRIPTION_ID, id) });
      }
      const params = fieldsOf(withMeta(value.params, SUBSCRIPTION_ID, id));
      const progress = token !== undefined && params.progressToken === alias && { progressToken: new Verbatim(token) };
      return rewrite(message, { ...value, params: { ...params, ...progress } });
    };
    return [
      rewrite(request, { ...request.value, id: alias, params: withMeta(request.value.params, 'progressToken', alias) }),
      { send: (message) => channel.send(restore(message)), finish: (last) => channel.finish(last && restore(last)) },
    ];
  }

  #announce(message: Message): Flow {
    const open = [...this.#streams].filter((stream) => !stream.writableEnded);
    // With several clients listening, there is no telling whose it is.
    if (this.#isShared) return open.length === 1 && open[0] ? sendEvent(open[0], message) : undefined;
    const stream = open.find((stream) => stream === this.#standing) ?? open.at(-1);
    if (stream) return sendEvent(stream, message);
    if (this.#held.push(message) > MAX_HELD_MESSAGES) this.#held.shift();
    return undefined;
  }

  #openStream(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).flushHeaders();
    for (const message of this.#held.splice(0)) void sendEvent(response, message);
    const keepAlive = setInterval(() => void write(response, ':\n\n'), KEEP_ALIVE_MS).unref();
    this.#streams.add(response);
    clearTimeout(this.#idleTimer);
    response.on('close', () => {
      clearInterval(keepAlive);
      this.#streams.delete(response);
      if (!this.isIdle) return;
      this.#idleTimer = setTimeout(() => this.relay.close(), this.#standing ? DESERTED_MS : IDLE_MS).unref();
    });
  }
}

function sendEvent(response: ServerResponse, message: Message): Flow {
  return write(response, `event: message\ndata: ${message.text}\n\n`);
}
