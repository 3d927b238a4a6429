// The official client calls a minimal stdio server: directly, under `governor run` and through `governor proxy`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startLive } from '../live.ts';
import { BIN, median, report, scratch, yardstick } from '../measure.ts';

const ROUNDS = 11;
const folder = scratch();

const FILES = {
  'security.yaml': 'apiVersion: governor/v1\nrules: [{ effect: allow, resource: search_docs }]\n',
  'server.cjs': `
    const prose = 'Refunds are paid within five days of the return, to the card that was charged.\\n';
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (id === undefined) return;
      const result = method === 'initialize'
        ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'docs', version: '1' } }
        : { content: [{ type: 'text', text: prose.repeat(params.arguments.lines) }] };
      process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, result }) + '\\n');
    });`,
  // A relay that looks at nothing: what any proxy in Node pays for being a second process.
  'pipe.cjs': `
    const server = require('node:child_process').spawn(process.execPath, ['server.cjs']);
    process.stdin.pipe(server.stdin);
    server.stdout.pipe(process.stdout);`,
  'client.mjs': `
    import { createInterface } from 'node:readline';
    import { Client } from '${import.meta.resolve('@modelcontextprotocol/client')}';
    import { StdioClientTransport } from '${import.meta.resolve('@modelcontextprotocol/client/stdio')}';
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(2), env: process.env }));
    for await (const order of createInterface({ input: process.stdin })) {
      const { count, lines } = JSON.parse(order);
      const start = performance.now();
      for (let call = 0; call < count; call++) {
        const result = await client.callTool({ name: 'search_docs', arguments: { query: 'refund ' + call, lines } });
        if (result.isError) throw new Error(result.content[0].text);
      }
      console.log(((performance.now() - start) * 1000) / count);
    }
    await client.close();`,
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);

function startClient(...args: string[]) {
  const env = { ...process.env, GOVERNOR_HOME: join(folder, 'home') };
  return startLive(args, { cwd: folder, env });
}

const clients = [
  startClient('client.mjs', 'server.cjs'),
  startClient(BIN, 'run', '--quiet', '--', process.execPath, 'client.mjs', 'server.cjs'),
  startClient('client.mjs', BIN, 'proxy', '--quiet', '--', process.execPath, 'server.cjs'),
  startClient('client.mjs', 'pipe.cjs'),
];

/** In F, what each way adds to the direct round trip. They take turns, so that a busy machine slows all alike. */
async function added(count: number, lines: number): Promise<number[]> {
  const rounds: number[][] = [];
  // The client and the gate take some 10,000 small calls to reach a steady speed.
  for (const client of clients) await client.ask({ count: lines === 1 ? 10_000 : count * 3, lines });
  for (let round = 0; round < ROUNDS; round++) {
    const unit = yardstick(3000);
    const times: number[] = [];
    for (const client of clients) times.push(await client.ask({ count, lines }));
    const [direct = 0, ...others] = times;
    rounds.push(others.map((time) => (time - direct) / unit));
  }
  return clients.slice(1).map((_, way) => median(rounds.map((round) => round[way] ?? 0)));
}

const [loader = 0, proxy = 0, pipe = 0] = await added(2000, 1);
report('small call: the loader adds', loader, 'F', { atMost: 7 });
report('small call: the proxy adds', proxy, 'F', { atMost: 25 });
report('small call: a bare pipe adds', pipe, 'F');
for (const [kilobytes, count] of [
  [100, 20],
  [4000, 1],
] as const) {
  const [loader = 0, proxy = 0] = await added(count, kilobytes * 13);
  report(`${kilobytes} KB result: the loader adds`, loader / kilobytes, 'F a KB');
  report(`${kilobytes} KB result: the proxy adds`, proxy / kilobytes, 'F a KB');
}
await Promise.all(clients.map((client) => client.end()));
