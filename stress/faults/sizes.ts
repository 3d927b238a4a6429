import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, type AgentOptions, type Call, SERVER } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { POLICY, type Site } from '../site.ts';

export const MIB = 2 ** 20;
/** For each process: all of its writable memory, which takes in buffers and native code as a cap on the heap does not. */
export const MEMORY_CAP = { under: ['prlimit', `--data=${2048 * MIB}`] };

export const times = <Item>(length: number, make: (n: number) => Item) => Array.from({ length }, (_, n) => make(n));
export const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const source = (length: number) => ''.padEnd(length, 'export const total = items.reduce((sum, n) => sum + n, 0);\n');
const cappedAgent = (site: Site, options?: AgentOptions) => new Agent(site, { ...MEMORY_CAP, ...options });

async function expectAllRan(agent: Agent, turns: Call[][]): Promise<void> {
  const outcomes = (await agent.play(turns))?.map(({ outcome }) => outcome);
  assert.deepEqual(new Set(outcomes), new Set(['ran']));
}

async function expectWhole(agent: Agent, replyLength: number): Promise<void> {
  const { length, text } = await agent.expect('ran', ['work', { replyLength }]);
  assert(length >= replyLength, `A result of ${replyLength} characters should arrive whole: ${text}`);
}

function largeOverMcp(way: string, options: (server: string[]) => AgentOptions): Scenario {
  return {
    name: `size: ten times the usual, MCP by ${way}`,
    async run(site) {
      const agent = cappedAgent(site, options([...SERVER, '--tools', '500']));
      await agent.expect('ran', ['work', { text: source(MIB) }]);
      await expectWhole(agent, 5 * MIB);
      await expectAllRan(agent, [times(100, () => ['work'])]);
      await agent.expect('deny.too_large', ['work', `"list":${nested(200)}`]);
      assert.match((await agent.expect('ran', ['nest', { depth: 1100 }])).text, /too_large|nest/);
      await agent.expect('ran', ['work']);
      await agent.finish();
    },
  };
}

