import type { Readable } from 'node:stream';
import type { Incoming } from './message.ts';
import { type Flow, MessageBuffer, parseText, readLines } from './streams.ts';

/** Where a stream of events has got to, for taking it up again. */
export interface EventCursor {
  lastId?: string;
  retryMs: number;
}

const MIN_RETRY_MS = 50;
const MAX_RETRY_MS = 60_000;

/** Reads server-sent events whose data are JSON-RPC messages. */
export function readEvents(
  stream: Readable,
  cursor: EventCursor,
  receive: (incoming: Incoming | Incoming[]) => Flow,
): Promise<void> {
  const data = new MessageBuffer();
  let isWhole = true;
  let type = '';
  return readLines(stream, (line) => {
    const text = line.text.endsWith('\r') ? line.text.slice(0, -1) : line.text;
    if (text === '') {
      const event = data.take();
      event.isWhole &&= isWhole;
      const isMessage = (type === '' || type === 'message') && /\S/.test(event.text);
      isWhole = true;
      type = '';
      return isMessage ? receive(parseText(event)) : undefined;
    }
    const [label = '', field] = /^(\w+): ?/.exec(text) ?? [];
    const value = text.slice(label.length);
    if (field === 'data') data.add(Buffer.from(`${value}\n`));
    else if (field === 'event') type = value;
    else if (field === 'id') cursor.lastId = value || undefined;
    else if (field === 'retry') cursor.retryMs = Math.min(Math.max(Number(value) || 0, MIN_RETRY_MS), MAX_RETRY_MS);
    isWhole &&= line.isWhole;
    return undefined;
  });
}
