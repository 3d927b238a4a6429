// No SDK will send these messages, so they are written to the proxy by hand.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVER } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { GOVERNOR, type Site } from '../site.ts';
import { httpServer } from './servers.ts';
import { MEMORY_CAP, MIB, nested, times } from './sizes.ts';

const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'stress', version: '1.0.0' } },
});

async function connect(site: Site) {
  const proxy = site.start([...GOVERNOR, 'proxy', '--', ...SERVER], MEMORY_CAP);
  const ask = (line: string) => {
    proxy.send(line);
    return proxy.read().then((reply) => JSON.stringify(reply ?? 'The proxy ended.').slice(0, 600));
  };
  const call = (name: string, args = {}) => {
    const id = site.nextCallId();
    return JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: { id, ...args } } });
  };
  await ask(INITIALIZE);
  proxy.send(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' }));
  return { proxy, ask, call };
}

export const PROXY_LIMITS: Scenario[] = [
  {
    name: 'size: proxy messages past each limit',
    async run(site, { isShort }) {
      const { proxy, ask, call } = await connect(site);
      const refused = [
        [call('work', { list: 'here' }).replace('"here"', nested(100_000)), /"error".*1,?000/],
        [`[${times(1001, () => call('work')).join(',')}]`, /"error".*1,?000/],
        [call('work', { text: 'x'.repeat(129 * MIB) }), /"error".*128 Mi?B/],
      ] as const;
      for (const [line, reply] of refused) assert.match(await ask(line), reply);
      assert.deepEqual(site.bodiesRun(), []);
      if (!isShort) {
        assert.match(await ask(call('work', { replyLength: 65 * MIB })), /deny\.too_large/);
        assert.match(await ask(call('work', { replyLength: 129 * MIB })), /"error".*128 Mi?B/);
      }
      assert.match(await ask(call('work')), /done/);
      assert.equal(await proxy.finish(), 0);
    },
  },
  {
    name: 'size: more open requests than the proxy holds',
    isLong: true,
    async run(site) {
      const { proxy, ask, call } = await connect(site);
      for (const line of times(10_000, () => call('hang'))) proxy.send(line);
      assert.match(await ask(call('work')), /"error".*10,?000/);
      const ended = proxy.finish();
      while (await proxy.read());
      await ended;
    },
  },
  {
    name: 'size: more sessions than the proxy holds',
    isLong: true,
    async run(site) {
      const proxy = site.start([...GOVERNOR, 'proxy', '--listen', '0', '--url', await httpServer(site)], MEMORY_CAP);
      let url;
      while (!(url = /(?:listening|serving).*?(http:\/\/127\.0\.0\.1:\d+\/mcp)/i.exec(proxy.stderr)?.[1])) {
        assert(!proxy.hasEnded, 'The proxy should listen.');
        await sleep(20);
      }
      const post = async (body: string, session = {}) => {
        const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
        const response = await fetch(url, { method: 'POST', body, headers: { ...headers, ...session } });
        await response.text();
        return response;
      };
      const sessions = [];
      while (sessions.length < 70) sessions.push((await post(INITIALIZE)).headers.get('mcp-session-id'));
      const list = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
      assert.equal((await post(list, { 'mcp-session-id': sessions[0] })).status, 404);
      assert.equal((await post(list, { 'mcp-session-id': sessions.at(-1) })).status, 200);
    },
  },
];
