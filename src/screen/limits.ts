import { TooLarge } from '../errors.ts';

const MAX_LENGTH = 64 * 2 ** 20;
const MAX_DEPTH = 1000;

/** Past this many, passages are still cut but no longer listed. */
export const MAX_FINDINGS = 100;

/** Room for the keys and labels around a text of the greatest length. */
export const ENVELOPE_LENGTH = 4096;

export function checkLength(length: number): void {
  if (length > MAX_LENGTH) throw new TooLarge('It holds more than 64 MB of text, which is more than governor screens.');
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new TooLarge('It nests more than 1,000 levels, which is more than governor screens.');
}
