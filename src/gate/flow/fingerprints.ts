import { hash } from 'node:crypto';

/** How many of a secret's last characters make its anchor, and so the shortest secret that can be tracked. */
const ANCHOR_LENGTH = 8;
const ANCHOR_BITS = 24;
// Not {12,}, for which V8 keeps a stack that a long run overflows.
const ENCODED_RUN = /[\w+/-]{12}[\w+/-]*/g;
const HEX = /^[\da-f]+$/i;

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
  const byAnchor = new Map<number, Fingerprint[]>();
  for (const print of fingerprints) byAnchor.set(print.anchor, [...(byAnchor.get(print.anchor) ?? []), print]);
  const found = new Set<Fingerprint>();
  for (const text of texts) {
    for (const reading of readingsOf(text)) {
      let anchor = 0;
      for (let end = 1; end <= reading.length; end++) {
        anchor = roll(anchor, reading.charCodeAt(end - 1));
        const candidates = byAnchor.get(anchor);
        if (!candidates) continue;
        for (const print of candidates) {
          if (found.has(print) || end < print.length) continue;
          if (digestOf(reading.slice(end - print.length, end)) === print.digest) found.add(print);
        }
      }
    }
  }
  return found;
}

function* readingsOf(text: string): Generator<string> {
  yield text;
  const plain = text.replace(/%[\da-f]{2}/gi, (escape) => String.fromCharCode(Number.parseInt(escape.slice(1), 16)));
  if (plain !== text) yield plain;
  for (const [run] of plain.matchAll(ENCODED_RUN)) {
    // A URL's path runs into the encoded part, which may therefore start at any of four offsets.
    for (let offset = 0; offset < 4; offset++) yield Buffer.from(run.slice(offset), 'base64').toString('latin1');
    for (const part of run.split('/')) if (HEX.test(part)) yield Buffer.from(part, 'hex').toString('latin1');
  }
}
