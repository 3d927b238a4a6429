import manifest from '../../package.json' with { type: 'json' };
import type { ToolDefinition } from '../call.ts';
import { formatDuration } from '../duration.ts';
import { UserError } from '../errors.ts';
import { isRecord } from '../json.ts';
import { type Fields, fieldsOf, instructionsAsTool, METHOD_NOT_FOUND, RpcError } from './protocol.ts';
import { compose, errorResponse, type Incoming, isUnreadable } from './proxy/message.ts';
import type { Connect } from './proxy/upstream.ts';

const MAX_PAGES = 10_000;
const CLOSE_GRACE_MS = 500;
const CLIENT = { name: 'governor', version: manifest.version };
const HANDSHAKE = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: CLIENT };
const STATELESS = {
  _meta: {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': CLIENT,
    'io.modelcontextprotocol/clientCapabilities': {},
  },
};

/** The definitions in a saved list: tools, `tools/list` results or whole responses, alone or in an array. */
export function definitionsIn(saved: unknown): ToolDefinition[] {
  if (Array.isArray(saved)) return saved.flatMap(definitionsIn);
  const { result, tools, instructions, name, mcpServers, servers } = fieldsOf(saved);
  if (typeof name === 'string' && !Array.isArray(tools)) return [saved as ToolDefinition];
  if (isRecord(result)) return definitionsIn(result);
  if (isRecord(mcpServers ?? servers)) {
    throw new UserError('It lists servers, not tools. Scan each with its command after --, or with --url.');
  }
  if (!Array.isArray(tools) && typeof instructions !== 'string') {
    throw new UserError('Expected a tool with a "name", an array of tools, or a tools/list result with "tools".');
  }
  return [
    ...definitionsIn(tools ?? []),
    ...(typeof instructions === 'string' ? [instructionsAsTool(instructions)] : []),
  ];
}

/** Asks a server for its instructions and every page of its tools. Calls none of them. */
export async function fetchDefinitions(connect: Connect, timeoutMs: number): Promise<ToolDefinition[]> {
  const client = openClient(connect, timeoutMs);
  try {
    const handshake = await client.ask('initialize', HANDSHAKE);
    const envelope = 'error' in handshake ? STATELESS : {};
    const greeting = 'error' in handshake ? await client.ask('server/discover', STATELESS) : handshake;
    const { instructions, capabilities } = resultOf('error' in greeting ? handshake : greeting);
    if (greeting === handshake) await client.notify('notifications/initialized');

    const pages: Fields[] = [{ tools: [], instructions }];
    let cursor: unknown;
    do {
      if (pages.length > MAX_PAGES) throw new UserError('The server lists more than 10,000 pages of tools.');
      const response = await client.ask('tools/list', { ...envelope, cursor });
      if (fieldsOf(response.error).code === METHOD_NOT_FOUND && !fieldsOf(capabilities).tools) break;
      const { tools, nextCursor } = resultOf(response);
      pages.push({ tools });
      cursor = nextCursor;
    } while (typeof cursor === 'string');
    return definitionsIn(pages);
  } finally {
    await client.close();
  }
}

function resultOf({ result, error }: Fields): Fields {
  if (error === undefined) return fieldsOf(result);
  throw new UserError(`Cannot list the tools: ${String(fieldsOf(error).message).replace(/^Governor: /, '')}`);
}

/** Just enough of a client to ask one thing at a time. The time allowed is for all of them together. */
function openClient(connect: Connect, timeoutMs: number) {
  let asked = 0;
  let answer: (response: Fields) => void = () => {};

  function receive(incoming: Incoming | Incoming[]): undefined {
    for (const message of [incoming].flat()) {
      if (isUnreadable(message) || message.method === undefined) {
        const response = isUnreadable(message) ? { error: message.error } : message.value;
        if (message.id === String(asked)) answer(response);
      } else if (message.method === 'ping' && message.id !== undefined) {
        void upstream.send(compose(message.id, { result: {} }));
      } else if (message.id !== undefined) {
        void upstream.send(errorResponse(message.id, new RpcError(METHOD_NOT_FOUND, 'a scan only lists tools.')));
      }
    }
  }

  const upstream = connect({ receive, definitionOf: () => undefined });
  const failure = new Promise<Fields>((resolve) => {
    const fail = (message: string) => resolve({ error: { message } });
    setTimeout(fail, timeoutMs, `no answer within ${formatDuration(timeoutMs)}. Allow more with --timeout.`).unref();
    void upstream.ended.then(fail);
  });

  return {
    ask(method: string, params: Fields): Promise<Fields> {
      const response = new Promise<Fields>((resolve) => (answer = resolve));
      void upstream.send(compose(String(++asked), { method, params }));
      return Promise.race([failure, response]);
    },
    notify: (method: string) => upstream.send(compose(undefined, { method })),
    close() {
      upstream.close(CLOSE_GRACE_MS);
      return upstream.ended;
    },
  };
}
