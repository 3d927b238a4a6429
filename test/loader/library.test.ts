import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, ROOT } from '../support/cli.ts';
import { agentProject, BLOCK_ALL } from './support.ts';

const POLICY = `${BLOCK_ALL}rules:\n  - { effect: allow, resource: add, when: args.n < 10 }\n`;

function withGovernor(files: Record<string, string>) {
  const app = agentProject(
    POLICY,
    `await sdk.run(agent([tool('work')], [call('work')]), 'go'); print(ran.length);`,
    files,
  );
  mkdirSync(join(app.dir, 'node_modules'));
  symlinkSync(ROOT, join(app.dir, 'node_modules/agent-governor'));
  return app;
}

test.for([
  ['the register preload', ['--import', 'agent-governor/register', 'agent.mjs']],
  ['install()', ['main.mjs']],
] as const)('%s equals governor run', async ([, args]) => {
  const app = withGovernor({
    'main.mjs': `import { install } from 'agent-governor'; install(); await import('./agent.mjs');`,
  });
  const { stdout, stderr } = await app.node([...args]);
  expect(stdout).toBe('0\n');
  expect(stderr).toMatch(/^governor: enforcing security\.yaml.*0 permitted, 0 deferred, 1 denied/s);
  app.write('security.yaml', 'default: maybe');
  const broken = await app.node([...args]);
  expect(broken).toMatchObject({ stdout: '', stderr: expect.stringContaining('security.yaml:1') });
  expect(broken.status).not.toBe(0);
});

test('install() throws if the SDK is already loaded, unless the process is governed already', async () => {
  const app = withGovernor({
    'late.mjs': `import '@openai/agents'; import { install } from 'agent-governor'; install();`,
  });
  expect(await app.node(['late.mjs'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('loaded before governor'),
  });
  expect((await app.governor(['run', '--', 'node', 'late.mjs'])).status).toBe(0);
});

test('governedTool() gates any function, with or without a launcher, from ESM and CommonJS', async () => {
  const body = `
    const add = governedTool('add', async ({ n }) => n + 1);
    add({ n: 1 }).then((sum) => add({ n: 10 }).catch((error) => console.log(JSON.stringify([sum, error instanceof GovernorDenied]))));`;
  const app = withGovernor({
    'own.mjs': `import { governedTool, GovernorDenied } from 'agent-governor';${body}`,
    'own.cjs': `const { governedTool, GovernorDenied } = require('agent-governor');${body}`,
  });
  for (const running of [app.node(['own.mjs']), app.governor(['run', '--', 'node', 'own.cjs'])]) {
    expect(jsonLines((await running).stdout)).toEqual([[2, true]]);
  }
  expect(app.decisions()).toHaveLength(4);
});

test('governedTool() lets everything pass under GOVERNOR_MODE=off, and says so', async () => {
  const app = withGovernor({
    'own.mjs': `import { governedTool } from 'agent-governor'; console.log(await governedTool('other', () => 'ran')());`,
  });
  const { stdout, stderr } = await app.node(['own.mjs'], { env: { GOVERNOR_MODE: 'off' } });
  expect(stdout).toBe('ran\n');
  expect(stderr).toContain('GOVERNOR_MODE is off');
  expect(existsSync(app.home)).toBe(false);
});
