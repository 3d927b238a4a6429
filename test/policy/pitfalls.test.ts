// Rules that say less, or more, than their writer would think.
import { expect, test } from 'vitest';
import { BLOCKED, expectAll, policyOf, REVIEWED, rules, UNTOUCHED } from './support.ts';

test.each([
  ['args.a == true', [true, 'true', 1, [true]], [false, null]],
  ['args.a == 5', [5, '5', {}], [6, 5.5]],
  ['args.a == "prod"', ['prod', ['prod'], 1], ['dev', null]],
  ['args.a in [1, 2]', [2, '1', [1]], [3, null]],
  ['"é😀" != "" && args.a in(["x", 1])', ['x', 1, true], ['y', 2]],
  ['args.a.exists(each, each in ["x"] || each in ["y"])', [['y'], [1]], [['z'], []]],
])('a value of another type does not slip past a block on %s', (when, stopped, passed) => {
  const { code } = policyOf(rules('allow', `effect: block, when: '${when}'`));
  expect(stopped.map((a) => code('t', { a }))).toEqual(stopped.map(() => BLOCKED));
  expect(passed.map((a) => code('t', { a }))).toEqual(passed.map(() => UNTOUCHED));
});

test('nor does it earn an allow by being unequal', () => {
  const { code } = policyOf(rules('block', 'effect: allow, when: args.force != true'));
  expect([false, 'true'].map((force) => code('t', { force }))).toEqual(['permit.rule', BLOCKED]);
});

test('a block knows the other spellings of a flag', () => {
  const { shell } = policyOf(rules('allow', 'effect: block, commands: [rm -rf *, git add --force *, npm i -g x]'));
  expectAll(shell, {
    'rm --recursive --force a': BLOCKED,
    'rm -Rf a': BLOCKED,
    'rm -f a': UNTOUCHED,
    'git add -fv a': BLOCKED,
    'git add -v a': UNTOUCHED,
    'npm i --global x': BLOCKED,
  });
});

test('a read that cannot be resolved is in doubt where reads are blocked', () => {
  const under = (rule: string) => policyOf(rules('allow', rule)).shell('cat "$FILE"');
  expectAll(under, {
    'effect: block, paths: secrets': REVIEWED,
    'effect: block, paths: secrets, access: read': REVIEWED,
    'effect: block, paths: secrets, access: write': UNTOUCHED,
  });
});

test('a refusal names the subcommand, and no argument', () => {
  const { verdict } = policyOf(rules('block', 'effect: allow, commands: git status'));
  expectAll((command) => verdict('run_command', { command }).reason, {
    'git status -s': 'No rule allows the command "git status …".',
    'git log': 'No rule allows the command "git log".',
    'login hunter': 'No rule allows the command "login …".',
  });
});

test('validate warns of rules that do not do what they seem to', () => {
  const warningsOf = (entries: string) =>
    policyOf(rules('block', ...entries.split(' / ')))
      .policy.source.document.warnings.map(
        ({ message }) => /never applies|no further words|at the top/.exec(message)?.[0],
      )
      .join();
  expectAll(warningsOf, {
    'effect: allow, resource: read / effect: block, resource: "*"': 'never applies',
    'effect: review, commands: git * / effect: allow, commands: git status': 'never applies',
    'effect: review, resource: a / effect: allow, resource: a, limit: { calls: 1, per: 1m }': '',
    'effect: review, resource: a, when: args.n > 1 / effect: allow, resource: a': '',
    'effect: block, paths: src/**, access: write / effect: allow, paths: src/**': '',
    'effect: block, commands: [sudo, git push, rm -rf]': 'no further words,no further words,no further words',
    'effect: block, commands: [sudo *, git push origin main]': '',
    'effect: block, paths: [.env, "*.pem", ./.env, "**/*.key", secrets]': 'at the top,at the top',
  });
});

test('a tier or kind that does not exist is an error', () => {
  expect(() => policyOf(rules('allow', `effect: block, when: 'tier == "Red"'`))).toThrow('`tier` is never "Red"');
  expect(policyOf(rules('allow', `effect: block, when: 'args.tier == "gold"'`)).code('t', { tier: 'gold' })).toBe(
    BLOCKED,
  );
});
