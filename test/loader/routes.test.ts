import { expect, test } from 'vitest';
import { ALLOW_ALL, agentProject, BLOCK_ALL, fixture, IS_LATEST_SDK } from './support.ts';

test.for(['esm', 'commonjs'])('no route to a tool escapes the gate, as %s', async (format) => {
  const files = { 'routes.cjs': fixture('routes.cjs'), 'allow.yaml': ALLOW_ALL };
  const app = agentProject(BLOCK_ALL, '', files);
  const report = async (running) => {
    const { status, stdout, stderr } = await running;
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const governed = (...flags) => report(app.governor(['run', ...flags, '--', 'node', 'routes.cjs', format]));
  const [plain, blocked, allowed, observed] = await Promise.all([
    report(app.node(['routes.cjs', format])),
    governed('--agent-id', 'blocked'),
    governed('--agent-id', 'allowed', '--policy', 'allow.yaml'),
    governed('--agent-id', 'observed', '--observe'),
  ]);

  const routes = Object.keys(plain).filter((route) => IS_LATEST_SDK || plain[route] !== 'not in this SDK');
  expect(routes.length).toBeGreaterThan(20);
  for (const route of routes) {
    expect.soft(plain[route].error, route).toBeUndefined();
    // The latest SDK searches again when it restores a saved state.
    expect
      .soft(plain[route].ran, `${route} runs ungoverned`)
      .toHaveLength(IS_LATEST_SDK && route.startsWith('client tool search') ? 2 : 1);
    expect.soft(allowed[route], `${route} is unchanged when allowed`).toEqual(plain[route]);
    expect.soft(observed[route], `${route} is unchanged when observed`).toEqual(plain[route]);
    expect.soft(blocked[route].error, route).toBeUndefined();
    expect.soft(blocked[route].ran, `${route} does not run when blocked`).toEqual([]);
    expect.soft(blocked[route].events ?? [], route).not.toContain('handoff_occurred');
    expect.soft(blocked[route].events ?? [], route).not.toContain('agent_handoff');
    if (route.startsWith('client tool search')) continue;
    expect
      .soft(JSON.stringify(blocked[route].history), `${route} says why`)
      .toMatch(/deny\.default_or_forbid.*Receipt: /);
  }

  for (const agentId of ['blocked', 'allowed', 'observed']) {
    expect(
      app.decisions().filter((record) => record.agentId === agentId),
      `one record a call, ${agentId}`,
    ).toHaveLength(routes.flatMap((route) => plain[route].ran).length);
  }
  const kindsOf = (tool) => [
    ...new Set(
      app
        .decisions()
        .filter((record) => record.tool === tool)
        .map(({ kind }) => kind),
    ),
  ];
  expect(['work', 'look-up', 'shell', 'apply_patch', 'transfer_to_Billing'].map(kindsOf)).toEqual([
    ['function'],
    ['mcp'],
    ['shell'],
    ['patch'],
    ['handoff'],
  ]);
  if (IS_LATEST_SDK) expect(['exec_command', 'write_stdin'].map(kindsOf)).toEqual([['shell'], ['shell']]);
});
