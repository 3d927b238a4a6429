import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, project } from '../support/cli.ts';

const SDK = "import * as sdk from '@openai/agents';\n";
const tools = (...names: string[]) => names.map((name) => `sdk.tool({ name: '${name}', execute() {} });\n`).join('');

/** Runs `init`, and checks that what it wrote is a valid policy without warnings. */
async function init(files: Record<string, string>) {
  const app = project(files);
  const run = await app.governor(['init', '--json']);
  expect(run).toMatchObject({ status: 0, stderr: '' });
  const validation = await app.governor(['policy', 'validate']);
  expect(validation).toMatchObject({ status: 0, stderr: '' });
  expect(validation.stdout).not.toMatch(/warning:/i);
  const report = JSON.parse(run.stdout);

  async function expectDecisions(cases: [decision: string, tool: string, args?: object, more?: object][]) {
    const input = cases.map(([, tool, args = {}, more]) => `${JSON.stringify({ tool, args, ...more })}\n`).join('');
    const verdicts = jsonLines((await app.governor(['check', '--stdin', '--json'], { input })).stdout);
    expect(cases.map(([, ...call], index) => [verdicts[index]?.decision, ...call])).toEqual(cases);
  }
  return { app, expectDecisions, names: report.tools.map(({ name }) => name).sort(), unresolved: report.unresolved };
}

describe('the policy is quiet on reads and careful with the rest', () => {
  test('a customer-service agent', async () => {
    const reads = [
      'faq_lookup_tool',
      'get_refund_status',
      'order_status',
      'track_package',
      'calculate_shipping',
      'searchDocs',
    ];
    const risky = ['update_seat', 'cancel_flight', 'refund', 'process_refund', 'send_email', 'delete_account'];
    risky.push('find_and_book', 'check_in', 'get_password', 'reset_password', 'place_order', 'issue_credit');
    const { expectDecisions, unresolved } = await init({
      'agent.js': `${SDK}${tools(...reads, ...risky, 'frobnicate')}
        sdk.tool({ name: 'get_statement', needsApproval: true, execute() {} });
        const billing = new sdk.Agent({ name: 'Billing Agent', tools: [sdk.webSearchTool(), sdk.codeInterpreterTool()] });
        const triage = sdk.Agent.create({ name: 'Triage', handoffs: [billing], tools: [billing.asTool({ toolName: 'ask_billing' })] });
        billing.handoffs.push(triage);`,
    });
    expect(unresolved).toEqual([]);
    await expectDecisions([
      ...[...reads, 'ask_billing'].map((name) => ['permit', name]),
      ...[...risky, 'get_statement'].map((name) => ['defer', name]),
      ['permit', 'transfer_to_Billing_Agent', {}, { kind: 'handoff' }],
      ['permit', 'transfer_to_Triage', {}, { kind: 'handoff' }],
      ['permit', 'web_search', {}, { kind: 'hosted' }],
      ['deny', 'code_interpreter', {}, { kind: 'hosted' }],
      ['deny', 'frobnicate'],
      ['deny', 'get_something_added_later'],
    ]);
  });

  test('a coding agent', async () => {
    const shell = (command: string) => ['shell', { commands: [command] }, { kind: 'shell' }];
    const { expectDecisions } = await init({
      'package.json': JSON.stringify({ scripts: { test: 'vitest', lint: 'oxlint', deploy: 'ship' } }),
      'agent.ts': `${SDK}${tools('read_file', 'write_file', 'run_command', 'run_sql')}
        import { exec, execFile } from 'node:child_process';
        import { promisify } from 'node:util';
        const sh = promisify(exec);
        const helper = (line: string) => sh(line);
        sdk.tool({ name: 'check_build', execute: ({ line }) => helper(line) });
        sdk.tool({ name: 'search_code', execute: ({ query }) => execFile('rg', [query]) });
        sdk.shellTool({ shell });
        sdk.applyPatchTool({ editor });`,
    });
    await expectDecisions([
      ['permit', ...shell('cat a.ts && ls src | wc -l')],
      ['permit', ...shell('npm test 2>&1 | tail -20')],
      ['permit', ...shell('npm run lint')],
      ['defer', ...shell('npm run deploy')],
      ['permit', ...shell('node --version')],
      ['permit', ...shell('npm test -- --run refunds')],
      ['defer', ...shell('npm test && touch x')],
      ['defer', ...shell('npm test | tail -1 > src/a.ts')],
      ['defer', ...shell('grep x a > src/a.ts')],
      ['defer', ...shell('npm test > /tmp/log')],
      ['permit', ...shell('npm test 2>/dev/null')],
      ['defer', ...shell('git push --force')],
      ['defer', 'apply_patch', { type: 'update_file', path: 'a.ts', diff: '' }, { kind: 'patch' }],
      ['permit', 'run_command', { command: 'cat README.md' }],
      ['defer', 'run_command', { command: 'python job.py' }],
      ['permit', 'read_file', { path: 'src/a.ts' }],
      ['defer', 'read_file', { path: '.env' }],
      ['defer', 'write_file', { path: 'src/a.ts', content: '' }],
      ['permit', 'run_sql', { sql: 'select 1' }],
      ['defer', 'run_sql', { sql: 'update t set a = 1 where id = 2' }],
      ['permit', 'search_code', { query: 'x' }],
      ['defer', 'check_build', { line: 'x' }],
    ]);
  });

  test('an agent with MCP servers', async () => {
    const { expectDecisions } = await init({
      'agent.mjs': `${SDK}new sdk.MCPServerStdio({ name: 'Files, local', fullCommand: 'node files.js' });
        sdk.hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://example.com' });`,
      '.mcp.json': JSON.stringify({ mcpServers: { notes: {} } }),
    });
    await expectDecisions([
      ['permit', 'read_text_file', { path: 'a.txt' }, { server: 'Files, local' }],
      ['defer', 'write_file', { path: 'a.txt' }, { server: 'Files, local' }],
      ['permit', 'search_pages', {}, { server: 'wiki' }],
      ['defer', 'wipe_notes', {}, { server: 'notes' }],
      ['deny', 'read_text_file', { path: 'a.txt' }, { server: 'another' }],
    ]);
  });
});

