import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { jsonLines, NODE, project } from '../support/cli.ts';

export const POLICY = `
agent: bot
rules:
  - { effect: allow, resource: ping }
  - { effect: allow, resource: refund, limit: { calls: 100, per: 1h } }
  - { effect: review, resource: send }
`;

/** A governed process in `place`, a project with a home of its own. `verdicts` gathers all that it was told. */
export async function startReplica(storeUrl: string, place = project({ 'security.yaml': POLICY })) {
  const child = fork(join(import.meta.dirname, 'replica.cjs'), {
    cwd: place.dir,
    env: { ...place.env, GOVERNOR_STORE: storeUrl },
    execPath: NODE,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  const verdicts = [];
  let answer;
  const nextAnswer = () => new Promise<any[]>((resolve) => (answer = resolve));
  child.on('message', ({ made, verdicts: asked }: any) => {
    verdicts.push(...(asked ?? [made]));
    if (asked) answer(asked.map(({ reasonCode }) => reasonCode));
  });
  await Promise.race([nextAnswer(), exited.then(() => Promise.reject(new Error('The replica did not start.')))]);

  function ask(message: object) {
    child.send(message);
    return nextAnswer();
  }
  return {
    place,
    child,
    exited,
    verdicts,
    call: (tool: string, args = {}, times = 1) => ask({ calls: Array(times).fill({ tool, args }) }),
    keepCalling: (tool: string, everyMs: number) => ask({ calls: [{ tool }], everyMs }),
  };
}

export function operatorOf(storeUrl: string) {
  const place = project();
  const governor = (...args: string[]) => place.governor(args, { env: { GOVERNOR_STORE: storeUrl } });
  return { place, governor, json: async (...args: string[]) => jsonLines((await governor(...args, '--json')).stdout) };
}
