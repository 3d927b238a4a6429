import { hash, type KeyObject, randomBytes, sign } from 'node:crypto';
import { closeSync, fdatasyncSync, fstatSync, fsyncSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import {
  type ChainHead,
  chainFileName,
  FIRST_LINK,
  FORMAT_VERSION,
  HASH_CLOSING,
  HASH_LENGTH,
  HASH_OPENING,
  signedMessage,
} from '../format.ts';
import { keyId } from '../keys.ts';

const MAX_BYTES_PER_CHARACTER = 3;
const FRAME_BYTES = 2 * HASH_LENGTH + HASH_OPENING.length + HASH_CLOSING.length + 1;

/** Holds the previous hash and then the line, so that text is encoded once for both hashing and writing. */
const scratch = Buffer.allocUnsafeSlow(65_536);

/** One chain, open for appending. Nobody else writes to its file. */
export class ChainFile implements ChainHead {
  readonly chain = randomBytes(8).toString('hex');
  readonly file: string;
  readonly path: string;
  readonly startedAt: number;
  records = 0;
  head = FIRST_LINK;
  bytes = 0;
  /** A line was left half written, so nothing may follow it. */
  isTorn = false;
  readonly #descriptor: number;
  readonly #sync: boolean;
  readonly #key: KeyObject;
  readonly #keyId: string;

  /** `announce` runs before the file is made. */
  constructor(folder: string, key: KeyObject, sync: boolean, now: number, announce: (chain: ChainFile) => void) {
    this.startedAt = now;
    this.file = chainFileName(this.chain, now);
    this.path = join(folder, this.file);
    this.#sync = sync;
    this.#key = key;
    this.#keyId = keyId(key);
    announce(this);
    this.#descriptor = openSync(this.path, 'ax', 0o600);
    if (sync) syncFolder(folder);
  }

  /** `fields` are the record's own JSON members, each with its leading comma. Gives the receipt id. */
  appendRecord(type: 'decision' | 'event', fields: string): string {
    const seq = this.records;
    const receiptId = `${this.chain}-${seq}`;
    this.#appendLine(`{"v":${FORMAT_VERSION},"type":"${type}","seq":${seq},"receiptId":"${receiptId}"${fields}`);
    this.records++;
    return receiptId;
  }

  appendSignature(final: boolean): void {
    const claim = { chain: this.chain, records: this.records, head: this.head, final };
    const signature = sign(null, signedMessage(claim), this.#key).toString('base64');
    const line = { v: FORMAT_VERSION, type: 'signature', ...claim, key: this.#keyId, signature };
    this.#appendLine(JSON.stringify(line).slice(0, -1));
  }

  isDeleted(): boolean {
    return fstatSync(this.#descriptor).nlink === 0;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #appendLine(body: string): void {
    const room = body.length * MAX_BYTES_PER_CHARACTER + FRAME_BYTES;
    const buffer = room <= scratch.length ? scratch : Buffer.allocUnsafe(room);
    const bodyEnd = buffer.write(this.head + body);
    const link = hash('sha256', new Uint8Array(buffer.buffer, buffer.byteOffset, bodyEnd));
    const end = bodyEnd + buffer.write(`${HASH_OPENING}${link}${HASH_CLOSING}\n`, bodyEnd, 'latin1');
    try {
      // On a full disk the first write is short, and only the next one throws.
      for (let at = HASH_LENGTH; at < end; ) at += writeSync(this.#descriptor, buffer, at, end - at);
      if (this.#sync) fdatasyncSync(this.#descriptor);
    } catch (error) {
      this.#takeBackLine();
      throw error;
    }
    this.bytes += end - HASH_LENGTH;
    this.head = link;
  }

  #takeBackLine(): void {
    try {
      ftruncateSync(this.#descriptor, this.bytes);
    } catch {
      this.isTorn = true;
    }
  }
}

/** A new file survives power loss only once its folder is on disk. Windows cannot open a folder. */
function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
