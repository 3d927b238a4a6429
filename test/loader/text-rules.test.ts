import { expect, test } from 'vitest';
import { agentProject, BLOCK_ALL } from './support.ts';

const policyFor = (kind: string) => `${BLOCK_ALL}rules:
  - { effect: allow, resource: [work, hold] }
  - { effect: block, kind: ${kind}, match: { text: "*credit card*" } }
`;

test("input rules trip before any model request, on new text only, beside the agent's own guardrails", async () => {
  const app = agentProject(
    policyFor('input'),
    `
    const own = { name: 'own', execute: async () => noting('own guardrail', { tripwireTriggered: false })() };
    const attempt = async (input, stream = false) => {
      const subject = agent([], [], { inputGuardrails: [own] });
      const outcome = await sdk.run(subject, input, { stream }).then(async (result) => (await result.completed, 'passed')).catch((error) => error.constructor.name);
      print([outcome, subject.model.requests.length]);
    };
    await attempt('My CREDIT CARD is 1234');
    await attempt([{ role: 'user', content: [{ type: 'input_text', text: 'a credit card' }] }], true);
    await attempt([{ role: 'user', content: 'a credit card' }, say('No.'), { role: 'user', content: 'hello' }]);
    await attempt([{ role: 'user', content: 'a credit card' }, say('Sure, ')]);
    print(ran.length);`,
  );
  const tripped = ['InputGuardrailTripwireTriggered', 0];
  expect((await app.run()).printed).toEqual([tripped, tripped, ['passed', 1], tripped, 1]);
});

test('output rules trip on anything the model said, and streamed text is held until it has passed', async () => {
  const app = agentProject(
    policyFor('output'),
    `
    const tools = [tool('work'), tool('hold', { needsApproval: true })];
    await sdk.run(agent(tools, [say('Your credit card')]), 'go').catch((error) => print(error.constructor.name));
    for (const turns of [
      [say('Your credit card')],
      [[say('A credit card, let me see'), call('work')], say('Done')],
      [[say('A credit card, then'), call('hold')]],
      [[say('One moment'), call('hold')]],
      [[say('Let me see. '), call('work')], say('All good')],
    ]) {
      const result = await sdk.run(agent(tools, turns), 'go', { stream: true });
      let text = '';
      try { for await (const part of result.toTextStream()) text += part; } catch (error) { text += error.constructor.name; }
      await result.completed.catch(() => {});
      print(text);
    }`,
  );
  const tripped = 'OutputGuardrailTripwireTriggered';
  expect((await app.run()).printed).toEqual([tripped, tripped, tripped, '', 'One moment', 'Let me see. All good']);
});

test.for(['input', 'output'])('a run that passed %s rules can be saved and resumed', async (kind) => {
  const app = agentProject(
    policyFor(kind),
    `
    const subject = agent([tool('hold', { needsApproval: true })], [call('hold')]);
    const reload = ({ state }) => sdk.RunState.fromString(subject, state.toString());
    const state = await reload(await sdk.run(subject, 'go'));
    state.approve(state.getInterruptions()[0]);
    const result = await sdk.run(subject, state);
    await reload(result);
    print([result.finalOutput, ran.length]);`,
  );
  expect((await app.run()).printed).toEqual([['done', 1]]);
});

test('a stream that pauses loses no event, and text that an input filter drops is still checked', async () => {
  const app = agentProject(
    `${policyFor('output')}  - { effect: allow, kind: handoff }\n`,
    `
    const inputFilter = (data) => ({ ...data, preHandoffItems: [], newItems: [] });
    const handoffs = [sdk.handoff(agent([], [], { name: 'Next' }), { inputFilter })];
    for (const turn of [call('hold'), [say('A credit card'), call('transfer_to_Next')]]) {
      const result = await sdk.run(agent([tool('hold', { needsApproval: true })], [turn], { handoffs }), 'go', { stream: true });
      const seen = [];
      try { for await (const { data } of result) if (data) seen.push(data.type); } catch (error) { seen.push(error.constructor.name); }
      await result.completed.catch(() => {});
      print(seen.join());
    }`,
  );
  expect((await app.run()).printed).toEqual(['response_done', 'OutputGuardrailTripwireTriggered']);
});
