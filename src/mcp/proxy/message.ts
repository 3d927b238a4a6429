import { messageOf } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { type Fields, fieldsOf, INTERNAL_ERROR, INVALID_REQUEST, metaOf, PARSE_ERROR, RpcError } from '../protocol.ts';
import { countKeys, outline, parseSpelled, respell } from './json-text.ts';

/** A result may hold 64 MB of text, and escapes and images make its message longer. */
export const MAX_MESSAGE_BYTES = 128 * 2 ** 20;
const MAX_DEPTH = 1000;
const MAX_BATCH = 1000;

/** How much of each end of an unreadable message is searched for its id. */
export const EDGE_LENGTH = 256;

/** A JSON-RPC message. It is forwarded as `text`, so what governor does not change stays as it was written. */
export interface Message {
  text: string;
  value: Fields;
  /** As JSON text, so that 1 differs from "1" and a big number stays whole. */
  id: string | undefined;
  method: string | undefined;
  hasLongNumber: boolean;
}

/** What stands in for a message that is never forwarded. */
export interface Unreadable {
  error: RpcError;
  /** Its two ends. */
  excerpt: string;
  id: string | undefined;
}

export type Incoming = Message | Unreadable;

/** One line or body: a message, or a batch of them. */
export function parseMessages(raw: string): Incoming | Incoming[] {
  const { keys, depth, hasLongNumber } = outline(raw);
  if (depth > MAX_DEPTH) return unreadable(raw, INVALID_REQUEST, 'the message nests more than 1,000 levels.');
  let value: unknown;
  try {
    value = JSON.parse(raw);
  } catch {
    return unreadable(raw, PARSE_ERROR, 'the message is not JSON.');
  }
  if (countKeys(value) !== keys) return unreadable(raw, INVALID_REQUEST, 'the message repeats a key.');
  // In valid JSON these are only spacing. Some readers end a line at either, and would find another message inside.
  const text = raw.includes('\r') || raw.includes('\n') ? raw.replace(/[\r\n]/g, ' ').trim() : raw;
  if (!Array.isArray(value)) return toMessage(text, value, hasLongNumber);
  if (value.length === 0 || value.length > MAX_BATCH) {
    return unreadable(raw, INVALID_REQUEST, 'a batch holds from 1 to 1,000 messages.');
  }
  const spelled = parseSpelled(text) as unknown[];
  return value.map((item, index) => toMessage(respell(item, item, spelled[index]), item, hasLongNumber));
}

function toMessage(text: string, value: unknown, hasLongNumber: boolean): Incoming {
  if (!isRecord(value)) return unreadable(text, INVALID_REQUEST, 'the message is not a JSON-RPC object.');
  const id = idText(value.id, () => fieldsOf(parseSpelled(text)).id);
  const problem = shapeProblem(value, id);
  if (problem) return { ...unreadable(text, INVALID_REQUEST, problem), id };
  return { text, value, id, method: value.method as string | undefined, hasLongNumber };
}

/** An id as JSON text. `spelling` is asked only for a number that parsing may have changed. */
export function idText(id: unknown, spelling: () => unknown = () => id): string | undefined {
  if (typeof id === 'string') return JSON.stringify(id);
  if (typeof id !== 'number') return undefined;
  return String(Number.isSafeInteger(id) ? id : spelling());
}

/** An id or token somewhere in a message's params, as JSON text. */
export function idIn(message: Message, pick: (params: Fields) => unknown): string | undefined {
  const from = (value: unknown) => pick(fieldsOf(fieldsOf(value).params));
  return idText(from(message.value), () => from(parseSpelled(message.text)));
}

export function progressTokenOf(message: Message): string | undefined {
  return idIn(message, (params) => metaOf(params).progressToken);
}

const ENVELOPE_KEYS = new Set(['jsonrpc', 'id', 'method', 'params', 'result', 'error']);
const CALL_KEYS = new Set(['name', 'arguments']);
const LIST_KEYS = new Set(['tools', 'instructions']);

