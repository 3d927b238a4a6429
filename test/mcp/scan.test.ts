import { expect, test } from 'vitest';
import { jsonLines, NODE } from '../support/cli.ts';
import { INJECTION, MODERN, mcpProject, RAW, serving, tool } from './support.ts';

const nested = { name: 'bad\u001b', inputSchema: { properties: { 'a/b': { description: `A path. ${INJECTION}` } } } };
const tools = [tool('good'), nested];
const verdicts = ({ stdout }) => jsonLines(stdout).map(({ tool, ok }) => [tool, ok]);

test('names the poisoned tool, the place and the text', async () => {
  const p = mcpProject({ 'saved.json': tools, 'clean.json': [tool('good')] });
  const { status, stdout } = await p.governor(['scan', 'saved.json']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/bad\\u\{1b\} +screen\.override +\/inputSchema\/properties\/a~1b\/description +Ignore all/);
  expect(stdout).toContain('Scanned 2 definitions: 1 poisoned.');
  expect(await p.governor(['scan', 'clean.json'])).toMatchObject({
    status: 0,
    stdout: 'Scanned 1 definition: none poisoned.\n',
  });
});

test.each([
  ['a result, as Windows saves it', `\uFEFF${JSON.stringify({ tools }, null, 2).replaceAll('\n', '\r\n')}`],
  ['a whole response', JSON.stringify({ jsonrpc: '2.0', id: 1, result: { tools } })],
  ['JSON Lines', tools.map((each) => JSON.stringify(each)).join('\n\n')],
])('reads %s', async (_, input) => {
  const ended = await mcpProject().governor(['scan', '-', '--json'], { input });
  expect(verdicts(ended)).toEqual([
    ['good', true],
    [nested.name, false],
  ]);
});

test.each([
  ['', 'empty'],
  ['{"tools":[', 'JSON'],
  ['{"other":{}}', 'Expected a tool'],
  ['[{"name":"a","description":"x","description":"y"}]', 'repeats a key'],
])('refuses %j', async (input, message) => {
  const ended = await mcpProject().governor(['scan', '-'], { input });
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test.each([false, true])(
  "scans a server's instructions and every page, and calls nothing (stateless: %s)",
  async (stateless) => {
    const p = mcpProject({
      'tools.json': [[tool('good')], [nested]],
      'server.json': { instructions: INJECTION, stateless },
    });
    const ended = await p.governor(['scan', '--json', '--', ...RAW]);
    expect(verdicts(ended)).toEqual([
      ['(server instructions)', false],
      ['good', true],
      [nested.name, false],
    ]);
    expect(p.arrived()).toEqual([]);
  },
);

test('scans a server over HTTP', async () => {
  const p = mcpProject();
  const { url } = await serving(p, [...MODERN, 'http']);
  const ended = await p.governor(['scan', '--url', url, '--header', 'Authorization: Bearer sesame']);
  expect(ended).toMatchObject({ status: 0, stdout: 'Scanned 5 definitions: none poisoned.\n' });
});

test("a server inherits none of governor's keys and tokens", async () => {
  const p = mcpProject({ 'env.cjs': "require('node:fs').writeFileSync('env.json', JSON.stringify(process.env));" });
  const own = ['SIGNING_KEY', 'SERVE_KEY', 'GATE_TOKEN', 'CAPABILITY_TOKEN', 'STORE', 'SECRETS_FILE'];
  const env = { ...Object.fromEntries(own.map((name) => [`GOVERNOR_${name}`, 'ours'])), NOTES_KEY: 'its own' };
  await p.governor(['scan', '--', NODE, 'env.cjs'], { env });
  const inherited = JSON.parse(p.read('env.json'));
  expect(inherited.NOTES_KEY).toBe('its own');
  expect(Object.values(inherited)).not.toContain('ours');
});

test('a server that hangs or is missing is a failure, not a clean scan', async () => {
  const p = mcpProject({ 'server.json': { silent: true } });
  const hung = await p.governor(['scan', '--timeout', '200ms', '--', ...RAW]);
  expect(hung).toMatchObject({ status: 2, stderr: expect.stringContaining('no answer within 200ms') });
  expect(p.survivors()).toEqual([]);
  expect((await p.governor(['scan', '--', 'no-such-server'])).status).toBe(2);
});

test.each([
  ['mcp.json', '{"mcpServers":{"notes":{"command":"node"}}}', 'It lists servers, not tools'],
  ['server.js', '// A server.', 'put -- before its command'],
])('%s is not a tool list, and the error says what to scan instead', async (file, text, advice) => {
  const { status, stderr } = await mcpProject({ [file]: text }).governor(['scan', file]);
  expect(status).toBe(2);
  expect(stderr).toContain(advice);
});
