import { isRecord } from '../json.ts';

export type Fields = Record<string, unknown>;

/** A request as both MCP clients hold it, before it has an id. */
export interface McpRequest {
  method: string;
  params?: unknown;
}

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** A fault that the other side is told of as a JSON-RPC error. */
export class RpcError extends Error {
  override readonly name = 'RpcError';
  readonly code: number;
  readonly problem: string;

  constructor(code: number, problem: string) {
    super(`Governor: ${problem}`);
    this.problem = problem;
    this.code = code;
  }
}

const NOTHING: Fields = Object.freeze({});

/** An object's fields; none for any other value. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : NOTHING;
}

export function metaOf(holder: unknown): Fields {
  return fieldsOf(fieldsOf(holder)._meta);
}

/** From 2026-07-28 there is no handshake, and every request names its revision. Undefined for older revisions. */
export function statelessRevision(params: unknown): string | undefined {
  const revision = metaOf(params)['io.modelcontextprotocol/protocolVersion'];
  return typeof revision === 'string' ? revision : undefined;
}

/** The name that a server gives itself in a result, if it does. */
export function reportedName(result: unknown): string | undefined {
  const { name } = fieldsOf(fieldsOf(result).serverInfo ?? metaOf(result)['io.modelcontextprotocol/serverInfo']);
  return typeof name === 'string' ? name : undefined;
}

/** A server's instructions in the shape that the tool screen takes. No valid tool has this name. */
export function instructionsAsTool(instructions: string) {
  return { name: '(server instructions)', description: instructions };
}
