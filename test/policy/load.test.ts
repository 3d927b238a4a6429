import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { onFirstUse } from '../../src/dist.ts';
import { evaluate, loadPolicySync, watchPolicy } from '../../src/policy/index.ts';
import { parsePolicy } from '../../src/policy/parse/parse.ts';
import { keyFiles } from '../gate/support.ts';
import { project, ROOT } from '../support/cli.ts';
import { ALLOWED, policyOf, rules } from './support.ts';

afterEach(() => vi.useRealTimers());

const EXAMPLE = readFileSync(join(ROOT, 'security.example.yaml'), 'utf8');
const SPY = "process.on('exit', () => console.error(Object.keys(require.cache).join()))";
const rule = (text: string) => `rules:\n  - ${text.replaceAll('\n', '\n    ')}`;

test.each([
  ['defualt: allow', '1:1: Unknown key "defualt". Did you mean "default"?'],
  ['default: alow', '1:10: `default` cannot be "alow". Did you mean "allow"?'],
  ['default: allow\ndefault: block', '2:1: This key appears twice'],
  ['apiVersion: governor/v2', '1:13: `apiVersion` cannot be'],
  ['```yaml\ndefault: allow\n```', '1:1: This is a Markdown fence'],
  ['agent: a\ndefault:\u00a0allow', '2:1: This line has a no-break space'],
  ['# nothing', '1:1: The policy is empty'],
  ['default: allow\n---\ndefault: block', 'A policy is one YAML document'],
  ['rules:\n\t- effect: allow', '2:1: YAML is indented with spaces'],
  ['rules: { effect: allow }', '1:8: `rules` must be a list'],
  [rule('resource: a'), '2:5: `effect` is missing'],
  [rule('effect: block\ntool: a'), '3:5: Unknown key "tool". Did you mean "resource"?'],
  [rule('effect: allow\nresource:'), '`resource` is empty'],
  [rule('effect: allow\nresource: []'), '3:15: `resource` is an empty list'],
  [rule('effect: block\nresource: a, b'), 'looks like several names'],
  [rule('effect: block\nresource: “a”'), 'curly quotes'],
  [rule('effect: block\nresource: *'), 'must be in quotes'],
  [rule('effect: block\npaths: **/.env'), '3:12: A value that starts with * must be in quotes'],
  [rule('effect: block\npaths: [a, "!b"]'), '3:16: `paths` cannot start with "!"'],
  [rule('effect: block\nhosts: https://example.com'), 'is not a host'],
  [rule('effect: block\nhosts: example.com:443'), 'is not a host'],
  [rule('effect: block\ncommands: curl * | sh'), 'a pattern is one command'],
  [rule('effect: block\nwhen: ! (args.amount < 100)'), '3:11: A value that starts with ! must be in quotes'],
  [rule('effect: allow\nunless: { when: ! args.ok }'), 'starts with ! must be in quotes'],
  [rule('effect: block\npaths: [a, ! b]'), 'starts with ! must be in quotes'],
  [rule('effect: block\ncommands: npm install, pip install'), 'looks like several commands'],
  [rule('effect: block\nresource: refund_.*'), 'looks like a regular expression'],
  [rule('effect: block\nwhen: args.a > 1 and args.b'), 'write &&, || and !'],
  [rule('effect: block\nwhen: amount > 1'), 'For an argument write args.amount'],
  [rule('effect: block\nwhen: args.a.matches("(?=x)")'), '3:11: `when` is not valid CEL'],
  [rule('effect: block\nwhen: tool + "x"'), 'must give bool'],
  [rule('effect: block\nunless: {}'), 'would switch the rule off'],
  [rule('effect: allow\naccess: read'), '`access` narrows `paths`'],
  [rule('effect: block\nrisk: red'), '`risk` belongs on allow rules'],
  [rule('effect: allow\nlimit: { max: 1, per: 1h }'), 'A limit is either'],
  [rule('effect: allow\nlimit: { calls: 1, per: daily }'), 'is not a duration'],
  [rule('effect: review\napprovers: [lead]'), '"lead" has no key'],
  [rule('effect: review\nquorum: 2'), 'cannot be met'],
  ['exceptions: [{ finding: device.wip, resource: a, reason: r }]', 'Did you mean "device.wipe"?'],
  ['exceptions: [{ finding: device.wipe, resource: a }]', '`reason` is missing'],
  ['exceptions: [{ finding: device.wipe, reason: r }]', 'needs `resource` or `commands`'],
  ['notify: { secretEnv: S }', 'needs either `url` or `urlEnv`'],
  ['capabilities: { keys: [none.pub] }', '1:24: none.pub is not an Ed25519 public key: there is no file'],
])('%j is refused', (text, message) => {
  expect(() => policyOf(text)).toThrow(message);
});

