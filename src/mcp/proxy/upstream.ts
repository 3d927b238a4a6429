import type { ToolDefinition } from '../../call.ts';
import type { Incoming, Message } from './message.ts';
import type { Flow } from './streams.ts';

/** The client's side of a connection to a server. */
export interface UpstreamPeer {
  /** `during` is the id of the request that the message came in answer to, where the transport knows. */
  receive(incoming: Incoming | Incoming[], during?: string): Flow;
  definitionOf(tool: unknown): ToolDefinition | undefined;
}

/** A connection to an MCP server, over either transport. */
export interface Upstream {
  send(message: Message): Flow;
  /** Asks the server to finish, and ends it by force after `graceMs`. */
  close(graceMs: number): void;
  /** Resolves once nothing more can come, with the cause in words. */
  ended: Promise<string>;
}

export type Connect = (peer: UpstreamPeer) => Upstream;