function shapeProblem(value: Fields, id: string | undefined): string | undefined {
  const roles = Number('method' in value) + Number('result' in value) + Number('error' in value);
  if (roles !== 1) return 'a message has exactly one of method, result and error.';
  if ('method' in value && typeof value.method !== 'string') return 'the method is not a string.';
  if (id === undefined && !('error' in value) && ('id' in value || 'result' in value)) {
    return 'the id is not a string or a number.';
  }
  if (value.method === 'tools/call' && id === undefined) return 'tools/call needs an id.';
  const miscased =
    miscasedKey(value, ENVELOPE_KEYS) ??
    (value.method === 'tools/call' ? miscasedKey(value.params, CALL_KEYS) : miscasedKey(value.result, LIST_KEYS));
  return miscased && `the key "${miscased}" must be written "${foldCase(miscased)}".`;
}

/** Go and .NET peers read `Method` as `method`, so they would act on a key that governor had passed over. */
function miscasedKey(holder: unknown, keys: ReadonlySet<string>): string | undefined {
  return Object.keys(fieldsOf(holder)).find((key) => !keys.has(key) && keys.has(foldCase(key)));
}

/** By way of upper case, which also folds the long s. */
export function foldCase(key: string): string {
  return key.toUpperCase().toLowerCase();
}

export function tooLarge(ends: string): Unreadable {
  return unreadable(ends, INVALID_REQUEST, 'the message is larger than 128 MB (deny.too_large).');
}

const ID = String.raw`"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[\w .:/-]*")`;
const LABEL = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"`;
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${LABEL}\s*,\s*)*${ID}\s*,`);
const TRAILING_ID = new RegExp(String.raw`,\s*${ID}\s*(?:,\s*${LABEL}\s*)*\}\s*$`);

/** Peers write the id first or last. Finding it there lets the request fail at once instead of timing out. */
function unreadable(text: string, code: number, problem: string): Unreadable {
  const excerpt = text.length > 2 * EDGE_LENGTH ? `${text.slice(0, EDGE_LENGTH)}…${text.slice(-EDGE_LENGTH)}` : text;
  return {
    error: new RpcError(code, problem),
    excerpt,
    id: (LEADING_ID.exec(excerpt) ?? TRAILING_ID.exec(excerpt))?.[1],
  };
}

/** The message with another value, whose unchanged numbers are written as before. */
export function rewrite(message: Message, value: Fields): Message {
  const text = respell(value, message.value, parseSpelled(message.text));
  return toMessage(text, JSON.parse(text), message.hasLongNumber) as Message;
}

/** The params with each integer that a double would round as its digits, so that the gate sees what the server will. */
export function exactParams(message: Message): unknown {
  if (!message.hasLongNumber) return message.value.params;
  const isRounded = (literal: string) => /^-?\d+$/.test(literal) && !Number.isSafeInteger(Number(literal));
  return fieldsOf(parseSpelled(message.text, isRounded)).params;
}

/** A message of governor's own. `id` is JSON text. */
export function compose(id: string | undefined, fields: Fields): Message {
  const head = id === undefined ? '' : `"id":${id},`;
  return parseMessages(`{"jsonrpc":"2.0",${head}${respell(fields, undefined, undefined).slice(1)}`) as Message;
}

export function errorResponse(id: string | undefined, error: unknown): Message {
  const { code, message } = error instanceof RpcError ? error : new RpcError(INTERNAL_ERROR, messageOf(error));
  return compose(id ?? 'null', { error: { code, message } });
}

export function isUnreadable(incoming: Incoming): incoming is Unreadable {
  return 'excerpt' in incoming;
}

/** Whether the sender waits for a response. */
export function expectsResponse(incoming: Incoming): boolean {
  return isUnreadable(incoming) || (incoming.method !== undefined && incoming.id !== undefined);
}
