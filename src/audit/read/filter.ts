import { isRecord } from '../../json.ts';
import { Names, toolKey } from '../../policy/patterns/names.ts';
import type { AuditRecord } from '../format.ts';
import type { AuditFilter } from './query.ts';

const EXACT_FIELDS = [
  'type',
  'agentId',
  'decision',
  'reasonCode',
  'tier',
  'kind',
  'server',
  'principal',
  'runId',
  'traceId',
] as const;

export type Position = Pick<AuditRecord, 'time' | 'receiptId'>;

/** By time, then chain, then seq. */
export function compareRecords(a: Position, b: Position): number {
  if (a.time !== b.time) return a.time < b.time ? -1 : 1;
  const [chainA = '', seqA] = a.receiptId.split('-');
  const [chainB = '', seqB] = b.receiptId.split('-');
  if (chainA !== chainB) return chainA < chainB ? -1 : 1;
  return Number(seqA) - Number(seqB);
}

/** Undefined for a signature, or a line that is torn or damaged. */
export function parseRecord(line: string): AuditRecord | undefined {
  try {
    const value: unknown = JSON.parse(line);
    const isWhole = isRecord(value) && typeof value.receiptId === 'string' && typeof value.time === 'string';
    return isWhole ? (value as unknown as AuditRecord) : undefined;
  } catch {
    return undefined;
  }
}

/** A filter, with cheap tests on raw text that spare most lines from being parsed. */
export class Matcher {
  /** Text that every matching line holds. */
  readonly needles: readonly string[];
  /** A case-blind pattern, for JavaScript and PostgreSQL alike, that every matching line matches. */
  readonly toolHint: RegExp | undefined;
  /** In lower case, as JSON spells it. */
  readonly search: string | undefined;
  readonly #filter: AuditFilter;
  readonly #fields: readonly (typeof EXACT_FIELDS)[number][];
  readonly #tool: Names | undefined;

  constructor(filter: AuditFilter) {
    this.#filter = filter;
    this.#fields = EXACT_FIELDS.filter((field) => filter[field] !== undefined);
    const members = this.#fields.map((field) => `"${field}":${JSON.stringify(filter[field])}`);
    this.needles = filter.observed ? [...members, '"observed":{'] : members;
    this.search = filter.search ? JSON.stringify(filter.search).slice(1, -1).toLowerCase() : undefined;
    if (filter.tool === undefined) return;
    this.#tool = new Names([filter.tool], toolKey);
    const parts = filter.tool.split(/\*+/).map(toolKey);
    this.toolHint = new RegExp(`"tool":"${parts.join('[^"]*').replaceAll('_', '[^a-z0-9]')}"`, 'i');
  }

  /** The matching records among whole lines, in their order. */
  recordsIn(lines: string): AuditRecord[] {
    if (!this.#mayMatch(lines)) return [];
    const records = [];
    for (const line of lines.split('\n')) {
      const record = line !== '' && this.#mayMatch(line) && parseRecord(line);
      if (record && this.#matches(record)) records.push(record);
    }
    return records;
  }

  #mayMatch(text: string): boolean {
    return (
      this.needles.every((needle) => text.includes(needle)) &&
      (this.toolHint?.test(text) ?? true) &&
      (this.search === undefined || text.toLowerCase().includes(this.search))
    );
  }

  #matches(record: AuditRecord): boolean {
    const { since, until, observed } = this.#filter;
    const fields = record as unknown as Record<string, unknown>;
    return (
      this.#fields.every((field) => fields[field] === this.#filter[field]) &&
      (!observed || fields.observed !== undefined) &&
      (!this.#tool || (typeof fields.tool === 'string' && this.#tool.has(toolKey(fields.tool)))) &&
      (since === undefined || Date.parse(record.time) >= since) &&
      (until === undefined || Date.parse(record.time) < until)
    );
  }
}
