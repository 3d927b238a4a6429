import { type KeyObject, sign } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Exchange, LINES_TYPE, signedExchange, WAITING_EVERY_MS, WAITING_LINE } from '../gate/remote/protocol.ts';

const HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

/** The answer to one agent's request. It goes straight to the socket, because a tool call waits on it. */
export class SignedReply {
  readonly #outgoing: ServerResponse;
  readonly #isInLines: boolean;

  constructor(incoming: IncomingMessage, outgoing: ServerResponse) {
    this.#outgoing = outgoing;
    this.#isInLines = incoming.headers.accept?.includes(LINES_TYPE) ?? false;
  }

  /** The signs of life also keep a proxy from closing the connection as idle. */
  wait(): void {
    if (!this.#isInLines || this.#outgoing.destroyed) return;
    const outgoing = this.#outgoing.writeHead(200, {
      ...HEADERS,
      'content-type': LINES_TYPE,
      'x-accel-buffering': 'no',
    });
    const beat = () => outgoing.writableEnded || outgoing.write(`${WAITING_LINE}\n`);
    const timer = setInterval(beat, WAITING_EVERY_MS);
    outgoing.once('close', () => clearInterval(timer));
    beat();
  }

  end(key: KeyObject, exchange: Exchange): void {
    const signature = sign(null, signedExchange(exchange), key).toString('base64url');
    const body = this.#isInLines ? `${exchange.answer}\n{"signature":"${signature}"}\n` : exchange.answer;
    if (!this.#outgoing.headersSent) {
      this.#outgoing.writeHead(200, {
        ...HEADERS,
        'content-type': this.#isInLines ? LINES_TYPE : 'application/json',
        'content-length': Buffer.byteLength(body),
        'governor-signature': signature,
      });
    }
    this.#outgoing.end(body);
  }
}
