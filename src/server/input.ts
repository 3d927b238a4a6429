import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { messageOf } from '../errors.ts';
import { HttpError } from './route.ts';

const PROBLEMS_SHOWN = 5;

export function readBody(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new HttpError(413, `The body is larger than ${limit / 2 ** 20} MB.`));
    if (Number(incoming.headers['content-length']) > limit) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => ((size += chunk.length) > limit ? refuse() : chunks.push(chunk)));
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', () => reject(new HttpError(400, 'The body was cut short.')));
  });
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseBody(body: Buffer): unknown {
  try {
    return body.length === 0 ? {} : JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new HttpError(400, `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

export function checked<Input>(schema: z.ZodType<Input>, given: unknown): Input {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const problems = error.issues
    .slice(0, PROBLEMS_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message).slice(0, 300));
  throw new HttpError(400, `${problems.join('; ')}. See /openapi.json.`);
}
