import { describe, expect, test } from 'vitest';
import { approve } from '../../src/gate/review/answers.ts';
import { NODE } from '../support/cli.ts';
import { agentScript, eventually, governed } from './support.ts';

const QUESTION = '? [y/c/h/n] ';

/** Runs `body` in a real pseudo-terminal, with `call(tool, args)` printing each verdict. */
async function atTerminal(body, shell = (agent) => agent) {
  const script = `const call = async (tool, args = {}) => { const v = await gate.decide({ tool, args, agent: 'Billing' }); console.log('<' + tool + ' ' + v.reasonCode + '>', v.reason); };\n${body}`;
  const site = await governed('default: review', { files: { 'agent.cjs': agentScript(script, { prompt: true }) } });
  const { child, output, done } = site.start(['script', '-qec', shell(`"${NODE}" agent.cjs`), '/dev/null'], {
    keepStdin: true,
    env: { NO_COLOR: '1', SHELL: '/bin/sh' },
  });
  const questions = () => output.stdout.split(QUESTION).length - 1;
  const type = (text) => child.stdin.write(text);
  return {
    ...site,
    done,
    type,
    questions,
    shows: (text) => eventually(() => expect(output.stdout).toContain(text)),
    answer: async (nth, line) => {
      await eventually(() => expect(questions()).toBe(nth));
      type(`${line}\n`);
    },
  };
}

describe.runIf(process.platform === 'linux')('the prompt', () => {
  test('shows the call, takes yes and no, and asks again after anything else', async () => {
    const { answer, done, events } = await atTerminal(
      `await call('refund', { amount: 500, note: '\\x1b[2J' }); await call('wire');`,
    );
    await answer(1, 'maybe');
    await answer(2, 'Y');
    await answer(3, 'n too much');
    const { stdout, status } = await done;
    for (const part of [
      'may Billing call refund?',
      'amount: 500',
      'refund with any arguments',
      '<refund permit.approved>',
      '<wire deny.rejected> A reviewer denied it: too much',
    ]) {
      expect(stdout).toContain(part);
    }
    expect([status, stdout.includes('\x1b[2J')]).toEqual([0, false]);
    expect(events().map(({ event }) => event)).toEqual([
      'approval.requested',
      'approval.approved',
      'approval.requested',
      'approval.denied',
    ]);
  });

  test('asks one question at a time, and none that an answer has covered', async () => {
    const { answer, done, questions } = await atTerminal(
      `await Promise.all([1, 2, 3].map((n) => call('search', { n }))); await call('search');`,
    );
    await answer(1, 'c');
    expect((await done).stdout.match(/<search permit.approved>/g)).toHaveLength(4);
    expect(questions()).toBe(1);
  });

  test('takes nothing that was typed before it asked, and gives way to an answer from elsewhere', async () => {
    const body = `console.log('ready'); while (!require('fs').existsSync('go')) await new Promise((r) => setTimeout(r, 10)); await call('refund');`;
    const { shows, type, write, pending, operator, done } = await atTerminal(body);
    await shows('ready');
    type('n typed ahead\n');
    await shows('typed ahead');
    write('go', '');
    await shows(QUESTION);
    await approve(operator, (await pending())[0].token);
    expect((await done).stdout).toContain('<refund permit.approved>');
  });

  const READS = `const lines = require('readline').createInterface({ input: process.stdin });
    lines.once('line', (line) => { console.log('agent heard', line); lines.close(); });`;

  test.each([
    ['reads', `${READS} await call('refund');`],
    ['starts to read', `setTimeout(() => { ${READS} }, 400); await call('refund');`],
  ])('leaves the terminal to an agent that %s it', async (_, body) => {
    const { shows, type, pending, operator, done } = await atTerminal(body);
    await shows('To allow it: governor approvals approve');
    type('y\n');
    await shows('agent heard y');
    await approve(operator, (await pending())[0].token);
    expect((await done).stdout).toContain('<refund permit.approved>');
  });

  test('is shown when the input is a pipe, and after the agent has finished reading', async () => {
    const piped = await atTerminal(`await call('refund');`, (agent) => `echo data | ${agent}`);
    const finished = await atTerminal(
      `${READS} console.log('ready'); await require('events').once(lines, 'close'); await call('refund');`,
    );
    await finished.shows('ready');
    finished.type('task\n');
    for (const { answer, done } of [piped, finished]) {
      await answer(1, 'h');
      expect((await done).stdout).toContain('<refund permit.approved>');
    }
  });

  test('is not shown by a background job, which reading would stop', async () => {
    const { shows, questions, pending, operator, done } = await atTerminal(
      `await call('refund');`,
      (agent) => `set -m; ${agent} & wait`,
    );
    await shows('To allow it');
    await approve(operator, (await pending())[0].token);
    expect((await done).stdout).toContain('<refund permit.approved>');
    expect(questions()).toBe(0);
  });

  test('lets Ctrl-C end the agent', async () => {
    const { shows, type, done, pending } = await atTerminal(`await call('refund');`);
    await shows(QUESTION);
    type('\x03');
    expect((await done).status).toBe(130);
    await pending(0);
  });
});