describe('finding names', () => {
  test('through imports, constants, factories and loops, in every dialect', async () => {
    const { names, unresolved } = await init({
      'src/names.ts': `export enum Tool { A = 'get_a' }
        export const NAMES = Object.freeze({ b: 'get_b' } as const);
        export default 'get_c';`,
      'src/sdk/index.ts': `export * from '@openai/agents'; export { tool as define } from '@openai/agents'; export * from '../names.js';`,
      'src/names.json': '{ "d": "get_d" }',
      'src/tools.ts': `\ufeffimport { define, tool as make, Tool } from '@/sdk';\r
        import c, { NAMES } from './names.js';
        import json from './names.json' with { type: 'json' };
        const verb = <string>'get';
        const base = { name: verb + '_e' } satisfies object;
        define({ name: Tool.A }); make<object>({ name: NAMES.b }); make({ name: c }); make({ name: json.d });
        make({ ...base, description: '' });
        export const factory = (name: string) => make({ name: \`\${verb}-\${name}\` });
        for (const [name] of Object.entries({ get_f: 1 })) make({ name });
        async function get_g() {}
        make({ execute: get_g });
        @sealed class Unrelated { tool(make) { make({ name: 'shadowed' }); } }
        // make({ name: 'in_a_comment' })`,
      'src/view.tsx': `import { factory } from './tools'; factory('h'); ['i', 'j'].map(factory); export const view = <p>tool</p>;`,
      'lib/names.cjs': `module.exports = { k: 'get_k' };`,
      'lib/tools.cjs': `const { tool: t } = require('@openai/agents'); const agents = require('@openai/agents-core');
        t({ name: require('./names.cjs').k }); (0, agents.tool)({ name: 'get_l' });
        import('@openai/agents').then(async () => (await import('@openai/agents')).tool({ name: 'get_m' }));`,
      'server.js': `import { governedTool } from 'agent-governor'; governedTool('get_n', () => {});
        server.registerTool('get_o', {}, () => {});`,
      'agents.js': `${SDK}const agent = (name) => new sdk.Agent({ name });
        new sdk.Agent({ handoffs: [agent('P'), sdk.handoff(agent('Q'), { toolNameOverride: 'to_q' })] });`,
      'dist/tools.js': SDK + tools('built'),
      'src/tools.test.ts': SDK + tools('tested'),
      'node_modules/x/index.js': SDK + tools('installed'),
    });
    expect(names).toEqual([...'abcdefghijklmno'.split('').map((letter) => `get_${letter}`), 'to_q', 'transfer_to_P']);
    expect(unresolved).toEqual([]);
  });

  test("a sandbox agent's own tools", async () => {
    const source = "import { SandboxAgent } from '@openai/agents/sandbox'; new SandboxAgent({ name: 'a' });";
    expect((await init({ 'a.js': source })).names).toEqual([
      'apply_patch',
      'exec_command',
      'view_image',
      'write_stdin',
    ]);
  });

  test('it says what it could not resolve, and runs nothing', async () => {
    const { app, names, unresolved, expectDecisions } = await init({
      'a.js': `${SDK}sdk.tool({ name: process.env.NAME });
        let name = 'get_a'; name = other(); sdk.tool({ name });
        const a = b, b = a; sdk.tool({ name: a });
        new sdk.MCPServerStdio({ command: 'node' });
        new sdk.Agent({ handoffs: load() });
        new sdk.Agent({ tools: [...require('kit').tools] });
        require('other-framework').tool({ name: 'get_b' });
        require('node:fs').writeFileSync('ran', '');`,
      'broken.ts': 'const tool = {{{',
    });
    expect(names).toEqual([]);
    expect(unresolved.map(({ where }) => where)).toEqual([
      ...[2, 3, 4, 5, 6, 7, 8].map((line) => `a.js:${line}`),
      'broken.ts',
    ]);
    expect(app.read('security.yaml')).toContain('#   a.js:2: ');
    expect(existsSync(join(app.dir, 'ran'))).toBe(false);
    await expectDecisions([
      ['deny', 'get_a'],
      ['permit', 'list_notes', {}, { server: 'stdio: node' }],
      ['permit', 'transfer_to_x', {}, { kind: 'handoff' }],
    ]);
  });

  test('names stay text in the policy', async () => {
    const { expectDecisions } = await init({
      'package.json': '{ "name": "true" }',
      'odd\ndefault: allow.js': `${SDK}${tools('get_*', '404', 'get: #x')}new sdk.MCPServerStdio({ name: '*\\n- {}' });`,
    });
    await expectDecisions([
      ['deny', 'get_other'],
      ['deny', 'get_other', {}, { server: 'any' }],
      ['permit', 'get___x'],
    ]);
  });
});

describe('the file', () => {
  test('is never replaced without --force', async () => {
    const app = project({ 'security.yaml': '# mine', 'a.js': SDK + tools('get_a') });
    expect(await app.governor(['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
    const { stdout } = await app.governor(['init', '--print']);
    expect(app.read('security.yaml')).toBe('# mine');
    expect((await app.governor(['init', '--force'])).stdout).toMatch(/get_a +allow +reads +a\.js:2/);
    expect(app.read('security.yaml')).toBe(stdout);
  });

  test('blocks everything when nothing is found', async () => {
    const { expectDecisions } = await init({});
    await expectDecisions([['deny', 'get_a']]);
  });

  test('a folder that is not there is named', async () => {
    expect(await project().governor(['init', 'nowhere'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nowhere'),
    });
  });
});
