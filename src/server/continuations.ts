import { createHmac, type KeyObject, timingSafeEqual } from 'node:crypto';
import { canonicalJson } from '../audit/digest.ts';
import type { Call } from '../call.ts';
import { secretFor } from './credentials.ts';

/** A task may ask for input long after it began. */
const LIFETIME_MS = 24 * 3_600_000;

/**
 * Tickets that show that a call was permitted, so that it can go on with the input that its MCP server asked for.
 * A client's word is not enough, since such a call is neither reviewed nor counted. Any instance can check one.
 */
export class Continuations {
  readonly #secret: Uint8Array;

  constructor(gateKey: KeyObject) {
    this.#secret = secretFor(gateKey, 'continuations');
  }

  ticketFor(agentId: string, call: Call, expiresAt = Date.now() + LIFETIME_MS): string {
    const subject = canonicalJson([expiresAt, agentId, call.server, call.serverAddress, call.tool, call.args]) ?? '';
    return `${expiresAt}.${createHmac('sha256', this.#secret).update(subject).digest('base64url')}`;
  }

  isTicketFor(agentId: string, call: Call, ticket: string): boolean {
    const expiresAt = Number.parseInt(ticket);
    const [given, genuine] = [Buffer.from(ticket), Buffer.from(this.ticketFor(agentId, call, expiresAt))];
    return Date.now() < expiresAt && given.length === genuine.length && timingSafeEqual(given, genuine);
  }
}
