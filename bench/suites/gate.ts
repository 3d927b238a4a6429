import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGate, loadPolicy } from 'agent-governor';
import { readConfig } from '../../src/config.ts';
import { halt, resume } from '../../src/gate/halt.ts';
import { asLocalOperator } from '../../src/gate/operator.ts';
import { approve, listApprovals } from '../../src/gate/review/answers.ts';
import { median, report, scratch, timeInF } from '../measure.ts';

const POLICY = `apiVersion: governor/v1
rules:
  - { effect: allow, resource: [search_docs, fetch] }
  - { effect: allow, resource: charge, limit: { sum: args.amount, max: 1000000000, per: 24h } }
  - { effect: review, resource: refund }
`;
const MARKS = `  - { effect: allow, resource: browse, mark: untrusted }
  - { effect: review, resource: reply, after: untrusted }
`;
const clock = () => performance.timeOrigin + performance.now();

if (process.send) await operate(process.argv[2]);
else await measure();

/** The person, in a process of their own. Each reply is the time just before the act. */
function operate(home: string) {
  return asLocalOperator(readConfig({ home }), async (operator) => {
    for (;;) {
      const [act] = await once(process, 'message');
      if (act === 'end') return process.disconnect();
      await sleep(Math.random() * 50);
      const [request] = await listApprovals(operator.store);
      const time = clock();
      await (act === 'approve' ? approve(operator, request.token) : (act === 'halt' ? halt : resume)(operator, {}));
      process.send(time);
    }
  });
}

async function open(text: string) {
  const home = scratch();
  const file = join(scratch(), 'security.yaml');
  writeFileSync(file, text);
  return { home, gate: await createGate({ policy: await loadPolicy(file, { home }), home }) };
}

async function timeCall(name: string, gate, call, count: number, goal = {}) {
  const { f } = await timeInF(count, async () => {
    for (let n = 0; n < count; n++)
      if ((await gate.decide(call)).decision !== 'permit') throw new Error(`${name} was refused`);
  });
  report(name, f, 'F', goal);
}

async function reportGrowth(gate) {
  const heapAfter = async (round: string) => {
    for (let n = 0; n < 10_000; n++) await gate.decide({ tool: 'browse', conversation: { id: round + n } });
    gc();
    return process.memoryUsage().heapUsed;
  };
  const before = await heapAfter('warm');
  report('heap kept for each marked conversation', ((await heapAfter('more')) - before) / 10_000, 'bytes', {
    atMost: 16,
  });
}

async function measure() {
  const { gate, home } = await open(POLICY);
  const small = { tool: 'search_docs', args: { query: 'refund policy' } };
  await timeCall('decide and record a small call', gate, small, 10_000, { atMost: 3 });
  await timeCall('a call under a limit', gate, { tool: 'charge', args: { amount: 1.5 } }, 2000, { atMost: 20 });
  await timeCall(
    'a fetch, checked for secret flow',
    gate,
    { tool: 'fetch', args: { url: 'https://example.com/a' } },
    2000,
  );

  const marked = await open(POLICY + MARKS);
  await timeCall('a small call, under a policy with marks', marked.gate, small, 10_000, { atMost: 3 });
  await reportGrowth(marked.gate);
  await marked.gate.close();

  const page = 'Refunds are paid to the original card within five working days of the return arriving.\n'.repeat(120);
  const screened = await timeInF(200, async () => {
    for (let n = 0; n < 200; n++) await gate.screenResult(small, page);
  });
  report('screen a result and look for secrets in it', screened.f / (page.length / 1024), 'F/KB', { atMost: 1.8 });

  const person = fork(import.meta.filename, [home], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const act = async (name: string) => {
    person.send(name);
    return (await once(person, 'message'))[0] as number;
  };
  const approvals = [];
  const halts = [];
  for (let round = 0; round < 9; round++) {
    let answered = Promise.resolve(Number.NaN);
    await gate.decide({ tool: 'refund', args: { round } }, { onWait: () => (answered = act('approve')) });
    approvals.push(clock() - (await answered));
    const halting = act('halt');
    while ((await gate.decide(small)).decision === 'permit') await sleep(1);
    halts.push(clock() - (await halting));
    await act('resume');
  }
  person.send('end');
  report('from approval in another process to the verdict', median(approvals), 'ms', { atMost: 100 });
  report('from halt in another process to the first denial, worst of 9', Math.max(...halts), 'ms', { atMost: 250 });
  await gate.close();
}
