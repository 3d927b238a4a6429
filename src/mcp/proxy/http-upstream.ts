import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../errors.ts';
import { notice } from '../../terminal/text.ts';
import { fieldsOf, statelessRevision } from '../protocol.ts';
import { type EventCursor, readEvents } from './events.ts';
import { statelessHeaders } from './headers.ts';
import {
  compose,
  errorResponse,
  expectsResponse,
  type Incoming,
  idText,
  isUnreadable,
  type Message,
} from './message.ts';
import { type Flow, parseText, readBody } from './streams.ts';
import type { Upstream, UpstreamPeer } from './upstream.ts';

const MAX_REDIRECTS = 3;
const MAX_FAILED_RECONNECTS = 5;
const NOTIFICATION_WAIT_MS = 5000;
const FAREWELL_MS = 1000;

interface Post {
  stop: AbortController;
  isStateless: boolean;
  isAnswered: boolean;
}

/** A Streamable HTTP server. On `node:http`, because `fetch` gives up on a call that takes five minutes. */
export class HttpUpstream implements Upstream {
  readonly ended: Promise<string>;
  #end: (cause: string) => void = () => {};
  #url: URL;
  readonly #headers: OutgoingHttpHeaders;
  readonly #peer: UpstreamPeer;
  readonly #posts = new Map<string | undefined, Post>();
  readonly #running = new Set<Promise<void>>();
  readonly #stopAll = new AbortController();
  /** The session and revision that the handshake settled on, as headers. */
  readonly #agreed: OutgoingHttpHeaders = {};
  #initializeId: string | undefined;

