import { hash } from 'node:crypto';
import { unescape } from 'node:querystring';

/** How many of a secret's last characters make its anchor, and so the shortest secret that can be tracked. */
const ANCHOR_LENGTH = 8;
const ANCHOR_BITS = 24;
// Not {12,}, for which V8 keeps a stack that a long run overflows.
const ENCODED_RUN = /[\w+/-]{12}[\w+/-]*/g;
const HEX_RUN = /[\da-f]{16}[\da-f]*/gi;

/** Enough to recognise a secret in any text, without keeping it. */
export interface Fingerprint {
  anchor: number;
  length: number;
  digest: string;
  /** The host that handed it out, to which it may go back. */
  origin?: string;
}

/** Each character shifts three bits along, so only the last eight count. */
function roll(anchor: number, code: number): number {
  return ((anchor << (ANCHOR_BITS / ANCHOR_LENGTH)) ^ (Math.imul(code, 0x9e3779b1) >>> 8)) & (2 ** ANCHOR_BITS - 1);
}

function digestOf(secret: string): string {
  return hash('sha256', `governor secret\n${secret}`, 'base64url').slice(0, 22);
}

export function fingerprintOf(secret: string, origin: string | undefined): Fingerprint {
  let anchor = 0;
  for (let index = secret.length - ANCHOR_LENGTH; index < secret.length; index++)
    anchor = roll(anchor, secret.charCodeAt(index));
  return { anchor, length: secret.length, digest: digestOf(secret), origin };
}

/** The fingerprints whose secrets are in the texts: as they are, or in percent, base64 or hex encoding. */
export function findFingerprints(texts: Iterable<string>, fingerprints: readonly Fingerprint[]): Set<Fingerprint> {
  // By length, so that secrets which end alike cost one digest between them.
  const lengthsByAnchor = new Map<number, Set<number>>();
  for (const { anchor, length } of fingerprints) {
    lengthsByAnchor.set(anchor, (lengthsByAnchor.get(anchor) ?? new Set<number>()).add(length));
  }
  const wanted = new Set(fingerprints.map(({ digest }) => digest));
  for (const text of texts) {
    for (const reading of readingsOf(text)) {
      for (const candidate of candidatesIn(reading, lengthsByAnchor)) wanted.delete(digestOf(candidate));
    }
  }
  return new Set(fingerprints.filter(({ digest }) => !wanted.has(digest)));
}

/** The stretches of a text that end as a secret does, and are as long. */
function* candidatesIn(text: string, lengthsByAnchor: ReadonlyMap<number, Set<number>>): Generator<string> {
  let anchor = 0;
  for (let end = 1; end <= text.length; end++) {
    anchor = roll(anchor, text.charCodeAt(end - 1));
    const lengths = lengthsByAnchor.get(anchor);
    if (!lengths) continue;
    for (const length of lengths) if (length <= end) yield text.slice(end - length, end);
  }
}

function* readingsOf(text: string): Generator<string> {
  yield text;
  const plain = text.includes('%') ? unescape(text) : text;
  if (plain !== text) yield plain;
  // Other letters, such as a URL's path, may run into the encoded part, so it is read from each offset.
  for (const [run] of plain.matchAll(ENCODED_RUN)) {
    for (let offset = 0; offset < 4; offset++) yield Buffer.from(run.slice(offset), 'base64').toString();
    for (const [hex] of run.matchAll(HEX_RUN)) {
      for (let offset = 0; offset < 2; offset++) yield Buffer.from(hex.slice(offset), 'hex').toString();
    }
  }
}
