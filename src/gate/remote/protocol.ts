// What a remote gate and its clients agree on. docs/server.md describes it for clients in other languages.
import { hash } from 'node:crypto';
import type { Verdict } from '../../verdict.ts';
import type { GateTraits } from '../types.ts';

/** A client that accepts this hears that its call waits, and gets the signature as the last line. */
export const LINES_TYPE = 'application/x-ndjson';
export const WAITING_LINE = '{"waiting":true}';
export const WAITING_EVERY_MS = 3000;
export const MAX_BODY_BYTES = 96 * 2 ** 20;

export const ROLES = ['agent', 'operator', 'metrics'] as const;

export type Role = (typeof ROLES)[number];

/** The claims of a credential, which is a JWT. */
export interface Credential {
  jti: string;
  role: Role;
  /** The agent id, or the person's name. */
  sub: string;
  exp: number;
  /** The gate's public key, as a JWK's `x`. It reaches the client with the credential, never over the connection. */
  gateKey: string;
}

export interface RemoteTraits extends GateTraits {
  isObserving: boolean;
  /** The parts of the application's context that the policy reads, as dotted paths. An empty one is all of it. */
  contextPaths: string[];
}

export interface RemoteVerdict extends Verdict {
  /** On an MCP call's permit. Sent back, it lets that call go on with the input that its server asked for. */
  continuation?: string;
}

export interface Exchange {
  path: string;
  credentialId: string;
  request: string | Uint8Array;
  answer: string;
}

/** What the gate signs. It ties an answer to the very bytes that asked for it, and to who sent them. */
export function signedExchange({ path, credentialId, request, answer }: Exchange): Buffer {
  return Buffer.from(`governor-gate/v1 ${path} ${credentialId} ${hash('sha256', request)} ${hash('sha256', answer)}`);
}
