import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, NODE, project } from '../support/cli.ts';
import { ALLOW_ALL, agentProject, BLOCK_ALL } from './support.ts';

const POLL = { timeout: 60_000 };
const withPolicy = (files = {}) => project({ 'security.yaml': ALLOW_ALL, ...files });

// Lingers after a signal, so that a second delivery would show.
const COUNTS_SIGNALS = `
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => { console.log(name); setTimeout(() => process.exit(7), 400); });
setInterval(() => {}, 1000);
console.log('ready', process.pid);`;

test('stdin, stdout, arguments and the exit status pass through', async () => {
  const script = 'process.stdout.write(process.argv.slice(2) + require("fs").readFileSync(0)); process.exitCode = 42';
  const app = withPolicy({ 'echo.cjs': script });
  const result = await app.governor(['run', '--', 'node', 'echo.cjs', '--policy', 'x y'], { input: '!' });
  expect(result).toMatchObject({ status: 42, stdout: '--policy,x y!' });
});

test('death by a signal is mirrored', async () => {
  const result = await withPolicy().governor([
    'run',
    '--',
    'node',
    '-e',
    'process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 9999)',
  ]);
  expect(result.signal).toBe('SIGTERM');
});

test('a missing command is 127, one that cannot be run 126, and misuse 125', async () => {
  const app = withPolicy({ 'plain.txt': '' });
  chmodSync(join(app.dir, 'plain.txt'), 0o644);
  const statusOf = async (...args: string[]) => (await app.governor(['run', ...args])).status;
  expect(
    await Promise.all([
      statusOf('--', 'no-such-program'),
      statusOf('--', './plain.txt'),
      statusOf(),
      statusOf('--defer-timeout', 'soon', 'node'),
    ]),
  ).toEqual([127, 126, 125, 125]);
});

test.for([
  ['SIGTERM', 'launcher'],
  ['SIGINT', 'launcher'],
  ['SIGTERM', 'group'],
  ['SIGHUP', 'group'],
])('%s to the %s reaches the agent once', async ([signal, target]) => {
  const app = withPolicy({ 'agent.cjs': COUNTS_SIGNALS });
  const launcher = spawn(NODE, [BIN, 'run', '--', 'node', 'agent.cjs'], { cwd: app.dir, env: app.env, detached: true });
  onTestFinished(() => void launcher.kill('SIGKILL'));
  let stdout = '';
  launcher.stdout.on('data', (text) => (stdout += text));
  await expect.poll(() => stdout, POLL).toContain('ready');
  process.kill(target === 'group' ? -Number(launcher.pid) : launcher.pid, signal);
  expect(await new Promise((resolve) => launcher.on('close', resolve))).toBe(7);
  expect(stdout.split('\n').slice(1)).toEqual([signal, '']);
});

test.runIf(process.platform === 'linux')('at a terminal the agent has the TTY, and gets Ctrl-C once', async () => {
  const app = withPolicy({
    'agent.cjs': `console.log('tty', process.stdin.isTTY, process.stdout.isTTY);${COUNTS_SIGNALS}`,
  });
  const terminal = app.start(['script', '-qec', `exec node ${BIN} run -- node agent.cjs`, '/dev/null'], {
    keepStdin: true,
    env: { NO_COLOR: '1' },
  });
  await expect.poll(() => terminal.output.stdout, POLL).toContain('ready');
  terminal.child.stdin.write('\x03');
  const { status, stdout } = await terminal.done;
  expect(stdout).toContain('tty true true');
  expect({ status, signals: stdout.match(/SIGINT/g) }).toEqual({ status: 7, signals: ['SIGINT'] });
});

test('killing the launcher outright leaves no agent behind', async () => {
  const running = withPolicy({ 'agent.cjs': COUNTS_SIGNALS }).startGovernor(['run', '--', 'node', 'agent.cjs']);
  await expect.poll(() => running.output.stdout, POLL).toContain('ready');
  running.child.kill('SIGKILL');
  // The pipes close only once the agent, which shares them, is gone.
  expect((await running.done).signal).toBe('SIGKILL');
});

test.for([
  ['a bad policy', { 'security.yaml': 'default: block\nrules:\n  - efect: allow\n' }, {}, /security\.yaml:3:5/],
  ['no policy and no terminal', {}, {}, /governor init/],
  ['an unwritable home', { 'security.yaml': ALLOW_ALL }, { GOVERNOR_HOME: '/dev/null/home' }, /GOVERNOR_HOME/],
  ['a mistyped mode', { 'security.yaml': ALLOW_ALL }, { GOVERNOR_MODE: 'enfroce' }, /enforce, observe or off/],
  ['a bad signing key', { 'security.yaml': ALLOW_ALL }, { GOVERNOR_SIGNING_KEY: 'missing.pem' }, /key/i],
] as const)('%s stops the launch', async ([, files, env, message]) => {
  const result = await project(files).governor(['run', '--', 'node', '-p', '1'], { env });
  expect(result).toMatchObject({ status: 125, stdout: '', stderr: expect.stringMatching(message) });
});

