import { randomUUID, verify } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { addAbortSignal } from 'node:stream';
import { codeOf, messageOf, TooLarge } from '../../errors.ts';
import { LINES_TYPE, MAX_BODY_BYTES, signedExchange, WAITING_LINE } from './protocol.ts';
import type { RemoteSettings } from './settings.ts';
import { stringify } from './wire.ts';

/** Several times the pause between the gate's signs of life. */
const SILENCE_MS = 10_000;
const FIRST_LINES_LENGTH = 1024;

export interface AskOptions {
  /** Called once, when the gate says that the call waits for a person. The signal that it gives ends the request. */
  onWait?: () => AbortSignal;
}

/** The gate answered, with an error. Nothing signs this, so it may only ever lead to a denial or a retry. */
class Refusal extends Error {
  readonly status: number | undefined;

  constructor(status: number | undefined, text: string) {
    // Not parsed, since the text may be anything, of any size.
    const said = /^\{"error":"((?:[^"\\]|\\.){0,500})"/.exec(text)?.[1];
    super(`the gate answered ${status}${said ? `: ${said.replace(/\\(.)/g, '$1')}` : '.'}`);
    this.status = status;
  }
}

/** Asks the gate, and gives only answers that its key has signed for this very request. */
export class Connection {
  readonly #settings: RemoteSettings;
  readonly #transport: typeof http | typeof https;
  readonly #sockets: http.Agent;

  constructor(settings: RemoteSettings) {
    this.#settings = settings;
    this.#transport = settings.url.startsWith('https:') ? https : http;
    this.#sockets = new this.#transport.Agent({ keepAlive: true, timeout: SILENCE_MS });
  }

  async ask<Answer>(path: string, fields: object, options: AskOptions = {}): Promise<Answer> {
    const { key, credential, url } = this.#settings;
    const request = Buffer.from(stringify({ ...fields, nonce: randomUUID() }));
    if (request.length > MAX_BODY_BYTES) {
      throw new TooLarge(`It is larger than the ${MAX_BODY_BYTES / 2 ** 20} MB that a gate takes.`);
    }
    const { status, text } = await this.#post(path, request, options).catch((cause: unknown) => {
      throw new Error(`the gate at ${url} cannot be reached (${codeOf(cause) ?? messageOf(cause)}).`, { cause });
    });
    if (status !== 200) throw new Refusal(status, text);
    const [answer = '', lastLine = ''] = text.trimEnd().split('\n').slice(-2);
    const signature = Buffer.from(/^\{"signature":"([\w-]+)"\}$/.exec(lastLine)?.[1] ?? '', 'base64url');
    if (!verify(null, signedExchange({ path, credentialId: credential.jti, request, answer }), key, signature)) {
      throw new Error(`the answer from ${url} is not signed for this request by the gate that issued the credential.`);
    }
    return JSON.parse(answer) as Answer;
  }

  close(): void {
    this.#sockets.destroy();
  }

  async #post(path: string, body: Buffer, { onWait }: AskOptions): Promise<{ status?: number; text: string }> {
    const response = await this.#send(path, body);
    let text = '';
    let isWaiting = false;
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length > 2 * MAX_BODY_BYTES) throw new Error('its answer has no end');
      // Looking at a long text would join its chunks anew each time.
      if (isWaiting || text.length > FIRST_LINES_LENGTH || !text.startsWith(WAITING_LINE)) continue;
      isWaiting = true;
      if (onWait) addAbortSignal(onWait(), response);
    }
    return { status: response.statusCode, text };
  }

  #send(path: string, body: Buffer): Promise<IncomingMessage> {
    const { url, token } = this.#settings;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', accept: LINES_TYPE };
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      const options = { method: 'POST', headers, agent: this.#sockets, timeout: SILENCE_MS };
      const request = this.#transport.request(url + path, options, (begun) => resolve((response = begun)));
      request.on('timeout', () => (response ?? request).destroy(new Error(`silent for ${SILENCE_MS / 1000}s`)));
      request.on('error', (error) => {
        // The gate may close an idle connection just as it is used again. Each such try uses one of them up.
        const wasStale = !response && request.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(codeOf(error) ?? '');
        if (wasStale) resolve(this.#send(path, body));
        else reject(error);
      });
      request.end(body);
    });
  }
}
