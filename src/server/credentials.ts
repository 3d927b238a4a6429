import { createPublicKey, hkdfSync, type KeyObject, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errors, jwtVerify, SignJWT } from 'jose';
import { createKeyPair, readPrivateKey } from '../audit/keys.ts';
import { BoundedMap } from '../bounded-map.ts';
import { UserError } from '../errors.ts';
import type { Operator } from '../gate/operator.ts';
import type { Credential, Role } from '../gate/remote/protocol.ts';
import { expiryAfter } from '../gate/tokens.ts';
import { homeFolder } from '../home.ts';
import { HttpError } from './route.ts';

const TYPE = 'governor-credential+jwt';

/**
 * The key that signs answers and stands behind every credential. It is not the audit's, which a fleet's agents may
 * hold too.
 */
export function loadGateKey(home: string, configured = process.env.GOVERNOR_SERVE_KEY): KeyObject {
  if (configured) return readPrivateKey(configured);
  const folder = homeFolder(home, 'keys');
  const file = join(folder, 'gate.key');
  return (existsSync(file) ? undefined : createKeyPair(file, join(folder, 'gate.pub'))) ?? readPrivateKey(file);
}

/** A secret for one purpose, which every instance that has the gate's key derives alike. */
export function secretFor(gateKey: KeyObject, purpose: 'credentials' | 'continuations'): Uint8Array {
  const material = gateKey.export({ type: 'pkcs8', format: 'der' });
  return new Uint8Array(hkdfSync('sha256', material, '', `governor ${purpose} v1`, 32));
}

/** Credentials are stored nowhere, so every instance that has the gate's key accepts the same ones. */
export class Credentials {
  readonly #secret: Uint8Array;
  readonly #gateKey: string;
  readonly #verified = new BoundedMap<string, Credential>();

  constructor(key: KeyObject) {
    this.#secret = secretFor(key, 'credentials');
    this.#gateKey = String(createPublicKey(key).export({ format: 'jwk' }).x);
  }

  async issue({ audit, by }: Operator, role: Role, name: string, lifetimeMs: number) {
    if (name.trim() === '' || name.length > 200) throw new UserError('A name has from 1 to 200 characters.');
    const exp = expiryAfter(lifetimeMs, 'credential');
    const claims = { jti: randomUUID(), role, sub: name, exp, gateKey: this.#gateKey } satisfies Credential;
    const token = await new SignJWT(claims).setProtectedHeader({ alg: 'HS256', typ: TYPE }).sign(this.#secret);
    const details = { id: claims.jti, role, name, expiresAt: new Date(exp * 1000).toISOString() };
    audit.recordEvent({ event: 'credential.issued', by, agentId: role === 'agent' ? name : undefined, details });
    return { ...details, token };
  }

  async verify(token: string): Promise<Credential> {
    const known = this.#verified.get(token);
    if (known && Date.now() < known.exp * 1000) return known;
    try {
      const { payload } = await jwtVerify<Credential>(token, this.#secret, { algorithms: ['HS256'], typ: TYPE });
      this.#verified.set(token, payload);
      return payload;
    } catch (error) {
      const why = error instanceof errors.JWTExpired ? 'has expired' : "was not issued with this gate's key";
      throw new HttpError(401, `The credential ${why}. \`governor serve credential\` issues one.`);
    }
  }
}
