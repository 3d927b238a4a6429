import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { LINES_TYPE, ROLES, WAITING_LINE } from '../gate/remote/protocol.ts';
import type { Route } from './route.ts';
import { failure } from './schemas.ts';

const SIGNATURE = {
  description:
    "Ed25519, in base64url, by the credential's gateKey, of `governor-gate/v1 <path> <the credential's jti> " +
    '<SHA-256 of the request body> <SHA-256 of the answer>`, with both digests in hex.',
  schema: { type: 'string' },
};
const LINES = {
  schema: {
    type: 'string',
    description: `${WAITING_LINE} every few seconds while a person is asked, then the answer, then {"signature":"…"}.`,
  },
};

export function describeApi(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {
    '/metrics': {
      get: {
        operationId: 'metrics',
        summary: 'Prometheus metrics.',
        security: [{ metrics: [] }, { operator: [] }],
        responses: { 200: { description: 'OK', content: { 'text/plain': { schema: { type: 'string' } } } } },
      },
    },
    '/healthz': {
      get: { operationId: 'health', summary: 'The process answers.', responses: { 200: { description: 'OK' } } },
    },
  };
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  const schemeOf = (role: string) => ({
    type: 'http',
    scheme: 'bearer',
    description: `From \`governor serve credential --${role} <name>\`.`,
  });
  return {
    openapi: '3.1.0',
    info: { title: 'governor', version: manifest.version, description: manifest.description },
    paths,
    components: { securitySchemes: Object.fromEntries(ROLES.map((role) => [role, schemeOf(role)])) },
  };
}

function operationOf({ name, method, path, role, summary, input, output }: Route): object {
  const inputSchema = jsonSchemaOf(input);
  const inPath = path.includes('{id}') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : [];
  const fields = method === 'GET' ? Object.entries(inputSchema.properties ?? {}) : [];
  const isSigned = role === 'agent';
  return {
    operationId: name,
    summary,
    tags: [role],
    security: [{ [role]: [] }],
    parameters: [...inPath, ...fields.map(([field, schema]) => ({ name: field, in: 'query', schema }))],
    requestBody: method === 'POST' ? { required: true, content: asJson(inputSchema) } : undefined,
    responses: {
      200: {
        description: 'OK',
        headers: isSigned ? { 'Governor-Signature': SIGNATURE } : undefined,
        content: { ...asJson(jsonSchemaOf(output)), ...(isSigned && { [LINES_TYPE]: LINES }) },
      },
      default: { description: 'Nothing was permitted. `error` says why.', content: asJson(jsonSchemaOf(failure)) },
    },
  };
}

function jsonSchemaOf(schema: z.ZodType) {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function asJson(schema: object): object {
  return { 'application/json': { schema } };
}
