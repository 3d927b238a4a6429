import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { openAudit } from '../../src/audit/writer.ts';
import { evaluate, fallbackPolicy } from '../../src/policy/index.ts';
import { jsonLines, project, ROOT } from '../support/cli.ts';
import { ALLOWED, BLOCKED, expectAll, policyOf, REVIEWED, rules } from './support.ts';

const EXAMPLE = readFileSync(join(ROOT, 'security.example.yaml'), 'utf8');
const shell = (command: string) => ({ tool: 'run_command', args: { command } });

describe('check', () => {
  test('explains each part, and its suggestion works', async () => {
    const text = rules('block', 'effect: allow, commands: pwd');
    const { governor, home } = project({ 'security.yaml': text });
    const line = `pwd && touch "it's *"`;
    const { status, stdout } = await governor(['check', 'run_command', JSON.stringify({ command: line })]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/command +pwd +allow security.yaml:3\ncommand +touch .* none/);
    const amended = policyOf(text + stdout.split('rules:\n')[1]);
    expect([amended.shell(line), amended.shell(`touch "it's x"`)]).toEqual([ALLOWED, BLOCKED]);
    expect(existsSync(home)).toBe(false);
  });

  test('--json is the verdict, with an exception suggested for a black call', async () => {
    const { governor } = project({ 'security.yaml': 'default: allow' });
    const { stdout } = await governor(['check', '--json', 'run_command', '{"command":"mkfs.ext4 /dev/sdb"}']);
    const suggestion = { exceptions: [{ finding: 'device.wipe', commands: ['mkfs.ext4 /dev/sdb'] }] };
    expect(JSON.parse(stdout)).toMatchObject({
      decision: 'deny',
      reasonCode: 'deny.risk',
      tier: 'black',
      rule: null,
      suggestion,
    });
  });

  test('--stdin answers every line, bad ones too', async () => {
    const { governor } = project({ 'security.yaml': EXAMPLE });
    const input =
      '\ufeff{"tool":"search_docs"}\r\n\r\nnonsense\n{"tool":"read_a","arguments":{}}\n{"tool":"refund","args":{"currency":"EUR"}}';
    const { status, stdout, stderr } = await governor(['check', '--stdin'], { input });
    expect(jsonLines(stdout).map(({ reasonCode }) => reasonCode)).toEqual([
      ALLOWED,
      'deny.error',
      'deny.error',
      REVIEWED,
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('line 3')]);
  });
});

describe('validate and test', () => {
  test('the example passes its own tests, and the JSON Schema agrees with the parser', async () => {
    const { governor } = project({ 'security.yaml': EXAMPLE });
    const [valid, tested] = await Promise.all([
      governor(['policy', 'validate', '--json']),
      governor(['policy', 'test']),
    ]);
    expect(JSON.parse(valid.stdout)).toMatchObject({ ok: true, warnings: [] });
    expect(tested).toMatchObject({ status: 0, stdout: expect.stringContaining('10 of 10 tests passed') });

    const schema = JSON.parse(readFileSync(join(ROOT, 'dist/security.schema.json'), 'utf8'));
    const validator = new AjvJsonSchemaValidator().getValidator(schema);
    expectAll((text) => validator(parse(text)).valid, {
      [EXAMPLE]: true,
      'rules: [{ effect: PERMIT, kind: [Shell] }]': true,
      'rules: [{ effect: alow }]': false,
      'rules: [{ resource: a }]': false,
      'rules: [{ effect: allow, tool: a }]': false,
    });
  });

  test('faults and failed tests exit 1 with their lines', async () => {
    const { governor } = project({ 'bad.yaml': 'rule: []', 'security.yaml': 'tests:\n  - { tool: a, expect: allow }' });
    const [invalid, failed] = await Promise.all([
      governor(['policy', 'validate', 'bad.yaml']),
      governor(['policy', 'test']),
    ]);
    expect(invalid).toMatchObject({
      status: 1,
      stderr: 'governor: bad.yaml:1:1: Unknown key "rule". Did you mean "rules"?\n',
    });
    expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining('FAIL  security.yaml:2') });
  });
});

/** A project whose audit holds these calls as observe mode records them. */
function observed(calls: object[]) {
  const place = project();
  const policy = fallbackPolicy('review', { home: place.home, launchFolder: place.dir });
  const audit = openAudit({ home: place.home });
  for (const { agentId = 'bot', outcome, principal, ...call } of calls as any[]) {
    const enforced = evaluate(policy, call);
    const verdict = { ...enforced, decision: 'permit', reasonCode: 'permit.observed', observed: enforced, ...outcome };
    audit.recordDecision({ agentId, call, verdict, principal, policyDigest: policy.digest });
  }
  audit.close();
  return place;
}