export const SIZES: Scenario[] = [
  {
    name: 'size: ten times the usual',
    async run(site) {
      const rules = times(2000, (n) => `  - { effect: block, resource: tool_${n}, paths: ["vault/${n}/**"] }\n`);
      writeFileSync(site.policy, POLICY + rules.join(''));
      const agent = cappedAgent(site);
      await agent.expect('ran', ['write_file', { path: 'src/total.js', content: source(MIB) }]);
      await agent.expect('ran', ['run_command', { command: times(2000, (n) => `wc -l src/${n}.js`).join(' && ') }]);
      await agent.expect('ran', ['work', { rows: times(20_000, (n) => ({ n, name: `Customer ${n}` })) }]);
      await expectWhole(agent, 10 * MIB);
      await expectAllRan(agent, [times(200, () => ['browse'])]);
      await expectAllRan(
        agent,
        times(100, () => [['work']]),
      );
      await agent.finish();
    },
  },
  largeOverMcp('loader', (server) => ({ server })),
  largeOverMcp('proxy', (server) => ({ proxy: ['--', ...server] })),
  {
    name: 'size: arguments at and past each limit',
    async run(site) {
      const agent = cappedAgent(site);
      await agent.expect('ran', ['write_file', { path: 'large.js', content: source(16 * MIB) }]);
      await agent.expect('deny.too_large', ['write_file', { path: 'large.js', content: source(17 * MIB) }]);
      await agent.expect('ran', ['work', `"list":${nested(90)}`]);
      for (const depth of [110, 1100]) await agent.expect('deny.too_large', ['work', `"list":${nested(depth)}`]);
      // At this depth the SDK's own fingerprint of the call can overflow the stack, before governor is asked.
      await agent.expect('deny.too_large|failed', ['work', `"list":${nested(100_000)}`]);
      for (const depth of [110, 20_000]) {
        const command = `${'echo $('.repeat(depth)}date${')'.repeat(depth)}`;
        await agent.expect('deny.too_large', ['run_command', { command }]);
      }
      const doubling = times(40, (n) => `f${n + 1}() { f${n} a; f${n} b; }`).join('\n');
      await agent.expect('deny.too_large', ['run_command', { command: `f0() { echo $1; }\n${doubling}\nf40` }]);
      await agent.expectHealthy();
      await agent.finish();
    },
  },
  {
    name: 'size: commands past each limit',
    isLong: true,
    async run(site) {
      const agent = cappedAgent(site);
      const commands = {
        words: `echo ${'a '.repeat(600_000)}`,
        options: `git log ${times(2100, (n) => `--author=${n}`).join(' ')}`,
        'commands, paths and hosts': times(
          2600,
          (line) => `cat ${times(1000, (n) => (line * 1000 + n).toString(36)).join(' ')}`,
        ).join('\n'),
        risky: times(10_100, (n) => `git push --force origin branch-${n}; cat ~/.ssh/id_${n}`).join('\n'),
      };
      for (const [limit, command] of Object.entries(commands)) {
        assert.match((await agent.expect('deny.too_large', ['run_command', { command }])).text, new RegExp(limit));
      }
      await agent.expectHealthy();
      await agent.finish();
    },
  },
  {
    name: 'size: results at and past the limit',
    isLong: true,
    async run(site) {
      const agent = cappedAgent(site);
      await expectWhole(agent, 63 * MIB);
      assert.match((await agent.expect('ran', ['work', { replyLength: 65 * MIB }])).text, /deny\.too_large/);
      await agent.expectHealthy();
      await agent.finish();
    },
  },
  {
    name: 'size: more secrets than a conversation tracks',
    isLong: true,
    async run(site) {
      const agent = cappedAgent(site);
      const reply = times(10_100, (n) => `DB_PASSWORD=made9up${n}x7Qz`).join('\n');
      const results = await agent.play([[['work', { reply }]], [['fetch', { url: 'https://example.com/' }]]]);
      assert.deepEqual(
        results?.map(({ outcome }) => outcome),
        ['ran', 'deny.too_large'],
      );
      await agent.finish();
    },
  },
  {
    name: 'size: a folder too large to search',
    isLong: true,
    async run(site) {
      writeFileSync(site.policy, `${POLICY}  - { effect: block, paths: ["**/*.pem"] }\n`);
      const agent = cappedAgent(site);
      const move: Call = ['run_command', { command: 'mv data archive' }];
      mkdirSync(join(site.project, 'data'));
      await agent.expect('ran', move);
      for (let n = 0; n < 200_100; n++) writeFileSync(join(site.project, 'data', String(n)), '');
      await agent.expect('defer.policy', move);
      await agent.finish();
    },
  },
  {
    name: 'size: more records than a chain holds',
    isLong: true,
    async run(site) {
      const agent = cappedAgent(site);
      const calls = times(100, (): Call => ['work', { pages: times(4, () => source(16_000)) }]);
      for (let run = 0; run < 11; run++) await expectAllRan(agent, [calls]);
      await agent.finish();
      assert.equal(readdirSync(join(site.home, 'audit')).length, 2, 'The writer should start a second chain.');
    },
  },
  {
    name: 'size: policy and token past their limits',
    isLong: true,
    async run(site) {
      writeFileSync(site.policy, POLICY.padEnd(5 * MIB, '# A comment.\n'));
      await cappedAgent(site).expectNoLaunch(/4 Mi?B/);

      await site.governor('keys', 'generate', 'issuer');
      writeFileSync(site.policy, `${POLICY}capabilities: { keys: [issuer.pub] }\n`);
      const agent = cappedAgent(site, { env: { GOVERNOR_CAPABILITY_TOKEN: 'a'.repeat(70_000) } });
      await agent.expect('deny.capability', ['work']);
      await agent.finish();
    },
  },
];
