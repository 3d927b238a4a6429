import { spawnSync } from 'node:child_process';
import type { Call } from '../call.ts';
import { distFile } from '../dist.ts';
import { messageOf } from '../errors.ts';
import { notice } from '../terminal/text.ts';
import type { Verdict } from '../verdict.ts';
import { decisionSpan, type SdkSpan, type SpanData, sdkSpan } from './spans.ts';

const EXPORT_DELAY_MS = 1000;
const EXIT_TIMEOUT_MS = 5000;
const MAX_QUEUED_SPANS = 20_000;

/** Batches spans for export. Nothing that goes wrong here reaches the agent or a verdict. */
export class Telemetry {
  /** Oldest first. A span stays until its export has ended. */
  readonly #queue: SpanData[] = [];
  #isExportDue = false;
  #hasWarned = false;

  constructor() {
    process.on('exit', () => this.#exportAtExit());
  }

  noteDecision(agentId: string, call: Call, verdict: Verdict, start: number): void {
    this.#add(() => decisionSpan(agentId, call, verdict, start));
  }

  noteSdkSpan(span: SdkSpan): void {
    this.#add(() => sdkSpan(span));
  }

  #add(describe: () => SpanData): void {
    try {
      if (this.#queue.length >= MAX_QUEUED_SPANS) throw new Error(`${MAX_QUEUED_SPANS} are waiting already`);
      this.#queue.push(describe());
      this.#exportSoon();
    } catch (error) {
      this.#warn(error);
    }
  }

  #exportSoon(): void {
    if (!this.#isExportDue) setTimeout(() => void this.#export(), EXPORT_DELAY_MS).unref();
    this.#isExportDue = true;
  }

  async #export(): Promise<void> {
    const batch = [...this.#queue];
    try {
      await (await import('./export.ts')).exportSpans(batch);
    } catch (error) {
      this.#warn(error);
    }
    this.#queue.splice(0, batch.length);
    this.#isExportDue = false;
    if (this.#queue.length > 0) this.#exportSoon();
  }

  /** Only synchronous work runs during `process.exit`, so a child does the sending. */
  #exportAtExit(): void {
    if (this.#queue.length === 0) return;
    const { status, stderr, error } = spawnSync(process.execPath, [distFile('telemetry-flush.cjs')], {
      input: JSON.stringify(this.#queue),
      env: { ...process.env, NODE_OPTIONS: '' },
      timeout: EXIT_TIMEOUT_MS,
    });
    if (status !== 0) this.#warn(error ?? stderr.toString());
  }

  #warn(cause: unknown): void {
    if (!this.#hasWarned) notice(`some spans were not exported: ${messageOf(cause)}`);
    this.#hasWarned = true;
  }
}
