import type { Readable, Writable } from 'node:stream';
import { EDGE_LENGTH, type Incoming, MAX_MESSAGE_BYTES, parseMessages, tooLarge } from './message.ts';

const NEWLINE = 0x0a;

/** Where a promise is given, nothing more is read until it settles. That is how back-pressure travels. */
export type Flow = Promise<void> | undefined;

/** Bytes that add up to one message. Past the limit only their two ends are kept. */
export class MessageBuffer {
  #chunks: Buffer[] = [];
  #length = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length <= MAX_MESSAGE_BYTES) return;
    const whole = Buffer.concat(this.#chunks);
    this.#chunks = [Buffer.concat([whole.subarray(0, EDGE_LENGTH), whole.subarray(-EDGE_LENGTH)])];
  }

  /** Empties the buffer. */
  take(): Text {
    const bytes = this.#chunks.length === 1 ? (this.#chunks[0] as Buffer) : Buffer.concat(this.#chunks);
    const taken = { text: bytes.toString(), isWhole: this.#length <= MAX_MESSAGE_BYTES };
    this.#chunks = [];
    this.#length = 0;
    return taken;
  }
}

export interface Text {
  text: string;
  isWhole: boolean;
}

export function parseText({ text, isWhole }: Text): Incoming | Incoming[] {
  return isWhole ? parseMessages(text) : tooLarge(text);
}

export async function readBody(stream: Readable): Promise<Text> {
  const buffer = new MessageBuffer();
  for await (const chunk of stream) buffer.add(chunk as Buffer);
  return buffer.take();
}

/** Hands over each line in order, and resolves once the stream has ended or failed and the last line is handled. */
export function readLines(stream: Readable, onLine: (line: Text) => Flow): Promise<void> {
  const buffer = new MessageBuffer();
  let working: Flow;
  let backlog = 0;

  async function split(chunk: Buffer, earlier: Flow): Promise<void> {
    if (earlier) await earlier;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      buffer.add(chunk.subarray(start, end));
      start = end + 1;
      const flow = onLine(buffer.take());
      if (flow) await flow;
    }
    if (start < chunk.length) buffer.add(chunk.subarray(start));
    if (--backlog === 0 && stream.isPaused()) stream.resume();
  }

  stream.on('data', (chunk: Buffer) => {
    const isBusy = backlog++ > 0;
    if (isBusy) stream.pause();
    working = split(chunk, isBusy ? working : undefined);
  });
  return new Promise((resolve) => stream.on('end', resolve).on('error', resolve).on('close', resolve)).then(
    async () => {
      await working;
      const last = buffer.take();
      if (last.text !== '') await onLine(last);
    },
  );
}

/** Newline-delimited JSON-RPC. */
export function readMessages(stream: Readable, receive: (incoming: Incoming | Incoming[]) => Flow): Promise<void> {
  return readLines(stream, (line) => (/\S/.test(line.text) ? receive(parseText(line)) : undefined));
}

const drains = new WeakMap<Writable, Promise<void>>();

/** Writes, and gives a promise if the stream is full. What is written to a closed stream is dropped. */
export function write(stream: Writable, text: string): Flow {
  if (stream.destroyed || stream.writableEnded || stream.write(text)) return undefined;
  let drain = drains.get(stream);
  if (!drain) {
    drain = new Promise((resolve) => {
      const done = () => {
        stream.off('drain', done).off('close', done);
        drains.delete(stream);
        resolve();
      };
      stream.on('drain', done).on('close', done);
    });
    drains.set(stream, drain);
  }
  return drain;
}