test.for([
  ['python3', 'agent.py'],
  ['bun', 'agent.ts'],
  ['deno', 'run', 'a.ts'],
  ['env', 'A=1', 'uv', 'run', 'x'],
])('%s is refused, with a pointer to the proxy', async (command) => {
  const result = await withPolicy().governor(['run', '--', ...command]);
  expect(result).toMatchObject({ status: 125, stderr: expect.stringContaining('governor proxy') });
});

const ONE_CALL = `await sdk.run(agent([tool('work')], [call('work')]), 'go'); print(ran.length);`;

test('off is announced, and governs nothing', async () => {
  const result = await agentProject(BLOCK_ALL, ONE_CALL).governor(['run', '--quiet', '--', 'node', 'agent.mjs'], {
    env: { GOVERNOR_MODE: 'off' },
  });
  expect(result).toMatchObject({
    stdout: '1\n',
    stderr: 'governor: GOVERNOR_MODE is off: nothing is checked or recorded\n',
  });
});

test('stderr has a banner, a line for each refusal, a summary, and the rules that fit no tool', async () => {
  const app = agentProject(
    `${BLOCK_ALL}agent: helpdesk\nrules:\n  - { name: typo, effect: allow, resource: wrok }\n`,
    ONE_CALL,
  );
  expect((await app.run([])).stderr.trimEnd().split('\n')).toEqual([
    'governor: enforcing security.yaml (agent helpdesk, store local)',
    expect.stringMatching(/work.*deny\.default_or_forbid/),
    expect.stringMatching(/0 permitted, 0 deferred, 1 denied; attached to .*@openai\/agents-core [\d.]+; audit in /),
    "governor: these rules fit none of the agent's tools: typo (line 5)",
  ]);
  expect((await app.run(['--quiet'])).stderr).toBe('');
});

test('the loader adds no signal listener', async () => {
  const app = agentProject(
    ALLOW_ALL,
    `${ONE_CALL} print(['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.listenerCount(name)));`,
  );
  expect((await app.run()).stdout).toBe((await app.node(['agent.mjs'])).stdout);
});

test('kill -9 inside a tool loses no decision', async () => {
  const app = agentProject(
    ALLOW_ALL,
    `
    const die = tool('die', { execute: () => process.kill(process.pid, 'SIGKILL') });
    await sdk.run(agent([tool('work'), die], [call('work'), call('work'), call('die')]), 'go');`,
  );
  expect((await app.startAgent().done).signal).toBe('SIGKILL');
  expect(app.decisions().map((record) => record.tool)).toEqual(['work', 'work', 'die']);
  expect(JSON.parse((await app.governor(['audit', 'verify', '--json'])).stdout)).toMatchObject({
    ok: true,
    entries: 3,
  });
});

test('eight first launches at once all verify', async () => {
  const app = agentProject(ALLOW_ALL, ONE_CALL);
  const runs = await Promise.all(Array.from({ length: 8 }, () => app.run()));
  expect(runs.flatMap(({ printed }) => printed)).toEqual(Array(8).fill(1));
  expect(JSON.parse((await app.governor(['audit', 'verify', '--json'])).stdout)).toMatchObject({
    ok: true,
    entries: 8,
    signed: 8,
  });
});

test('a flag whose value is missing does not take the -- for it', async () => {
  const { status, stderr } = await agentProject(ALLOW_ALL, '').governor([
    'run',
    '--agent-id',
    '--',
    'node',
    'agent.mjs',
  ]);
  expect({ status, stderr }).toMatchObject({ status: 125, stderr: expect.stringContaining('The value is missing') });
});

test("a shell call's refusal names its commands, without their arguments", async () => {
  const args = JSON.stringify({ command: 'cd api && npm install x; echo hunter2 | docker login --password-stdin' });
  const script = `await sdk.tool({ name: 'run_command', description: '', parameters: z.object({ command: z.string() }), execute: () => '' })
    .invoke(new sdk.RunContext(), ${JSON.stringify(args)}).catch(() => {});`;
  const { stderr } = await agentProject('default: block', script).run();
  expect(stderr).toContain('denied run_command [npm install; echo; docker login] (deny.default_or_forbid)');
});

test("a shell call's refusal shows no flag's value", async () => {
  const args = JSON.stringify({
    command: 'kubectl --token hunter2 get pods; npm --otp 482913 ls; docker -phunter2 ps',
  });
  const script = `await sdk.tool({ name: 'run_command', description: '', parameters: z.object({ command: z.string() }), execute: () => '' })
    .invoke(new sdk.RunContext(), ${JSON.stringify(args)}).catch(() => {});`;
  const { stderr } = await agentProject('default: block', script).run();
  expect(stderr).toContain('denied run_command [kubectl …; npm …; docker …]');
  expect(stderr).not.toMatch(/hunter2|482913/);
});
