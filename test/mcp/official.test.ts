import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NODE } from '../support/cli.ts';
import { connect, mcpProject, official, proxied, textOf } from './support.ts';

async function bothWays(p, server: string[], tour) {
  const [direct, governed] = await Promise.all([connect(p, server), connect(p, proxied('--', ...server))]);
  expect(await tour(governed)).toEqual(await tour(direct));
  return governed;
}

test('server-everything behaves through the proxy as it does directly', async () => {
  const calls = {
    echo: { message: 'hi' },
    'get-sum': { a: 1.5, b: 2 },
    'get-tiny-image': {},
    'get-annotated-message': { messageType: 'error', includeImage: true },
    'get-structured-content': { location: 'Chicago' },
    'get-resource-links': { count: 2 },
    'trigger-sampling-request': { prompt: 'hello' },
    'trigger-elicitation-request': {},
    'no-such-tool': {},
  };
  await bothWays(mcpProject(), [NODE, official('server-everything')], async (client) => {
    const seen = [client.getInstructions(), client.getServerCapabilities(), await client.ping()];
    seen.push(await client.listTools(), await client.listPrompts(), await client.listResourceTemplates());
    for (const [name, args] of Object.entries(calls))
      seen.push(await client.callTool({ name, arguments: args }).catch(String));
    const { resources } = await client.listResources();
    for (const { uri } of resources) seen.push(await client.readResource({ uri }));
    seen.push(await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }));
    seen.push(await client.readResource({ uri: 'demo://missing' }).catch(String));
    const long = { name: 'trigger-long-running-operation', arguments: { duration: 0.1, steps: 2 } };
    seen.push(await client.callTool(long, { onprogress: (step) => step.progress === 1 && seen.push(step) }));
    expect(resources).not.toEqual([]);
    return seen;
  });
});

test('server-filesystem behaves as it does directly, and path rules hold', async () => {
  const rules = '[{ effect: block, paths: ["**/.env*"] }, { effect: block, paths: ["locked/**"], access: write }]';
  const p = mcpProject({
    'security.yaml': `apiVersion: governor/v1\ndefault: allow\nrules: ${rules}\n`,
    '.env': 'MODE=test',
    'locked/a.txt': 'kept',
  });
  const at = (name: string) => join(p.dir, name);
  const client = await bothWays(p, [NODE, official('server-filesystem'), p.dir], async (client) => [
    await client.listTools(),
    await client.callTool({ name: 'write_file', arguments: { path: at('b.txt'), content: 'one' } }),
    await client.callTool({
      name: 'edit_file',
      arguments: { path: at('b.txt'), edits: [{ oldText: 'one', newText: 'two' }] },
    }),
    await client.callTool({ name: 'read_text_file', arguments: { path: at('locked/a.txt') } }),
    await client.callTool({ name: 'list_directory', arguments: { path: at('locked') } }),
    await client.callTool({ name: 'read_text_file', arguments: { path: at('missing.txt') } }),
  ]);

  for (const [name, args] of [
    ['read_text_file', { path: at('.env') }],
    ['read_text_file', { path: 'locked/../.env' }],
    ['read_multiple_files', { paths: [at('b.txt'), at('.env')] }],
    ['write_file', { path: at('locked/a.txt'), content: 'lost' }],
    ['edit_file', { path: at('locked/a.txt'), edits: [{ oldText: 'kept', newText: 'lost' }] }],
    ['create_directory', { path: at('locked/new') }],
    ['move_file', { source: at('b.txt'), destination: at('locked/b.txt') }],
    ['move_file', { source: at('locked'), destination: at('unlocked') }],
  ]) {
    expect(textOf(await client.callTool({ name, arguments: args })), name).toContain('deny.default_or_forbid');
  }
  expect(p.read('locked/a.txt')).toBe('kept');
  expect(existsSync(at('locked/b.txt'))).toBe(false);
});
