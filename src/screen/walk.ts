import { hasToJson, withoutToJson } from '../json.ts';
import type { Finding } from '../verdict.ts';
import { cut } from './cut.ts';
import { findingOf, type Hit, type Subject } from './findings.ts';
import { checkDepth, checkLength, ENVELOPE_LENGTH, MAX_FINDINGS } from './limits.ts';
import { scan } from './scan.ts';

export type IsExcepted = (findingId: string) => boolean;

type Fields = Record<string, unknown>;

const MEDIA_KEYS = new Set(['data', 'blob', 'image', 'audio', 'file', 'fileData', 'file_data', 'base64']);
const TEXT_TYPE = /^(?:text\/|application\/(?:json|xml|yaml)\b)/i;
const DATA_URL = /^data:(?!text\/)[\w.+/-]{1,100};base64,/;
const NOT_BASE64 = /[^A-Za-z0-9+/=\r\n]/;

/** One pass over a value, which copies only the containers of what it changes. */
export class Walk {
  readonly findings: Finding[] = [];
  private readonly path: (string | number)[] = [];
  private readonly ancestors: object[] = [];
  private readonly subject: Subject;
  private readonly isExcepted: IsExcepted | undefined;
  private length = -ENVELOPE_LENGTH;

  constructor(subject: Subject, isExcepted?: IsExcepted) {
    this.subject = subject;
    this.isExcepted = isExcepted;
  }

  visit(value: unknown): unknown {
    if (typeof value === 'string') return isMediaUrl(value) ? value : this.text(value);
    checkLength(++this.length);
    if (typeof value !== 'object' || value === null || this.ancestors.includes(value)) return value;
    checkDepth(this.ancestors.push(value));
    const screened = Array.isArray(value) ? this.list(value) : this.object(value);
    this.ancestors.pop();
    return screened;
  }

  private text(text: string): string {
    checkLength((this.length += text.length));
    const hits = this.hitsIn(text);
    if (hits.length === 0) return text;
    const screened = cut(text, hits, (inner) => this.hitsIn(inner));
    if (screened === text || this.findings.length === MAX_FINDINGS) return screened;
    const pointer = this.path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    for (const hit of hits.slice(0, MAX_FINDINGS - this.findings.length)) this.findings.push(findingOf(hit, pointer));
    return screened;
  }

  private hitsIn(text: string): readonly Hit[] {
    const hits = scan(text, this.subject);
    return hits.length > 0 && this.isExcepted ? hits.filter(({ id }) => !this.isExcepted?.(id)) : hits;
  }

  private list(items: unknown[]): unknown[] {
    let copy: unknown[] | undefined;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      this.path.push(index);
      const screened = this.visit(item);
      this.path.pop();
      if (!Object.is(screened, item)) (copy ??= items.slice())[index] = screened;
    }
    return copy ?? items;
  }

  private object(value: object): unknown {
    if (ArrayBuffer.isView(value)) return value;
    if (value instanceof Error) return this.error(value);
    if (value instanceof Map) return this.through(value, [...value], (pairs) => new Map(pairs));
    if (value instanceof Set) return this.through(value, [...value], (items) => new Set(items));
    // The model is shown what `toJSON` gives, which may come from private fields.
    if (!hasToJson(value)) return this.record(value as Fields);
    return this.through(value, withoutToJson(value.toJSON()), (screened) => screened);
  }

  /** Screens `value` by way of a plain view of it. */
  private through<View>(value: object, view: View, rebuild: (screened: View) => unknown): unknown {
    const screened = this.visit(view) as View;
    return Object.is(screened, view) ? value : rebuild(screened);
  }

  private error(error: Error): unknown {
    const cause = 'cause' in error ? { cause: error.cause } : {};
    const view = { ...(error as object), name: error.name, message: error.message, ...cause };
    return this.through(error, view, (fields) => {
      const copy = new Error(fields.message);
      for (const [key, value] of Object.entries(fields)) {
        const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
        Object.defineProperty(copy, key, { value, enumerable, writable: true, configurable: true });
      }
      return Object.setPrototypeOf(copy, Object.getPrototypeOf(error));
    });
  }

  private record(record: Fields): Fields {
    const keys = Object.keys(record);
    let entries: [string, unknown][] | undefined;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      const value = record[key];
      this.path.push(key);
      let screenedKey = this.text(key);
      const screened = isMedia(record, key, value) ? this.media(record, value) : this.visit(value);
      this.path.pop();
      // Numbered, so that two keys that were cut do not become one.
      if (screenedKey !== key) screenedKey += ` (${index + 1})`;
      else if (!entries && Object.is(screened, value)) continue;
      entries ??= keys.slice(0, index).map((earlier) => [earlier, record[earlier]]);
      entries.push([screenedKey, screened]);
    }
    return entries ? Object.fromEntries(entries) : record;
  }

  /** A text file sent as base64 is screened as text, and stays base64. */
  private media(record: Fields, base64: string): string {
    if (!TEXT_TYPE.test(String(mediaTypeOf(record)))) return base64;
    const text = Buffer.from(base64, 'base64').toString();
    const screened = this.text(text);
    return screened === text ? base64 : Buffer.from(screened).toString('base64');
  }
}

function mediaTypeOf(record: Fields): unknown {
  return record.mimeType ?? record.mediaType ?? record.media_type;
}

/** A label alone exempts nothing: the value must really be base64. */
function isMedia(record: Fields, key: string, value: unknown): value is string {
  if (typeof value !== 'string' || !MEDIA_KEYS.has(key)) return false;
  const isLabelled = key === 'blob' || record.type === 'image' || record.type === 'audio' || mediaTypeOf(record);
  return Boolean(isLabelled) && !NOT_BASE64.test(value);
}

function isMediaUrl(text: string): boolean {
  return text.startsWith('data:') && DATA_URL.test(text) && !NOT_BASE64.test(text.slice(text.indexOf(',') + 1));
}
