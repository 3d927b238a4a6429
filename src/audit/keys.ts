import { createPublicKey, generateKeyPairSync, hash, type KeyObject, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '../errors.ts';
import { homeFolder } from '../home.ts';
import { isPem, nameOf, readKeysIn } from '../pem.ts';

/** Public keys by `keyId`. */
export type TrustedKeys = ReadonlyMap<string, KeyObject>;

export function auditKeyFile(home: string): string {
  return join(home, 'keys', 'audit.key');
}

/** The first 16 hex digits of the SHA-256 of the public key in SPKI DER. */
export function keyId(key: KeyObject): string {
  return hash('sha256', publicHalf(key).export({ type: 'spki', format: 'der' })).slice(0, 16);
}

export function publicPem(key: KeyObject): string {
  return publicHalf(key).export({ type: 'spki', format: 'pem' }).toString();
}

function publicHalf(key: KeyObject): KeyObject {
  return key.type === 'private' ? createPublicKey(key) : key;
}

/** `source` is PEM text or the path of a PEM file. */
export function readPrivateKey(source: string): KeyObject {
  const key = readKeysIn(source).find(({ type }) => type === 'private');
  if (!key) throw new UserError(`${nameOf(source)} is a public key, but signing needs the private one.`);
  return key;
}

/** Every key in PEM text, a PEM file, or a folder's `.pub` and `.pem` files. */
export function readPublicKeys(source: string): KeyObject[] {
  if (isPem(source) || !existsSync(source) || !statSync(source).isDirectory()) {
    return readKeysIn(source).map(publicHalf);
  }
  const names = readdirSync(source).filter((name) => /\.(?:pub|pem)$/.test(name));
  return names.flatMap((name) => readPublicKeys(join(source, name)));
}

/** Writes a new private key and its public half. Gives undefined, and changes nothing, if `privateFile` exists. */
export function createKeyPair(privateFile: string, publicFile: string): KeyObject | undefined {
  const { privateKey } = generateKeyPairSync('ed25519');
  const draft = `${privateFile}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, privateKey.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600, flush: true });
    // A link appears whole or not at all and replaces nothing, so racing first launches agree on one key.
    linkSync(draft, privateFile);
    writeFileSync(publicFile, publicPem(privateKey));
    return privateKey;
  } catch (cause) {
    if (codeOf(cause) === 'EEXIST') return undefined;
    throw new UserError(`Cannot write the key ${privateFile} (${messageOf(cause)}).`, { cause });
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The key that signs the audit: the configured one, else the home's, which is made on first use. */
export function loadSigningKey(home: string, configured?: string): KeyObject {
  if (configured !== undefined) return readPrivateKey(configured);
  const file = auditKeyFile(home);
  const created = existsSync(file) ? undefined : createKeyPair(file, join(homeFolder(home, 'keys'), 'audit.pub'));
  return created ?? readPrivateKey(file);
}

/** The keys named, or else the home's own, the configured signing key and those in the home's `keys/trusted/`. */
export function trustedKeys(config: { home: string; signingKey?: string }, named: readonly string[] = []): TrustedKeys {
  const inHome = ['audit.key', 'audit.pub', 'trusted'].map((name) => join(config.home, 'keys', name));
  const defaults = [...inHome.filter((path) => existsSync(path)), ...(config.signingKey ? [config.signingKey] : [])];
  const keys = (named.length > 0 ? named : defaults).flatMap(readPublicKeys);
  return new Map(keys.map((key) => [keyId(key), key]));
}
