import { createHmac, hkdfSync, type KeyObject } from 'node:crypto';
import { canonicalJson, digestArgs } from '../digest.ts';
import { Redactor } from './redact.ts';

const KEY_PURPOSE = 'governor-args/v1';
const KEY_BYTES = 32;

/**
 * Makes the digests that are stored or shown beside redacted values. A plain hash there would let any reader test
 * guesses at what was taken out, so it is keyed with a secret that only holders of the signing key can derive.
 */
export class Digester {
  readonly #signingKey: () => KeyObject;
  #key: Buffer | undefined;

  constructor(signingKey: () => KeyObject) {
    this.#signingKey = signingKey;
  }

  /** Plain if a record shows the arguments whole. `redactor` has been through them, and through nothing else. */
  ofArgs(args: unknown, redactor = redactorOf(args)): string {
    // What was cut has not been searched, so it may hold a secret too.
    return redactor.removed.length > 0 || redactor.wasCut ? this.keyed(args) : digestArgs(args);
  }

  keyed(value: unknown): string {
    this.#key ??= deriveKey(this.#signingKey());
    return createHmac('sha256', this.#key)
      .update(canonicalJson(value) ?? 'null')
      .digest('hex');
  }

  /** Whether a digest of either sort is that of this value. */
  matches(digest: string, value: unknown): boolean {
    return digest === digestArgs(value) || digest === this.keyed(value);
  }
}

function redactorOf(args: unknown): Redactor {
  const redactor = new Redactor();
  redactor.value(args);
  return redactor;
}

function deriveKey(signingKey: KeyObject): Buffer {
  const secret = signingKey.export({ type: 'pkcs8', format: 'der' });
  return Buffer.from(hkdfSync('sha256', secret, '', KEY_PURPOSE, KEY_BYTES));
}
