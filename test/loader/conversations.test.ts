import { expect, test } from 'vitest';
import { ALLOW_ALL, agentProject } from './support.ts';

const POLICY = `${ALLOW_ALL}rules:
  - { effect: allow, resource: browse, mark: untrusted }
  - { effect: allow, resource: send }
  - { effect: block, resource: send, after: untrusted }
`;

const HELPERS = `
const tools = [tool('browse'), tool('send'), tool('hold', { needsApproval: true })];
const go = (names, input = 'go', options) => sdk.run(agent(tools, names.map((name) => call(name))), input, options);
const sent = () => ran.splice(0).some(({ name }) => name === 'send');
const asTool = (inner) => inner.asTool({ toolName: 'ask', toolDescription: 'ask' });
const ask = () => call('ask', { input: 'hi' });
`;

test('a mark stays with its conversation, however that is carried on, and reaches no other', async () => {
  const app = agentProject(
    POLICY,
    `${HELPERS}
    const seen = {};
    const check = async (name, work) => { await work(); seen[name] = sent(); };
    const session = new sdk.MemorySession();
    await check('same run', () => go(['browse', 'send']));
    await check('same session', async () => { await go(['browse'], 'go', { session }); await go(['send'], 'go', { session }); });
    await check('same conversationId', async () => { await go(['browse'], 'go', { conversationId: 'c' }); await go(['send'], 'go', { conversationId: 'c' }); });
    await check('previous response', async () => go(['send'], 'go', { previousResponseId: (await go(['browse'])).lastResponseId }));
    await check('history', async () => go(['send'], [...(await go(['browse'])).history, { role: 'user', content: 'more' }]));
    await check('into a nested run', () => sdk.run(agent([...tools, asTool(agent(tools, [call('send')]))], [call('browse'), ask()]), 'go'));
    await check('out of a nested run, then by history', async () => {
      const { history } = await sdk.run(agent([asTool(agent(tools, [call('browse')]))], [ask()]), 'go');
      await go(['send'], history);
    });
    await check('handoff', () => sdk.run(agent(tools, [call('browse'), call('transfer_to_Next')], { handoffs: [agent(tools, [call('send')], { name: 'Next' })] }), 'go'));
    await check('another run', () => go(['send']));
    await check('another session', () => go(['send'], 'go', { session: new sdk.MemorySession() }));
    await check('another user at the same time', () => Promise.all([go(['browse', 'browse', 'browse']), go(['send'])]));
    await check('another user whose provider gives the same call ids', async () => {
      const first = (name, text) => sdk.run(agent([...tools, tool('other')], [call(name, {}, { callId: 'call_0' })]), text);
      await first('browse', 'one user');
      await go(['send'], (await first('other', 'another user')).history);
    });
    print(seen);`,
  );
  const [seen] = (await app.run()).printed;
  expect(Object.keys(seen)).toHaveLength(12);
  for (const [name, wasSent] of Object.entries(seen)) expect.soft(wasSent, name).toBe(name.startsWith('another'));
});

test('a state that is resumed in a new process keeps its marks', async () => {
  const app = agentProject(
    POLICY,
    `${HELPERS}
    import { existsSync, readFileSync, writeFileSync } from 'node:fs';
    if (!existsSync('state.json')) writeFileSync('state.json', (await go(['browse', 'hold'])).state.toString());
    else {
      const subject = agent(tools, [call('send', {}, { callId: 'later' })]);
      const state = await sdk.RunState.fromString(subject, readFileSync('state.json', 'utf8'));
      state.approve(state.getInterruptions()[0]);
      await sdk.run(subject, state);
      print(ran.map(({ name }) => name));
    }`,
  );
  await app.run();
  expect((await app.run()).printed).toEqual([['hold']]);
});
