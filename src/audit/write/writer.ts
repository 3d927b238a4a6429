import type { KeyObject } from 'node:crypto';
import { messageOf, UserError } from '../../errors.ts';
import { homeFolder } from '../../home.ts';
import { ChainIndex } from '../chain-index.ts';
import { MAX_CHAIN_AGE_MS } from '../format.ts';
import { loadSigningKey, readPrivateKey } from '../keys.ts';
import { Digester } from '../redact/digester.ts';
import { Shipper, shipHomeSync } from '../ship/shipper.ts';
import { ChainFile } from './chain-file.ts';
import { type DecisionEntry, decisionFields, type EventEntry, eventFields, nameField } from './fields.ts';

export interface AuditOptions {
  home: string;
  /** A PEM private key or its path. The home's own key if left out. */
  signingKey?: string | undefined;
  /** Flush each record to the disk before returning. */
  sync?: boolean | undefined;
  runId?: string | undefined;
  /** The fleet's store, to which chains are shipped once they are written here. */
  storeUrl?: string | undefined;
  /** A chain is finished, and the next begun, at this size. */
  rotateBytes?: number;
}

const ROTATE_BYTES = 64 * 2 ** 20;
const IDLE_SIGN_MS = 20;
/** For a writer that is never idle. */
const BUSY_SIGN_MS = 500;

const unfinishedWriters = new Set<AuditWriter>();
let closesAtExit = false;

/** Touches nothing on disk until the first record, but refuses a bad `signingKey` at once. */
export function openAudit(options: AuditOptions): AuditWriter {
  return new AuditWriter(options);
}

export class AuditWriter {
  /** Gives the digests that this writer's records have. */
  readonly digester = new Digester(() => this.#signingKey());
  readonly #options: AuditOptions;
  readonly #runField: string;
  readonly #shipper: Shipper | undefined;
  #key: KeyObject | undefined;
  #index: ChainIndex | undefined;
  #chain: ChainFile | undefined;
  #unsignedSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastTime = 0;
  #second: number | undefined;
  #secondText = '';
  #isExiting = false;

  constructor(options: AuditOptions) {
    this.#options = options;
    this.#runField = nameField('runId', options.runId);
    if (options.signingKey !== undefined) this.#key = readPrivateKey(options.signingKey);
    if (options.storeUrl !== undefined) this.#shipper = new Shipper({ home: options.home, storeUrl: options.storeUrl });
  }

  /** The record is in the file when this returns its receipt id. Throws if it is not. */
  recordDecision(entry: DecisionEntry): string {
    return this.#record('decision', decisionFields(entry, this.digester));
  }

  recordEvent(entry: EventEntry): string {
    return this.#record('event', eventFields(entry));
  }

  /** Signs what is written now, rather than when idle. Throws if it cannot. */
  sign(): void {
    this.#chain?.appendSignature(false);
  }

  /** Signs and finishes the chain. A later record starts a new one. */
  close(): void {
    this.#finishChain();
    this.#index?.close();
    this.#index = undefined;
    if (!this.#shipper) unfinishedWriters.delete(this);
  }

  /** After `close`: waits until the fleet's store, if there is one, has everything. False if it could not be reached. */
  async flush(): Promise<boolean> {
    const isShipped = (await this.#shipper?.flush()) ?? true;
    if (!this.#chain) unfinishedWriters.delete(this);
    return isShipped;
  }

  #record(type: 'decision' | 'event', fields: string): string {
    const now = Date.now();
    let receiptId;
    try {
      receiptId = this.#chainAt(now).appendRecord(type, this.#timeFieldAt(now) + fields + this.#runField);
    } catch (cause) {
      throw new UserError(`Cannot write the audit in ${this.#options.home}: ${messageOf(cause)}`, { cause });
    }
    if (this.#isExiting) this.#exit();
    else if (this.#unsignedSince === undefined) this.#signSoon(now);
    else if (now - this.#unsignedSince >= BUSY_SIGN_MS) this.#signHead();
    return receiptId;
  }

  #timeFieldAt(now: number): string {
    this.#lastTime = now;
    // Formatting a date costs as much as hashing the record, so it is done once a second.
    const milliseconds = now % 1000;
    if (now - milliseconds !== this.#second) {
      this.#second = now - milliseconds;
      this.#secondText = new Date(now).toISOString().slice(0, -'000Z'.length);
    }
    return `,"time":"${this.#secondText}${String(milliseconds).padStart(3, '0')}Z"`;
  }

  #chainAt(now: number): ChainFile {
    const { home, sync = false, rotateBytes = ROTATE_BYTES } = this.#options;
    const open = this.#chain;
    // Readers rely on time never going back within a chain, so a clock that does starts a new one.
    const isCurrent = open && now >= this.#lastTime && now - open.startedAt < MAX_CHAIN_AGE_MS;
    if (isCurrent && open.bytes < rotateBytes && !open.isTorn) return open;

    this.#finishChain();
    const folder = homeFolder(home, 'audit');
    const key = this.#signingKey();
    const index = (this.#index ??= new ChainIndex(home));
    this.#chain = new ChainFile(folder, key, sync, now, (chain) => index.enter(chain));
    this.#closeAtExit();
    return this.#chain;
  }

  #signingKey(): KeyObject {
    return (this.#key ??= loadSigningKey(this.#options.home));
  }

  #closeAtExit(): void {
    unfinishedWriters.add(this);
    if (closesAtExit) return;
    closesAtExit = true;
    process.on('exit', () => {
      for (const writer of unfinishedWriters) writer.#exit();
    });
  }

  #exit(): void {
    this.#isExiting = true;
    this.close();
    shipHomeSync({ home: this.#options.home, storeUrl: this.#options.storeUrl });
  }

  #signSoon(now: number): void {
    this.#unsignedSince = now;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#signIfIdle(), IDLE_SIGN_MS).unref();
  }

  #signIfIdle(): void {
    const quietMs = Date.now() - this.#lastTime;
    if (quietMs >= 0 && quietMs < IDLE_SIGN_MS / 2) this.#timer?.refresh();
    else this.#signHead();
  }

  #signHead(): void {
    // Records written to a deleted file would be lost without a sign.
    if (this.#chain?.isDeleted()) this.close();
    else this.#sign(false);
  }

  #sign(final: boolean): void {
    clearTimeout(this.#timer);
    this.#unsignedSince = undefined;
    const chain = this.#chain;
    if (chain) this.#shipper?.noteGrowth(chain);
    if (!chain || chain.isTorn) return;
    try {
      chain.appendSignature(final);
      this.#index?.advance(chain, final);
    } catch {
      // The records are written. The next signature covers them, and until then `verify` reports them as unsigned.
    }
  }

  #finishChain(): void {
    this.#sign(true);
    this.#chain?.close();
    this.#chain = undefined;
  }
}
