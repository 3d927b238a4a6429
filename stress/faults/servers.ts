import assert from 'node:assert/strict';
import { Agent, SERVER } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { GOVERNOR, NODE, type Site } from '../site.ts';

async function meetEachFault(agent: Agent, garbageResult: RegExp): Promise<void> {
  const expectInOrder = async () => {
    assert.match((await agent.expect('ran', ['work'])).text, /done/);
    await agent.expect('deny.default_or_forbid', ['forbidden']);
  };
  await expectInOrder();
  assert.match((await agent.expect('ran', ['garbage'])).text, garbageResult);
  await expectInOrder();
  assert.match((await agent.expect('ran', ['hang'], 1000)).text, /timed out/i);
  await expectInOrder();
  // The failure must come from the crash, and not from the client's patience running out.
  assert.doesNotMatch((await agent.expect('ran', ['crash'])).text, /done|timed out/i);
  await agent.expect('failed|deny.error', ['work']);
  await agent.finish();
}

export async function httpServer(site: Site): Promise<string> {
  return site.start([...SERVER, '--http']).read();
}

export const SERVERS: Scenario[] = [
  {
    name: 'server: garbage, hang and crash, loader',
    run: (site) => meetEachFault(new Agent(site, { server: SERVER }), /done/),
  },
  {
    name: 'server: garbage, hang and crash, proxy',
    run: (site) => meetEachFault(new Agent(site, { proxy: ['--', ...SERVER] }), /done/),
  },
  {
    name: 'server: garbage, hang and crash, proxy to HTTP',
    run: async (site) => meetEachFault(new Agent(site, { proxy: ['--url', await httpServer(site)] }), /error/i),
  },
  {
    name: 'server: never reads, and ignores SIGTERM',
    isLong: true,
    async run(site) {
      const deaf = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 300_000)';
      const proxy = site.start([...GOVERNOR, 'proxy', '--', NODE, '-e', deaf]);
      proxy.send(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }));
      // The server shares the proxy's stderr, so this waits for the end of both.
      await proxy.finish();
      assert((await proxy.read())?.error, 'The open request should fail.');
    },
  },
];
