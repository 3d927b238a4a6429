import { randomUUID } from 'node:crypto';
import { openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../call.ts';
import type { Config } from '../config.ts';
import type { Decision, Verdict } from '../verdict.ts';

type Count = Decision | 'observed' | 'approved';

export interface Totals extends Record<Count, number> {
  attached: string[];
  tools: string[];
}

// A program that makes up tool names as it goes must not make the tally grow for ever.
const MAX_TOOL_NAMES = 10_000;
const SAVE_INTERVAL_MS = 100;
// A short-lived worker may be terminated before any timer fires.
const SAVED_AT_ONCE = 10;

/** What one process or worker has governed, kept in the run's folder for the closing summary. */
export class Tally {
  readonly #file: string;
  readonly #counts = { permit: 0, defer: 0, deny: 0, observed: 0, approved: 0 };
  readonly #attached = new Set<string>();
  readonly #tools = new Set<string>();
  #descriptor: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(config: Config) {
    this.#file = join(config.home, 'runs', String(config.runId), `${randomUUID()}.json`);
    // Ahead of the summary, which the same process may be about to print.
    process.prependListener('exit', () => this.#timer && this.#save());
  }

  noteAttached(description: string): void {
    if (this.#attached.has(description)) return;
    this.#attached.add(description);
    this.#save();
  }

  noteTool(name: string): void {
    if (this.#tools.has(name) || this.#tools.size >= MAX_TOOL_NAMES) return;
    this.#tools.add(name);
    this.#saveSoon();
  }

  noteDecision(call: Call, verdict: Verdict): void {
    this.#counts[verdict.decision]++;
    if (verdict.observed && verdict.observed.decision !== 'permit') this.#counts.observed++;
    if (verdict.reasonCode === 'permit.approved') this.#counts.approved++;
    this.noteTool(call.tool);
    const { permit, defer, deny } = this.#counts;
    if (permit + defer + deny <= SAVED_AT_ONCE) this.#save();
    else this.#saveSoon();
  }

  #saveSoon(): void {
    this.#timer ??= setTimeout(() => this.#save(), SAVE_INTERVAL_MS).unref();
  }

  #save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const totals: Totals = { ...this.#counts, attached: [...this.#attached], tools: [...this.#tools] };
    try {
      // The totals only grow, so one write replaces the last whole. Replacing the file would take a hundred times as long.
      writeSync((this.#descriptor ??= openSync(this.#file, 'w')), JSON.stringify(totals), 0);
    } catch {
      // The launch has ended or the disk is full. Only the summary is the poorer: the audit is the record.
    }
  }
}

export function readTotals(runFolder: string): Totals {
  const parts: Totals[] = readdirSync(runFolder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readFileSync(join(runFolder, name), 'utf8'))
    .flatMap((text) => (text.endsWith('}') ? [JSON.parse(text)] : []));
  const sum = (key: Count) => parts.reduce((total, part) => total + part[key], 0);
  const union = (key: 'attached' | 'tools') => [...new Set(parts.flatMap((part) => part[key]))].sort();
  return {
    permit: sum('permit'),
    defer: sum('defer'),
    deny: sum('deny'),
    observed: sum('observed'),
    approved: sum('approved'),
    attached: union('attached'),
    tools: union('tools'),
  };
}
