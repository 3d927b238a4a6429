// The agent's own values, which may be anything, as JSON for the gate; and the gate's cuts, back onto those values.
import { asJson } from '../../audit/digest.ts';
import type { Call } from '../../call.ts';
import { hasToJson, isRecord, withoutToJson } from '../../json.ts';

type Fields = Record<string, unknown>;

/** Values that JSON lacks are written as the audit digests them. Throws on a cycle. */
export function stringify(body: object): string {
  return JSON.stringify(body, function (this: Fields, key) {
    return asJson(this[key]);
  });
}

/** A tool gets a plain object's own fields, but the model is shown what its `toJSON` gives. */
function asShown(value: unknown): unknown {
  const json = asJson(value);
  return withoutToJson(json === value && hasToJson(value) ? value.toJSON() : json);
}

/** All the text in a value, in the value's shape. Bytes and references to an ancestor become null. */
export function textView(value: unknown, plainOf = asShown, ancestors = new Set<unknown>()): unknown {
  if (typeof value !== 'object' || value === null) return asJson(value) ?? null;
  if (ancestors.has(value) || ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return null;
  const plain =
    value instanceof Error
      ? { ...(value as object), name: value.name, message: value.message, cause: value.cause }
      : plainOf(value);
  if (typeof plain !== 'object' || plain === null) return plain ?? null;
  ancestors.add(value);
  const view = Array.isArray(plain)
    ? Array.from(plain, (item) => textView(item, plainOf, ancestors))
    : Object.fromEntries(
        Object.entries(plain).flatMap(([key, item]) =>
          item === undefined ? [] : [[key, textView(item, plainOf, ancestors)]],
        ),
      );
  ancestors.delete(value);
  return view;
}

/** `original` with the changes that turned its view `sent` into `screened`. What did not change is the same object. */
export function withCuts(original: unknown, sent: unknown, screened: unknown): unknown {
  if (typeof sent !== 'object' || sent === null || typeof screened !== 'object' || screened === null) {
    return sent === screened ? original : screened;
  }
  const source = (original instanceof Error ? original : asShown(original)) as Fields;
  let isChanged = false;
  const entries = Object.entries(screened).map(([key, item]): [string, unknown] => {
    const isKnown = Object.hasOwn(sent, key);
    const before = isKnown ? source[key] : undefined;
    const after = isKnown ? withCuts(before, (sent as Fields)[key], item) : item;
    isChanged ||= !isKnown || !Object.is(before, after);
    return [key, after];
  });
  if (!isChanged) return original;
  if (original instanceof Error) return Object.assign(new Error(), Object.fromEntries(entries));
  if (!Array.isArray(screened)) return Object.fromEntries(entries);
  const items = entries.map(([, item]) => item);
  if (original instanceof Map) return new Map(items as [unknown, unknown][]);
  return original instanceof Set ? new Set(items) : items;
}

/** Only these parts of a context leave the process: the rest is often clients, keys and other people's data. */
export function pickContext(context: unknown, paths: readonly (readonly string[])[]): unknown {
  if (paths.length === 0 || context === undefined) return undefined;
  const source = context instanceof Map ? Object.fromEntries(context) : context;
  if (!isRecord(source) || paths.some((path) => path.length === 0)) return textView(source, asJson);
  const keys = new Set(paths.map(([key]) => key as string));
  const below = (key: string) => paths.filter(([first]) => first === key).map((path) => path.slice(1));
  return Object.fromEntries([...keys].map((key) => [key, pickContext(source[key], below(key))]));
}

const historyKeys = new WeakMap<object, readonly string[]>();

export function wireConversation({ id, historyKey, earlierKeys }: NonNullable<Call['conversation']>) {
  // Any call may be the first that an instance sees of its conversation, so each carries the history's keys.
  if (earlierKeys && !historyKeys.has(earlierKeys)) historyKeys.set(earlierKeys, earlierKeys());
  return { id, historyKey, earlierKeys: earlierKeys && historyKeys.get(earlierKeys) };
}
