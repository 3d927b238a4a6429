import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { jsonLines, project, ROOT } from '../support/cli.ts';
import { ALLOWED, BLOCKED, expectAll, policyOf, REVIEWED, rules } from './support.ts';

const EXAMPLE = readFileSync(join(ROOT, 'security.example.yaml'), 'utf8');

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

  test('lists SQL statements without their values', async () => {
    const { governor } = project({ 'security.yaml': 'default: allow' });
    const { stdout } = await governor(['check', '--json', 'query', `{"sql":"select 'private'; drop table users"}`]);
    const statements = JSON.parse(stdout).parts.filter(({ sort }) => sort === 'sql');
    expect(statements.map(({ text }) => text)).toEqual(['SELECT …', 'DROP TABLE USERS']);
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
