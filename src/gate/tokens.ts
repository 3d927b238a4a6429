import { createPublicKey, type KeyObject, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { compactVerify } from 'jose/jws/compact/verify';
import { decodeJwt } from 'jose/jwt/decode';
import { SignJWT } from 'jose/jwt/sign';
import { keyId } from '../audit/keys.ts';
import { UserError } from '../errors.ts';
import type { Operator } from './operator.ts';
import { freshnessMs } from './standing.ts';

/** Keeps a JWT that the same key signed for another purpose from passing as a capability. */
const TYPE = 'governor-capability+jwt';
const VERSION = 1;
const MAX_TOKEN_LENGTH = 65_536;
const DAY_MS = 86_400_000;
const LONGEST_LIFE_DAYS = 3650;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What a capability token grants. A list that is absent narrows nothing, but one of the two is always there. */
export interface Capability {
  id: string;
  agentId: string;
  tools?: readonly string[];
  servers?: readonly string[];
  expiresAt: number;
}

/** As a JWT's `exp`, in seconds. */
export function expiryAfter(lifetimeMs: number, noun: 'token' | 'credential'): number {
  if (!(lifetimeMs >= 1000 && lifetimeMs <= LONGEST_LIFE_DAYS * DAY_MS)) {
    throw new UserError(`A ${noun} lasts from 1s to ${LONGEST_LIFE_DAYS}d.`);
  }
  return Math.ceil((Date.now() + lifetimeMs) / 1000);
}

export async function issueToken(
  { audit, by }: Operator,
  key: KeyObject,
  { agentId, tools, servers, lifetimeMs }: Pick<Capability, 'agentId' | 'tools' | 'servers'> & { lifetimeMs: number },
): Promise<Capability & { token: string }> {
  if (!tools && !servers)
    throw new UserError("A token must grant something. Add --tool or --server; --tool '*' grants every tool.");
  const expiry = expiryAfter(lifetimeMs, 'token');
  const capability = { id: randomUUID(), agentId, tools, servers, expiresAt: expiry * 1000 };
  const token = await new SignJWT({ v: VERSION, tools, servers })
    .setProtectedHeader({ alg: 'EdDSA', typ: TYPE, kid: keyId(key) })
    .setSubject(agentId)
    .setJti(capability.id)
    .setIssuedAt()
    .setExpirationTime(expiry)
    .sign(key);
  if (token.length > MAX_TOKEN_LENGTH)
    throw new UserError('The token would be over 64 KB. Use patterns such as read_*.');
  const expiresAt = new Date(capability.expiresAt).toISOString();
  audit.recordEvent({
    event: 'token.issued',
    by,
    agentId,
    details: { id: capability.id, tools, servers, expiresAt, kid: keyId(key) },
  });
  return { ...capability, token };
}

/** What a token claims, whoever signed it. Undefined if it is no capability token. */
export function readToken(token: string): Capability | undefined {
  const isNames = (list: unknown): list is string[] | undefined =>
    list === undefined || (Array.isArray(list) && list.every((name) => typeof name === 'string'));
  try {
    if (token.length > MAX_TOKEN_LENGTH) return undefined;
    const { v, jti, sub, exp, tools, servers } = decodeJwt(token);
    if (v !== VERSION || typeof jti !== 'string' || typeof sub !== 'string' || typeof exp !== 'number')
      return undefined;
    if (!isNames(tools) || !isNames(servers) || !(tools ?? servers)) return undefined;
    const expiresAt = new Date(exp * 1000).getTime();
    return Number.isNaN(expiresAt) ? undefined : { id: jti, agentId: sub, tools, servers, expiresAt };
  } catch {
    return undefined;
  }
}

export async function isSignedBy(token: string, keys: readonly (string | KeyObject)[]): Promise<boolean> {
  for (const key of keys) {
    const publicKey = typeof key === 'string' ? createPublicKey(key) : key;
    const verified = await compactVerify(token, publicKey, { algorithms: ['EdDSA'] }).catch(() => undefined);
    if (verified?.protectedHeader.typ === TYPE) return true;
  }
  return false;
}

/** Revokes by the token itself, or by its id. Gives the id, once every gate must have seen it. */
export async function revokeToken({ store, audit, by }: Operator, tokenOrId: string): Promise<string> {
  const capability = readToken(tokenOrId);
  if (!capability && !UUID.test(tokenOrId)) {
    throw new UserError(
      "That is neither a capability token nor a token's id. The audit's token.issued events hold the ids.",
    );
  }
  const id = capability?.id ?? tokenOrId.toLowerCase();
  // Kept a day past expiry, for machines whose clocks run late.
  await store.stops.revoke(id, by, capability && capability.expiresAt + DAY_MS);
  audit.recordEvent({ event: 'token.revoked', by, agentId: capability?.agentId, details: { id } });
  await sleep(freshnessMs(store));
  return id;
}
