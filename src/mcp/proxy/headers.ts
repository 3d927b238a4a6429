import { type OutgoingHttpHeaders, validateHeaderName, validateHeaderValue } from 'node:http';
import { UserError } from '../../errors.ts';
import { fieldsOf, statelessRevision } from '../protocol.ts';
import { exactParams, type Message } from './message.ts';
import type { UpstreamPeer } from './upstream.ts';

/** `Name: value` flags. `${VARIABLE}` is read from the environment, which keeps a secret out of the process list. */
export function parseHeaders(flags: readonly string[], env: NodeJS.ProcessEnv = process.env): OutgoingHttpHeaders {
  const variable = (_: string, name: string) => {
    if (!env[name]) throw new UserError(`A --header uses \${${name}}, which is not set.`);
    return env[name];
  };
  return Object.fromEntries(
    flags.map((flag, index) => {
      const colon = flag.indexOf(':');
      const name = flag.slice(0, Math.max(colon, 0)).trim().toLowerCase();
      const value = flag
        .slice(colon + 1)
        .replace(/\$\{(\w+)\}/g, variable)
        .trim();
      try {
        validateHeaderName(name);
        validateHeaderValue(name, value);
      } catch {
        // Not quoted, since it is likely to hold a secret.
        throw new UserError(`--header number ${index + 1} is not a valid header. Write it as "Name: value".`);
      }
      return [name, value];
    }),
  );
}

/** The parts of a request that revision 2026-07-28 repeats in headers. They come from the body that was decided on. */
export function statelessHeaders(message: Message, peer: UpstreamPeer): OutgoingHttpHeaders {
  const params = fieldsOf(exactParams(message));
  const headers: OutgoingHttpHeaders = {
    'mcp-protocol-version': statelessRevision(params),
    'mcp-method': message.method,
  };
  const name = message.method === 'resources/read' ? params.uri : (params.name ?? params.taskId);
  if (typeof name === 'string') headers['mcp-name'] = encodeValue(name);
  if (message.method === 'tools/call') mirror(peer.definitionOf(name)?.inputSchema, params.arguments, headers);
  return headers;
}

function mirror(schema: unknown, value: unknown, headers: OutgoingHttpHeaders): void {
  const { properties, 'x-mcp-header': header } = fieldsOf(schema);
  const isPrimitive = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  if (typeof header === 'string' && isPrimitive) headers[`mcp-param-${header}`] = encodeValue(String(value));
  for (const [key, inner] of Object.entries(fieldsOf(properties))) mirror(inner, fieldsOf(value)[key], headers);
}

function encodeValue(value: string): string {
  const isPlain = /^[\t -~]+$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