test("a policy's key is read as any other key is, and a wrong one is named for what it is", () => {
  const { 'lead.pub': pem, 'lead.key': secret } = keyFiles('lead');
  const load = (saved: string) => {
    const { dir } = project({ 'security.yaml': 'approvers: { lead: lead.pub }', 'lead.pub': saved });
    return loadPolicySync(join(dir, 'security.yaml')).source.approverKeys.lead;
  };
  for (const lineBreak of ['\r', '\r\n', ' ', '\\n']) expect(load(pem.replaceAll('\n', lineBreak))).toBe(pem);
  expect(() => load('')).toThrow('1:20: lead.pub is not an Ed25519 public key: it holds no PEM key');
  expect(() => load(pem + secret)).toThrow('it is a private key');
});

test('a policy loads as people save it', () => {
  const text =
    'apiVersion: raxit.security/v1\nagent: a\ndefault: BLOCK\nrules:\n- &base {effect: Allow, resource: a}\n- <<: *base\n  resource: b\n';
  for (const saved of [
    text,
    `\ufeff${text}`,
    text.replaceAll('\n', '  \r\n'),
    text.replaceAll('\n', '\r'),
    `---\n${text}...\n`,
  ]) {
    expect(policyOf(saved).code('b')).toBe(ALLOWED);
  }
  expect(policyOf('default: allow\nrules:\n  # - effect: block\n').code('a')).toBe('permit.default');
  const { file } = policyOf(text);
  writeFileSync(file, `\ufeff${text}`, 'utf16le');
  expect(() => loadPolicySync(file)).toThrow('Save the file as UTF-8');
});

