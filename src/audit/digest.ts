import { hash } from 'node:crypto';
import { UserError } from '../errors.ts';
import { hasToJson } from '../json.ts';

export const MAX_DEPTH = 1000;

/** A schema's transform can give a tool values that JSON lacks. This is how one of them is digested and recorded. */
export function asJson(value: unknown): unknown {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'function' || typeof value === 'symbol') return undefined;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return value;
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof RegExp) return String(value);
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString('base64');
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  return hasToJson(value) ? value.toJSON() : value;
}

/** RFC 8785 for JSON values. Throws on a cycle, which is nesting without end. */
export function canonicalJson(input: unknown, depth = 0): string | undefined {
  const value = asJson(input);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (depth >= MAX_DEPTH) throw new UserError(`The arguments are nested more than ${MAX_DEPTH} deep.`);
  let members = '';
  if (Array.isArray(value)) {
    for (const item of value) members += `${members && ','}${canonicalJson(item, depth + 1) ?? 'null'}`;
    return `[${members}]`;
  }
  const keys = Object.keys(value);
  if (keys.length > 1) keys.sort();
  for (const key of keys) {
    const member = canonicalJson((value as Record<string, unknown>)[key], depth + 1);
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${member}`;
  }
  return `{${members}}`;
}

/** SHA-256 in hex, whatever the order of the keys. To store or show one beside redacted values, use a `Digester`. */
export function digestArgs(args: unknown): string {
  return hash('sha256', canonicalJson(args) ?? 'null');
}
