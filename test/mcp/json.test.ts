import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foreignRequestProblem, parseListenAddress } from '../../src/listening.ts';
import { readEvents } from '../../src/mcp/proxy/events.ts';
import { errorResponse, isUnreadable, parseMessages, rewrite } from '../../src/mcp/proxy/message.ts';
import { readLines } from '../../src/mcp/proxy/streams.ts';

const SEEDED = { seed: 7, numRuns: 400 };
const check = (property) => void fc.assert(property, SEEDED);
const notification = (params: string) => `{"jsonrpc":"2.0","method":"m","params":${params}}`;
const awkward = fc.string({ unit: fc.constantFrom('"', '\\', ':', '{', '[', '1', 'é', '\n') });

test('any JSON is forwarded as written, and any repeated key is caught', () => {
  check(
    fc.property(fc.jsonValue(), awkward, (value, key) => {
      const member = `${JSON.stringify(key)}:${JSON.stringify(value)}`;
      expect(parseMessages(notification(`{${member}}`)).text).toBe(notification(`{${member}}`));
      expect(parseMessages(notification(`[{${member},${member}}]`)).error.message).toContain('repeats a key');
    }),
  );
});

test('whatever a message is cut to, the error for it is valid JSON-RPC', () => {
  const id = fc.oneof(fc.integer(), awkward, fc.string());
  check(
    fc.property(id, fc.nat(60), awkward, (id, length, junk) => {
      const parsed = parseMessages(JSON.stringify({ id, method: 'm', params: { a: 1 } }).slice(0, length) + junk);
      for (const incoming of [parsed].flat().filter(isUnreadable)) {
        expect([id, null]).toContain(JSON.parse(errorResponse(incoming.id, incoming.error).text).id);
      }
    }),
  );
});

test('a rewritten message keeps every number as it was spelled', () => {
  const literal = fc.oneof(fc.bigInt().map(String), fc.constantFrom('1.0', '-0', '1e400', '2.50E-3'));
  check(
    fc.property(fc.array(literal, { minLength: 1 }), (literals) => {
      const items = literals.map((number) => `{"n":${number}}`);
      const message = parseMessages(notification(`[${items.join()}]`));
      const shorter = rewrite(message, { ...message.value, params: message.value.params.slice(1) });
      expect(shorter.text).toBe(notification(`[${items.slice(1).join()}]`));
    }),
  );
});

test('lines come whole and in order, however the bytes are split and however slow the reader', async () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('\n'));
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 40 }), async (lines, size) => {
      const bytes = Buffer.from(lines.join('\n'));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const read = [];
      await readLines(Readable.from(chunks), ({ text }) =>
        read.push(text) % 2 ? new Promise(setImmediate) : undefined,
      );
      expect(read).toEqual(lines);
    }),
    SEEDED,
  );
});

test('events may have comments, CRLF, several data lines and other types', async () => {
  const stream =
    ': hi\r\nid: 4\r\nretry: 70\r\ndata:\r\n\r\nevent: ping\ndata: 1\n\ndata: {"method":\r\ndata:"m"}\r\n\r\ndata: {"cut';
  const cursor = { retryMs: 1 };
  const received = [];
  await readEvents(Readable.from([Buffer.from(stream)]), cursor, ({ text }) => void received.push(text));
  expect(received).toEqual(['{"method": "m"}']);
  expect(cursor).toEqual({ lastId: '4', retryMs: 70 });
});

test.each([
  [{ host: '127.0.0.1:80' }, true],
  [{ host: 'LOCALHOST:80', origin: 'http://localhost:80' }, true],
  [{ host: '[::1]:80' }, true],
  [{ host: 'gate.example', origin: 'https://gate.example' }, true],
  [{}, false],
  [{ host: 'rebound.example:80' }, false],
  [{ host: '127.0.0.1.rebound.example' }, false],
  [{ host: 'localhost:80@rebound.example' }, false],
  [{ host: 'localhost:80', origin: 'http://localhost:81' }, false],
  [{ host: 'localhost:80', origin: 'null' }, false],
])('a request with %j is our own: %s', (headers, isOwn) => {
  expect(foreignRequestProblem(headers, ['gate.example']) === undefined).toBe(isOwn);
});

test('listen addresses', () => {
  expect(['80', ':80', 'localhost:80', '[::1]:80'].map((text) => parseListenAddress(text).host)).toEqual([
    '127.0.0.1',
    '127.0.0.1',
    'localhost',
    '::1',
  ]);
  for (const text of ['', 'localhost', '70000']) expect(() => parseListenAddress(text)).toThrow('not an address');
});
