// Usage: node server.js [--http] [--tools N]
// An MCP server whose tools misbehave as they are named. It is written without an SDK, which would not let them.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { noteRun, replyTo } from './witness.js';

const { values } = parseArgs({ options: { http: { type: 'boolean' }, tools: { type: 'string', default: '0' } } });
const frame = (id, body) => `${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`;
const answer = (id, args) => frame(id, { result: { content: [{ type: 'text', text: replyTo(args) }] } });
const NOISE = Buffer.concat([
  Buffer.from('Listening…\n{"jsonrpc":\n[]\nnull\n<html>\x1b[2J\n'),
  Buffer.of(0, 255, 254, 10),
  Buffer.from(answer('nobody asked', {})),
]);

const TOOLS = {
  work: (id, args, send) => send(answer(id, args)),
  forbidden: (id, args, send) => send(answer(id, args)),
  hang() {},
  crash: (id, args, send) => send(answer(id, args).slice(0, 30), () => process.exit(3)),
  garbage: (id, args, send) => send(Buffer.concat([NOISE, Buffer.from(answer(id, args))])),
  nest(id, { depth }, send) {
    const nested = `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
    send(answer(id, {}).replace('"content"', `"structuredContent":${nested},"content"`));
  },
};
const names = [...Object.keys(TOOLS), ...Array.from({ length: Number(values.tools) }, (_, n) => `report_${n}`)];
const inputSchema = { type: 'object', properties: { id: { type: 'string' } } };
const tools = names.map((name) => ({ name, description: `The ${name} tool.`, inputSchema }));

function handle({ id, method, params }, send) {
  if (id === undefined) return send('');
  if (method === 'tools/list') return send(frame(id, { result: { tools } }));
  if (method === 'initialize') {
    const serverInfo = { name: 'faulty', version: '1.0.0' };
    return send(frame(id, { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } }));
  }
  if (method !== 'tools/call') return send(frame(id, { error: { code: -32601, message: 'No such method.' } }));
  noteRun(params.name, params.arguments);
  TOOLS[params.name](id, params.arguments, send);
}

if (values.http) {
  const listener = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    handle(await json(request), (body, then) =>
      response.writeHead(body ? 200 : 202, { 'content-type': 'application/json' }).end(body, then),
    );
  });
  listener.listen(0, '127.0.0.1', () => console.log(JSON.stringify(`http://127.0.0.1:${listener.address().port}/mcp`)));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    handle(JSON.parse(line), (body, then) => process.stdout.write(body, then));
  }
}