describe('learn', () => {
  test('allows what was ordinary, reviews what was red, and never learns black or refused calls', async () => {
    const { governor, write } = observed([
      ...['git status -s', 'npm run build && ls dist', 'rm a.o', 'curl https://docs.example.com/a'].map(shell),
      ...['git push origin main', 'rm -rf /data/old', 'mkfs.ext4 /dev/sda'].map(shell),
      { tool: 'search_docs', args: { query: 'a' } },
      { tool: '*', args: {} },
      { tool: 'read_file', args: { path: 'app/[id]/page.ts' } },
      { tool: 'fetch', server: 'web', args: { url: 'https://example.com/a' } },
      { tool: 'delete_user', args: {} },
      { tool: 'refund', args: {}, outcome: { decision: 'deny', reasonCode: 'deny.rejected' } },
    ]);
    write('security.yaml', '');
    const { stdout, stderr } = await governor(['policy', 'learn']);
    expect(stderr).toContain('1 call of the black tier');
    expect(stdout).not.toContain('mkfs');
    const learnt = policyOf(stdout);
    expect(learnt.policy.source.document.warnings).toEqual([]);
    expectAll(learnt.shell, {
      'git status --short; ls src': ALLOWED,
      'rm b.o': ALLOWED,
      'curl https://docs.example.com/b': ALLOWED,
      'curl https://example.org': BLOCKED,
      'npm run deploy': BLOCKED,
      'git commit': BLOCKED,
      'git push origin next': REVIEWED,
      'rm -rf /data/new': REVIEWED,
    });
    expectAll(learnt.code, { search_docs: ALLOWED, delete_user: REVIEWED, refund: BLOCKED, other: BLOCKED });
    expectAll((path) => learnt.code('read_file', { path }), { 'app/[id]/b.ts': ALLOWED, 'app/i/b.ts': BLOCKED });
    expectAll((url) => learnt.code('fetch', { url }, { server: 'web' }), {
      'https://example.com/b': ALLOWED,
      'https://example.org': BLOCKED,
    });

    write('security.yaml', stdout);
    const changes = jsonLines((await governor(['policy', 'replay', '--json'])).stdout);
    expect(changes.map(({ now }) => now.decision)).toEqual(['defer', 'defer', 'deny', 'defer', 'deny']);
  });

  test('a real agent that was observed then runs under what was learnt', async () => {
    const { governor, write } = project({
      'agent.mjs': readFileSync(join(ROOT, 'examples/support-agent/agent.js'), 'utf8'),
    });
    const run = (...flags: string[]) => governor(['run', ...flags, '--', 'node', 'agent.mjs']);
    expect((await run('--observe')).stdout).toContain('search_docs, read_order, notify.send, shell.exec');
    write('security.yaml', (await governor(['policy', 'learn'])).stdout);
    const { stdout, stderr } = await run('--defer-timeout', '0');
    expect(stdout).toContain('tools that ran: search_docs, read_order, shell.exec');
    expect(stderr).toContain(REVIEWED);
  });

  test('widens the names of scripts only once there are many', async () => {
    const scripts = Array.from({ length: 11 }, (_, index) => `python check_${index}.py`);
    const { governor } = observed([...scripts, 'node build.js'].map(shell));
    expectAll(policyOf((await governor(['policy', 'learn'])).stdout).shell, {
      'python new.py -v': ALLOWED,
      'python -mother.py': BLOCKED,
      'node build.js': ALLOWED,
      'node new.js': BLOCKED,
    });
  });

  test('does not mix agents, and says when there is nothing to learn from', async () => {
    const { governor } = observed([{ tool: 'a' }, { tool: 'b', agentId: 'other' }]);
    const learn = (...flags: string[]) => governor(['policy', 'learn', '--json', ...flags]);
    const [mixed, one, none] = await Promise.all([learn(), learn('--agent-id', 'other'), learn('--agent-id', 'x')]);
    expect(mixed).toMatchObject({ status: 2, stderr: expect.stringContaining('--agent-id: bot, other') });
    expect(JSON.parse(one.stdout).rules).toEqual([{ effect: 'allow', resource: ['b'] }]);
    expect(none).toMatchObject({ status: 2, stderr: expect.stringContaining('--observe') });
  });
});

test('replay follows limits and marks, and says what it cannot tell', async () => {
  const talk = (id: string) => ({ conversation: { id } });
  const { governor, write } = observed([
    ...[60, 60, 40].map((n) => ({ tool: 'refund', args: { n }, principal: 'a' })),
    { tool: 'browse', ...talk('1') },
    { tool: 'summarize', ...talk('2') },
    { tool: 'summarize', ...talk('1') },
    { tool: 'login', args: { password: 'correct-horse-battery' } },
    { tool: 'sign_in', args: { password: 'correct-horse-battery' } },
    { tool: 'admin' },
    { tool: 'admin', outcome: { decision: 'deny', reasonCode: 'deny.halted' } },
  ]);
  const text = rules(
    'allow',
    'effect: allow, resource: refund, limit: { sum: args.n, max: 100, per: 1h, by: principal }',
    'effect: allow, resource: browse, mark: web',
    'effect: review, resource: summarize, after: web',
    'effect: block, resource: login, when: size(args.password) < 12',
    'effect: block, resource: admin, unless: { when: context.isAdmin }',
  );
  write('new.yaml', `principal: context.id\n${text}`);
  const [json, table] = await Promise.all([
    governor(['policy', 'replay', 'new.yaml', '--json']),
    governor(['policy', 'replay', 'new.yaml', '--exit-code']),
  ]);
  expect(jsonLines(json.stdout).map(({ tool, now, why }) => [tool, now?.reasonCode ?? why])).toEqual([
    ['refund', 'deny.limit'],
    ['summarize', REVIEWED],
    ['login', 'its arguments were redacted'],
    ['admin', 'a rule reads `context`, which is not recorded'],
  ]);
  expect([json.status, table.status]).toEqual([0, 1]);
  expect(table.stdout).toContain('Of 9 calls, 2 would change and 2 cannot be told.');
});