  constructor(url: URL, headers: OutgoingHttpHeaders, peer: UpstreamPeer) {
    this.#url = url;
    this.#headers = headers;
    this.#peer = peer;
    this.ended = new Promise((resolve) => (this.#end = resolve));
  }

  send(message: Message): Flow {
    if (this.#stopAll.signal.aborted) return undefined;
    if (message.method === 'notifications/cancelled') {
      const post = this.#posts.get(idText(fieldsOf(message.value.params).requestId));
      post?.stop.abort();
      // From 2026-07-28, closing the stream is the cancellation.
      if (post?.isStateless) return undefined;
    }
    if (message.method === 'initialize') this.#initializeId = message.id;
    const posted = this.#post(message).then(() => void this.#running.delete(posted));
    this.#running.add(posted);
    if (expectsResponse(message) && message.method !== 'initialize') return undefined;
    // What follows needs the handshake's session, and must not overtake a notification.
    return Promise.race([posted, sleep(NOTIFICATION_WAIT_MS, undefined, { ref: false })]);
  }

  close(graceMs: number): void {
    void Promise.race([Promise.all(this.#running), sleep(graceMs, undefined, { ref: false })]).then(async () => {
      if (this.#agreed['mcp-session-id'] && !this.#stopAll.signal.aborted) {
        // A server need not let its sessions be ended.
        await this.#fetch('DELETE', {}, AbortSignal.timeout(FAREWELL_MS)).then(discard, () => {});
      }
      this.#stop('the connection was closed.');
    });
  }

  #stop(cause: string): void {
    this.#end(cause);
    this.#stopAll.abort();
    for (const post of this.#posts.values()) post.stop.abort();
  }

  async #post(message: Message): Promise<void> {
    const id = expectsResponse(message) ? message.id : undefined;
    const isStateless = statelessRevision(message.value.params) !== undefined;
    const post = { stop: new AbortController(), isStateless, isAnswered: false };
    if (id !== undefined) this.#posts.set(id, post);
    const signal = id === undefined ? this.#stopAll.signal : post.stop.signal;
    try {
      const mirrored = isStateless ? statelessHeaders(message, this.#peer) : {};
      const response = await this.#fetch(
        'POST',
        { ...mirrored, 'content-type': 'application/json' },
        signal,
        message.text,
      );
      if (!isSuccess(response)) return await this.#refused(response, id);
      const session = response.headers['mcp-session-id'];
      if (message.method === 'initialize' && session) this.#agreed['mcp-session-id'] = session;
      if (message.method === 'notifications/initialized') void this.#listen();
      if (id === undefined) return discard(response);
      await this.#readAnswer(response, id, post);
    } catch (error) {
      if (signal.aborted || post.isAnswered) return;
      const problem = `no answer from ${this.#url.origin}: ${messageOf(error)}`;
      if (id === undefined) notice(problem);
      else await this.#peer.receive(errorResponse(id, problem));
    } finally {
      if (this.#posts.get(id) === post) this.#posts.delete(id);
    }
  }

  async #readAnswer(response: IncomingMessage, id: string, post: Post): Promise<void> {
    const receive = (incoming: Incoming | Incoming[]) => this.#deliver(incoming, id);
    const cursor: EventCursor = { retryMs: 1000 };
    if (isEventStream(response)) await readEvents(response, cursor, receive);
    else await receive(parseText(await readBody(response)));
    // A server may close a stream early, and have its client come back for the rest.
    while (!post.isAnswered && cursor.lastId !== undefined) {
      await sleep(cursor.retryMs, undefined, { signal: post.stop.signal });
      const resumed = await this.#openStream(cursor, post.stop.signal);
      if (!resumed) break;
      await readEvents(resumed, cursor, async (incoming) => {
        await receive(incoming);
        if (post.isAnswered) resumed.destroy();
      });
    }
    if (!post.isAnswered) throw new Error('it ended its response without a result.');
  }

  #deliver(incoming: Incoming | Incoming[], during?: string): Flow {
    for (const message of [incoming].flat()) {
      if (isUnreadable(message) || message.method !== undefined) continue;
      const post = this.#posts.get(message.id);
      if (post) post.isAnswered = true;
      const { protocolVersion } = fieldsOf(message.value.result);
      if (message.id !== this.#initializeId || typeof protocolVersion !== 'string') continue;
      this.#agreed['mcp-protocol-version'] = protocolVersion;
      this.#initializeId = undefined;
    }
    return this.#peer.receive(incoming, during);
  }

  async #refused(response: IncomingMessage, id: string | undefined): Promise<void> {
    const body = parseText(await readBody(response));
    const status = response.statusCode;
    if (status === 404 && this.#agreed['mcp-session-id']) return this.#stop('the server has ended the session.');
    const error = Array.isArray(body) || isUnreadable(body) ? undefined : body.value.error;
    if (id !== undefined && typeof fieldsOf(error).code === 'number') return this.#peer.receive(compose(id, { error }));
    const hint = status === 401 || status === 403 ? ' Pass its credentials with --header.' : '';
    const problem = `${this.#url.origin} answered with HTTP status ${status}.${hint}`;
    return id === undefined ? notice(problem) : this.#peer.receive(errorResponse(id, problem));
  }

  /** Holds open the stream on which the server speaks unasked, if it offers one. */
  async #listen(): Promise<void> {
    const { signal } = this.#stopAll;
    const cursor: EventCursor = { retryMs: 1000 };
    for (let failures = 0; failures < MAX_FAILED_RECONNECTS && !signal.aborted; ) {
      try {
        const stream = await this.#openStream(cursor, signal);
        if (!stream) return;
        failures = 0;
        await readEvents(stream, cursor, (incoming) => this.#deliver(incoming));
      } catch {
        failures++;
      }
      await sleep(cursor.retryMs * 2 ** failures, undefined, { ref: false });
    }
  }

  async #openStream({ lastId }: EventCursor, signal: AbortSignal): Promise<IncomingMessage | undefined> {
    const response = await this.#fetch('GET', lastId === undefined ? {} : { 'last-event-id': lastId }, signal);
    if (isSuccess(response) && isEventStream(response)) return response;
    discard(response);
    return undefined;
  }

  async #fetch(method: string, own: OutgoingHttpHeaders, signal: AbortSignal, body?: string) {
    const headers = { ...this.#headers, ...this.#agreed, accept: 'application/json, text/event-stream', ...own };
    const request = this.#url.protocol === 'https:' ? httpsRequest : httpRequest;
    for (let redirects = 0; ; redirects++) {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(this.#url, { method, headers, signal }, resolve).on('error', reject).end(body);
      });
      const { location } = response.headers;
      const isMoved = response.statusCode === 307 || response.statusCode === 308;
      const target = isMoved && location ? new URL(location, this.#url) : undefined;
      // The headers hold credentials, so they follow no redirect to another origin.
      if (target?.origin !== this.#url.origin || redirects === MAX_REDIRECTS) return response;
      discard(response);
      this.#url = target;
    }
  }
}

function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

function isEventStream({ headers }: IncomingMessage): boolean {
  return /^text\/event-stream\b/i.test(headers['content-type'] ?? '');
}

function discard(response: IncomingMessage): void {
  response.on('error', () => {}).resume();
}
