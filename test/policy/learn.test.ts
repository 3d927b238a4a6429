import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { evaluate, fallbackPolicy, loadPolicySync } from '../../src/policy/index.ts';
import { jsonLines, project, ROOT } from '../support/cli.ts';
import { ALLOWED, BLOCKED, expectAll, policyOf, REVIEWED, rules } from './support.ts';

const shell = (command: string) => ({ tool: 'run_command', args: { command } });

/** A project whose audit holds these calls as observe mode records them. */
function observed(calls: object[], files: Record<string, string> = {}) {
  const place = project(files);
  const options = { home: place.home, launchFolder: place.dir };
  const policy = files['security.yaml']
    ? loadPolicySync(join(place.dir, 'security.yaml'), options)
    : fallbackPolicy('review', options);
  const audit = openAudit({ home: place.home });
  for (const { agentId = 'bot', outcome, principal, ...call } of calls as any[]) {
    const enforced = evaluate(policy, call);
    const letThrough = { decision: 'permit', reasonCode: 'permit.observed', observed: enforced };
    const verdict = { ...enforced, ...(enforced.decision === 'permit' ? {} : letThrough), ...outcome };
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

describe('learning under a policy', () => {
  const publicKey = () => generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }) as string;
  const keys = { 'lead.pub': publicKey(), 'issuer.pub': publicKey() };
  const current = `agent: bot
principal: context.userId
workspace: [.]
onDeny: throw
audit: { sync: true }
approvers: { lead: lead.pub }
capabilities: { keys: [issuer.pub] }
notify: { urlEnv: HOOK }
tools: { job: { script: shell } }
exceptions: [{ finding: tool.destructive, resource: delete_*, reason: "Scratch: data." }]
tests: [{ tool: pay, args: { to: [a], n: null, o: {} }, context: { roles: [b] }, expect: deny }]
rules:
  - { effect: allow, resource: [search, unused, read_file] }
  # Finance asked for this.
  - { effect: review, resource: issue_refund, approvers: lead }
  - { effect: review, resource: credit, when: args.amount > 100 }
  - { effect: allow, resource: pay, when: args.amount <= 100 }
  - { effect: allow, resource: sms, limit: { calls: 2, per: 1m } }
  - { effect: allow, resource: fetch, hosts: "*.example.com", mark: web }
  - { effect: allow, resource: lookup, agent: Billing }
  - { effect: allow, commands: git status }
  - { effect: allow, paths: src, access: write }
  - { effect: block, paths: secrets }
  - { effect: block, kind: input, match: { text: "*card*" } }
  - { effect: review, kind: output, after: web }
`;
  const calls = [
    ...['search', 'issue_refund', 'sms', 'lookup', 'translate'].map((tool) => ({ tool, args: {} })),
    ...[20, 500].flatMap((amount) => ['pay', 'credit'].map((tool) => ({ tool, args: { amount } }))),
    ...['a.example.com', 'example.org'].map((host) => ({ tool: 'fetch', args: { url: `https://${host}` } })),
    ...['git status', 'git status -s', 'git push'].map(shell),
    ...['src/a.ts', 'lib/a.ts'].map((path) => ({ tool: 'write_file', args: { path } })),
    ...['docs/a.md', 'secrets/a'].map((path) => ({ tool: 'read_file', args: { path } })),
  ];
  const files = { 'security.yaml': current, ...keys };
  const written = (text: string) => {
    const { document } = policyOf(text, keys).policy.source;
    const positions = ['line', 'column', 'warnings', 'apiVersion', 'default'];
    return JSON.parse(JSON.stringify(document, (key, value) => (positions.includes(key) ? undefined : value)));
  };

  test('keeps every key and restriction, and loosens only the default, which it and replay say', async () => {
    const { governor, write } = observed(calls, files);
    const [{ stdout, stderr }, json] = await Promise.all([
      governor(['policy', 'learn']),
      governor(['policy', 'learn', '--json']),
    ]);
    const before = written(current);
    expect(written(stdout)).toEqual({
      ...before,
      rules: [
        ...before.rules.slice(1),
        { effect: 'allow', resource: ['read_file'], paths: ['docs/**'], access: 'read' },
        { effect: 'allow', resource: ['search'] },
        { effect: 'allow', resource: ['translate'] },
      ],
    });
    expect(written(json.stdout)).toEqual(written(stdout));
    expect(stdout).toContain('# Finance asked for this.\n  - effect: review');
    expect(stdout).toMatch(/# - effect: allow\n +# +resource: \[credit, issue_refund, lookup, pay\]/);
    expect(stderr).toContain('Looser than security.yaml, whose default stops them: translate.');

    write('proposed.yaml', stdout);
    const changes = jsonLines((await governor(['policy', 'replay', 'proposed.yaml', '--json'])).stdout);
    expect(changes.filter(({ looser }) => looser)).toMatchObject([{ tool: 'translate', was: 'deny', observed: true }]);
  });

  test('--fresh drops the rules but no other key, and replay lists what that lets through', async () => {
    const { governor, write } = observed(calls, files);
    const { stdout, stderr } = await governor(['policy', 'learn', '--fresh']);
    expect(stderr).toContain('Dropped: 12 rules');
    expect({ ...written(stdout), rules: [] }).toEqual({ ...written(current), rules: [] });
    write('proposed.yaml', stdout);
    const replayed = await governor(['policy', 'replay', 'proposed.yaml', '--exit-code']);
    expect(replayed.stdout).toMatch(/issue_refund .* defer \(observed\) +permit \(looser\)/);
    expect(replayed.stdout).toMatch(/git push.* deny \(observed\) +defer \(looser\)/);
    expect(replayed.status).toBe(1);
  });

  test('does not pass over a policy that is emptied or elsewhere', async () => {
    const { governor, write, dir } = observed(calls, files);
    write('security.yaml', '');
    const emptied = await governor(['policy', 'learn']);
    expect(emptied).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--fresh') });
    rmSync(join(dir, 'security.yaml'));
    expect((await governor(['policy', 'learn'])).stderr).toContain('Name it with --policy');
  });

  test('a rule that still only observes is no change, and dropping the need for a token is one', async () => {
    const text = rules(
      'allow',
      'effect: block, resource: a, observe: true',
      'effect: allow, resource: b, limit: { calls: 0, per: 1m }, observe: true',
    );
    const refusal = (reasonCode: string) => ({
      outcome: { observed: { decision: 'deny', reasonCode, reason: 'No.', rule: null } },
    });
    const { governor } = observed(
      [{ tool: 'a' }, { tool: 'b', ...refusal('deny.limit') }, { tool: 'c', ...refusal('deny.capability') }],
      { 'security.yaml': text },
    );
    expect(jsonLines((await governor(['policy', 'replay', '--json'])).stdout)).toMatchObject([
      { tool: 'c', looser: true },
    ]);
  });
});

test('a dry run does not teach the real thing, nor one snippet every program', async () => {
  const snippets = Array.from({ length: 11 }, (_, index) => `node -e 'console.log(${index})'`);
  const { governor } = observed(
    ['git push --dry-run', 'npm publish --dry-run', `python -c "print('a')\nprint(2)"`, ...snippets].map(shell),
  );
  const { stdout, stderr } = await governor(['policy', 'learn']);
  expect(stderr).toContain('allow any program: node -e *.');
  expectAll(policyOf(stdout).shell, {
    'git push --dry-run': ALLOWED,
    'git push': BLOCKED,
    'npm publish': BLOCKED,
    [`python -c "print('a')\nprint(2)"`]: ALLOWED,
    'python -c "print(3)"': BLOCKED,
    'node -e "1"': ALLOWED,
  });
});

test('a folder does not teach its parent', async () => {
  const calls = ['scratch/docs', 'lib/v1.2'].map((path) => ({ tool: 'list_directory', args: { path } }));
  const { governor } = observed(calls, { 'lib/v1.2/a.ts': '' });
  const { rules: learnt } = JSON.parse((await governor(['policy', 'learn', '--json'])).stdout);
  expect(learnt).toMatchObject([{ paths: ['lib/v1.2/**', 'scratch/docs/**'] }]);
});

test('a moved file teaches its folder', async () => {
  const { governor } = observed([{ tool: 'move_file', args: { source: 'out/a/b.md', destination: 'out/a/c.md' } }]);
  const { rules: learnt } = JSON.parse((await governor(['policy', 'learn', '--json'])).stdout);
  expect(learnt).toMatchObject([{ paths: ['out/a/**'] }]);
});
