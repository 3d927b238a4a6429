import { Agent } from '../agent.ts';
import type { Scenario } from '../scenario.ts';
import { GOVERNOR, type Site } from '../site.ts';
import { MEMORY_CAP, MIB } from './sizes.ts';

async function agentOfServer(site: Site) {
  const [{ token: credential }] = (await site.governor('serve', 'credential', '--agent', 'stress')).printed;
  const server = site.start([...GOVERNOR, 'serve', '--listen', '0', '--json'], MEMORY_CAP);
  const { url } = await server.read();
  const agent = new Agent(site, { ...MEMORY_CAP, flags: ['--gate', url], env: { GOVERNOR_GATE_TOKEN: credential } });
  await agent.expectHealthy();
  return { server, agent };
}

export const REMOTE_GATE: Scenario[] = [
  {
    name: 'server: the remote gate hangs, then is killed',
    isLong: true,
    async run(site) {
      const { server, agent } = await agentOfServer(site);
      process.kill(server.pid, 'SIGSTOP');
      await agent.expect('deny.error', ['work']);
      process.kill(server.pid, 'SIGCONT');
      await agent.expectHealthy();
      server.kill();
      await server.ended;
      await agent.expect('deny.error', ['work']);
      await agent.finish();
    },
  },
  {
    name: "size: a body past the remote gate's limit",
    isLong: true,
    async run(site) {
      const { agent } = await agentOfServer(site);
      await agent.expect('deny.too_large', ['work', { text: 'x'.repeat(97 * MIB) }]);
      await agent.expectHealthy();
      await agent.finish();
    },
  },
];
