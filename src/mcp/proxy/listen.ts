import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UserError } from '../../errors.ts';
import { foreignRequestProblem, type ListenAddress } from '../../listening.ts';
import { INVALID_REQUEST, RpcError, statelessRevision } from '../protocol.ts';
import type { McpSession } from '../session.ts';
import { HttpConnection } from './http-connection.ts';
import { errorResponse, isUnreadable, type Message } from './message.ts';
import { parseText, readBody } from './streams.ts';
import type { Connect } from './upstream.ts';

const PATH = '/mcp';
/** Each has a server process of its own. */
const MAX_SESSIONS = 64;
/** The key of the connection that requests without a session share. No header can equal it. */
const SHARED = Symbol('shared');

class Rejection extends RpcError {
  readonly status: number;

  constructor(status: number, problem: string) {
    super(INVALID_REQUEST, problem);
    this.status = status;
  }
}

/** Serves Streamable HTTP. Each session gets its own connection to the server, as each stdio client would. */
export class Listener {
  readonly #connections = new Map<string | symbol, HttpConnection>();
  readonly #ending = new Set<Promise<unknown>>();
  readonly #newSession: () => McpSession;
  readonly #connect: Connect;
  readonly #server = createServer((request, response) => {
    this.#handle(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reject(response, error instanceof Rejection ? error.status : 500, errorResponse(undefined, error));
    });
  });

  constructor(newSession: () => McpSession, connect: Connect) {
    this.#newSession = newSession;
    this.#connect = connect;
  }

  /** Gives the endpoint's URL. */
  async listen({ host, port }: ListenAddress): Promise<string> {
    try {
      await once(this.#server.listen(port, host), 'listening');
    } catch (cause) {
      throw new UserError(`Cannot listen on ${host}:${port} (${messageOf(cause)}). Choose another port.`, { cause });
    }
    return `http://${host.includes(':') ? `[${host}]` : host}:${(this.#server.address() as AddressInfo).port}${PATH}`;
  }

  async close(): Promise<void> {
    this.#server.close();
    this.#server.closeAllConnections();
    for (const key of this.#connections.keys()) this.#drop(key);
    await Promise.all(this.#ending);
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const problem = foreignRequestProblem(request.headers);
    if (problem) throw new Rejection(403, problem);
    if (request.url?.replace(/\/?(\?.*)?$/, '') !== PATH) throw new Rejection(404, `the endpoint is ${PATH}.`);
    const sessionId = request.headers['mcp-session-id']?.toString();
    if (request.method === 'POST') return this.#post(request, response, sessionId);
    if (sessionId === undefined || (request.method !== 'GET' && request.method !== 'DELETE')) {
      response.setHeader('allow', sessionId === undefined ? 'POST' : 'GET, POST, DELETE');
      throw new Rejection(405, 'send messages with POST.');
    }
    const connection = this.#existing(sessionId);
    if (request.method === 'GET') return connection.get(response);
    this.#drop(sessionId);
    response.writeHead(200).end();
  }

  async #post(request: IncomingMessage, response: ServerResponse, sessionId: string | undefined): Promise<void> {
    if (!/^application\/json\b/i.test(request.headers['content-type'] ?? '')) {
      throw new Rejection(415, 'the Content-Type must be application/json.');
    }
    const body = await readBody(request);
    const incoming = parseText(body);
    if (!Array.isArray(incoming) && isUnreadable(incoming)) {
      return reject(response, body.isWhole ? 400 : 413, errorResponse(incoming.id, incoming.error));
    }
    if (sessionId !== undefined) return this.#existing(sessionId).post([incoming].flat(), response);
    if (!Array.isArray(incoming) && incoming.method === 'initialize') {
      const id = randomUUID();
      const connection = this.#add(id);
      return connection.post([incoming], response.setHeader('mcp-session-id', id));
    }
    if (Array.isArray(incoming) || !statelessRevision(incoming.value.params)) {
      throw new Rejection(400, 'send initialize first, and then its Mcp-Session-Id with every message.');
    }
    // An id means nothing without its client, so this could cancel the request of another.
    if (incoming.method === 'notifications/cancelled') return void response.writeHead(202).end();
    return (this.#connections.get(SHARED) ?? this.#add(SHARED)).post([incoming], response);
  }

  #existing(sessionId: string): HttpConnection {
    const connection = this.#connections.get(sessionId);
    if (!connection) throw new Rejection(404, 'this session has ended. Send initialize to start another.');
    return connection;
  }

  #add(key: string | symbol): HttpConnection {
    if (this.#connections.size >= MAX_SESSIONS) {
      const oldestIdle = [...this.#connections].find(([, connection]) => connection.isIdle);
      if (!oldestIdle) throw new Rejection(503, `${MAX_SESSIONS} sessions are already in use.`);
      this.#drop(oldestIdle[0]);
    }
    const connection = new HttpConnection(this.#newSession(), this.#connect, key === SHARED);
    this.#connections.set(key, connection);
    const ended = connection.relay.ended.then(() => {
      if (this.#connections.get(key) === connection) this.#connections.delete(key);
      this.#ending.delete(ended);
    });
    this.#ending.add(ended);
    return connection;
  }

  #drop(key: string | symbol): void {
    this.#connections.get(key)?.relay.close();
    this.#connections.delete(key);
  }
}

function reject(response: ServerResponse, status: number, error: Message): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(error.text);
}