test('a damaged policy gives problems with positions, and never throws', () => {
  const damage = fc.tuple(
    fc.nat(EXAMPLE.length),
    fc.nat(12),
    fc.string({ unit: fc.constantFrom(...':-[]{}*&!"\n ,a1'.split('')), maxLength: 3 }),
  );
  const property = fc.property(damage, ([at, length, text]) => {
    const result = parsePolicy(EXAMPLE.slice(0, at) + text + EXAMPLE.slice(at + length));
    for (const { line, column, message } of result.problems ?? []) {
      expect(Math.min(line, column)).toBeGreaterThan(0);
      expect(message).not.toMatch(/Invalid input|undefined/);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 120 });
});

test('warnings name an allow that a broader one makes pointless, and a mark that nothing sets', () => {
  const warned = (...entries: string[]) =>
    policyOf(rules('block', ...entries)).policy.source.document.warnings.map(({ line }) => line);
  expect(warned('effect: allow, resource: read_file, paths: src/**', 'effect: allow, resource: read_*')).toEqual([3]);
  expect(warned('effect: allow, commands: git *', 'effect: allow, commands: git log *')).toEqual([4]);
  expect(warned('effect: allow, resource: a', 'effect: allow, resource: A')).toEqual([4]);
  expect(
    warned('effect: allow, resource: a, when: args.ok', 'effect: allow, resource: a, limit: { calls: 1, per: 1s }'),
  ).toEqual([3]);
  expect(warned('effect: allow, resource: "*", when: args.ok', 'effect: allow, resource: a')).toEqual([]);
  expect(warned('effect: allow, commands: git *', 'effect: allow, commands: git push *')).toEqual([]);
  expect(warned('effect: allow, resource: delete_*', 'effect: allow, resource: delete_draft')).toEqual([]);
  expect(warned('effect: review, after: web')).toEqual([3]);
  expect(warned('effect: block, commands: "npm install:*"', 'effect: block, commands: "npm run db:*"')).toEqual([3]);
  const perDay = (per: string) => `effect: allow, resource: a${per}, limit: { calls: 1, per: ${per} }`;
  expect(warned(perDay('24'), perDay('24h'), perDay('86400'))).toEqual([3]);
});

test('a cached policy is used only for the same text, and loads no parser', async () => {
  const { dir, home, write, node } = project({ 'security.yaml': EXAMPLE });
  const cacheFolder = join(home, 'cache');
  mkdirSync(cacheFolder, { recursive: true });
  const load = () => loadPolicySync(join(dir, 'security.yaml'), { cacheFolder });
  expect(load().source.document).toEqual(load().source.document);

  write('spy.cjs', SPY);
  const warm = await node(['-r', './spy.cjs', join(ROOT, 'bin/governor.cjs'), 'check', 'search_docs']);
  expect(warm).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/policy-(parser|regex)|inspect-shell/) });

  writeFileSync(
    join(
      cacheFolder,
      readdirSync(cacheFolder).find((name) => name.startsWith('policy-')),
    ),
    '{"key":',
  );
  expect(load().agent).toBe('support-bot');
  write('security.yaml', 'agent: other');
  expect(load().agent).toBe('other');
});

test('a policy without conditions loads no CEL, and its commands load no shell parser', async () => {
  const { node } = project({
    'security.yaml': rules('block', 'effect: allow, resource: search_docs', 'effect: allow, commands: git status'),
    'spy.cjs': SPY,
  });
  const { stderr } = await node(['-r', './spy.cjs', join(ROOT, 'bin/governor.cjs'), 'check', 'search_docs']);
  expect(stderr.match(/policy-(parser|cel|regex)|inspect-shell/g)).toEqual(['policy-parser']);
});

test('a changed policy is picked up, and a broken one keeps the last good one', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const { policy, write, file } = policyOf('default: allow');
  const events = [];
  const current = watchPolicy(policy, { onReload: () => events.push('reload'), onError: () => events.push('error') });
  const after = (edit) => {
    edit();
    vi.advanceTimersByTime(1000);
    return evaluate(current(), { tool: 't' }).decision;
  };
  expect(after(() => write('security.yaml', 'default: review'))).toBe('defer');
  expect(after(() => write('security.yaml', 'default: alow'))).toBe('defer');
  expect(after(() => {})).toBe('defer');
  expect(after(() => rmSync(file))).toBe('defer');
  expect(after(() => write('security.yaml', 'default: block'))).toBe('deny');
  expect(events).toEqual(['reload', 'error', 'error', 'reload']);
});

test('a broken edit is parsed once, and one that only lacked a key is taken when the key comes', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const { policy, write } = policyOf('default: allow');
  const parse = vi.spyOn(onFirstUse('policy-parser')(), 'parsePolicy');
  const current = watchPolicy(policy);
  const later = () => {
    vi.advanceTimersByTime(1000);
    return current().defaultEffect;
  };
  for (const text of ['default: blok', 'default: block\napprovers: { lead: lead.pub }']) {
    write('security.yaml', text);
    expect([later(), later(), later()]).toEqual(['allow', 'allow', 'allow']);
  }
  write('lead.pub', keyFiles('lead')['lead.pub']);
  expect(later()).toBe('block');
  expect(parse).toHaveBeenCalledTimes(2);
  parse.mockRestore();
});
