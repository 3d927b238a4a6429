import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../errors.ts';

export const NEWLINE = 0x0a;
const BLOCK_BYTES = 65_536;
/** Several times the largest record that the writer makes. */
const MAX_LINE_BYTES = 32 * 2 ** 20;
const RECORD_START = /^\{"v":\d+,"type":"\w+","seq":(\d{1,15}),"receiptId":"[^"]+","time":"([^"]+)"/;
const RECORD_START_BYTES = 160;

/** Places the line that starts here without parsing it. The time is NaN for a signature or a damaged line. */
export function recordAt(block: Buffer, start: number): { seq: number; timeMs: number } {
  const [, seq, time = ''] = RECORD_START.exec(block.toString('latin1', start, start + RECORD_START_BYTES)) ?? [];
  return { seq: Number(seq), timeMs: Date.parse(time) };
}

/** No descriptor is held between reads, so any number of files can be merged. A pruned file reads as empty. */
function readAt(path: string, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  let descriptor;
  try {
    descriptor = openSync(path, 'r');
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return Buffer.alloc(0);
    throw new UserError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Blocks of whole lines, from `start` to the file's present end. A block without a newline is the last. */
export function* blocksForward(path: string, start = 0, blockBytes = BLOCK_BYTES): Generator<Buffer> {
  const size = sizeOf(path);
  for (let position = start, length = blockBytes; position < size; ) {
    const block = readAt(path, position, Math.min(length, size - position));
    const end = block.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield block.subarray(0, end);
      position += end;
      length = blockBytes;
    } else if (block.length === length && length < MAX_LINE_BYTES) {
      length *= 2;
    } else {
      if (block.length > 0) yield block;
      return;
    }
  }
}

/** Blocks that begin at the start of a line, last first. */
export function* blocksBackward(path: string): Generator<Buffer> {
  for (let end = sizeOf(path), length = BLOCK_BYTES; end > 0; ) {
    const position = Math.max(0, end - length);
    const block = readAt(path, position, end - position);
    const start = position === 0 ? 0 : block.subarray(0, -1).indexOf(NEWLINE) + 1;
    if (start > 0 || position === 0 || length >= MAX_LINE_BYTES) {
      yield block.subarray(start);
      end = position + start;
      length = BLOCK_BYTES;
    } else {
      length *= 2;
    }
  }
}
