import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { examine } from '../../src/policy/decide/assess.ts';
import { findMatches } from '../../src/policy/decide/matching.ts';
import { evaluate, fallbackPolicy } from '../../src/policy/index.ts';
import { glob } from '../../src/policy/patterns/glob.ts';
import { Policy } from '../../src/policy/policy.ts';
import { ALLOWED, BLOCKED, expectAll, policyOf, REVIEWED, rules, UNTOUCHED } from './support.ts';

describe('commands', () => {
  test('every command must be covered, by any of the allows', () => {
    const { shell, code } = policyOf(
      rules(
        'block',
        'effect: allow, commands: [pwd, "cat src/*", npx vitest *, git rm *]',
        'effect: allow, commands: wc *',
      ),
    );
    expectAll(shell, {
      'pwd | wc -c': ALLOWED,
      'cd src && timeout 5 /bin/pwd 2>/dev/null': ALLOWED,
      'bash -c "pwd"': ALLOWED,
      'wc -l "$FILE"': ALLOWED,
      'npx vitest run': ALLOWED,
      'cat src/a.ts': ALLOWED,
      'cat src/../../x': BLOCKED,
      'pwd -P': BLOCKED,
      './pwd': BLOCKED,
      'pwd && touch x': BLOCKED,
      'wc $(touch x)': BLOCKED,
      'git rm a; rm a': BLOCKED,
      $PROGRAM: BLOCKED,
    });
    expect(code('search', { query: 'pwd' })).toBe(BLOCKED);
  });

  test('a last word that ends in * takes all that follows on a block, and one word on an allow', () => {
    const blocking = policyOf(rules('allow', 'effect: block, commands: [npm install*, rm tmp*]'));
    expectAll(blocking.shell, { 'npm install lodash': BLOCKED, 'rm tmp1 b': BLOCKED, 'npm ci': UNTOUCHED });
    const allowing = policyOf(rules('block', 'effect: allow, commands: rm tmp*'));
    expectAll(allowing.shell, { 'rm tmp1': ALLOWED, 'rm tmp1 b': BLOCKED });
  });

  test('a block is not escaped by spelling, and doubt goes to review', () => {
    const { shell } = policyOf(
      rules('allow', 'effect: block, commands: [git commit *, rm -rf *, npm install, make --always-make *]'),
    );
    expectAll(shell, {
      'ls; /usr/bin/git commit': BLOCKED,
      'git -C sub --no-pager commit -m x': BLOCKED,
      'env A=1 sh -c "rm -f -r dist"': BLOCKED,
      'rm dist -fr': BLOCKED,
      'make all --always-make': BLOCKED,
      'npm install': BLOCKED,
      'npm install left-pad': UNTOUCHED,
      'git log --grep commit': UNTOUCHED,
      'git add "$FILE"': UNTOUCHED,
      'rm -f a': UNTOUCHED,
      'git $VERB': REVIEWED,
    });
    expect(policyOf(rules('block', 'effect: block, commands: git commit *')).shell('git $VERB')).toBe(BLOCKED);
  });

  test('unless excuses only what it covers', () => {
    const { shell } = policyOf(rules('allow', 'effect: review, commands: git *, unless: { commands: git status }'));
    expectAll(shell, { 'git status; ls': UNTOUCHED, 'git status; git add .': REVIEWED });
    const whole = policyOf(rules('allow', 'effect: review, resource: run_command, unless: { commands: ls * }'));
    expectAll(whole.shell, { 'ls; ls a': UNTOUCHED, 'ls; pwd': REVIEWED });
    const allow = policyOf(rules('block', 'effect: allow, commands: git *, unless: { commands: git commit * }'));
    expectAll(allow.shell, { 'git log': ALLOWED, 'git log; git -C a commit': BLOCKED, 'git $VERB': BLOCKED });
  });

  test('rules that each confine a command do not add up to more', () => {
    const { shell } = policyOf(
      rules('block', 'effect: allow, commands: cat *, paths: src/**', 'effect: allow, commands: rm *, paths: tmp/**'),
    );
    expectAll(shell, {
      'cat src/a': ALLOWED,
      'rm tmp/a': ALLOWED,
      'rm src/a': BLOCKED,
      'cat tmp/a; rm src/a': BLOCKED,
    });
  });
});

describe('paths', () => {
  const envRule = 'effect: block, paths: "**/.env*", access: write, unless: { paths: "**/.env.example" }';

  test('a block follows cd, links, globs and folders', () => {
    const files = { 'api/.env': '', 'docs/.env.example': '', 'dist/a.js': '' };
    const { shell, code, dir } = policyOf(rules('allow', envRule), files);
    symlinkSync(join(dir, 'api/.env'), join(dir, 'link'));
    expectAll(shell, {
      'printf x > .env': BLOCKED,
      'cd docs && touch ../api/.env.local': BLOCKED,
      'printf x > /tmp/other/.env': BLOCKED,
      'printf x > link': BLOCKED,
      'rm api/.e*': BLOCKED,
      'rm -r api': BLOCKED,
      'mv api old': BLOCKED,
      'touch .env.example .env': BLOCKED,
      'touch .env.example': UNTOUCHED,
      'rm -r dist docs': UNTOUCHED,
      'rm dist/*': UNTOUCHED,
      'printf x 2>/dev/null': UNTOUCHED,
      'printf x > "$OUT"': REVIEWED,
    });
    expect(code('write_file', { path: 'a/../.env' })).toBe(BLOCKED);
    expect(code('apply_patch', { type: 'update_file', path: 'a', moveTo: '.env' }, { kind: 'patch' })).toBe(BLOCKED);
  });

  test('a call that asks for too much searching is in doubt', () => {
    const files = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`big/${index}`, '']));
    const { shell } = policyOf(rules('allow', envRule), files);
    expect([shell('rm -r big;'.repeat(700)), shell('rm -r big')]).toEqual([REVIEWED, UNTOUCHED]);
  });

  test('a block on a link holds for where it leads', () => {
    const { code, dir } = policyOf(rules('allow', 'effect: block, paths: current/**', 'effect: block, paths: b'), {
      'v2/a': '',
    });
    symlinkSync(join(dir, 'v2'), join(dir, 'current'));
    expect(code('read_file', { path: 'v2/a' })).toBe(BLOCKED);
  });

  test('a folder stands for what is in it, even before it exists', () => {
    const { shell } = policyOf(rules('allow', 'effect: block, paths: [config/prod, "keys/*.{txt,md}"]'));
    expectAll(shell, {
      'cat config/prod/a/b': BLOCKED,
      'mv staged config': BLOCKED,
      'cat keys/a.md': BLOCKED,
      'cat config/production keys/a.js': UNTOUCHED,
      'cat conf*/prod/a': REVIEWED,
    });
  });

  test('an allow needs every path, stays in the workspace and never allows a command', () => {
    const { code, shell, dir } = policyOf(rules('block', 'effect: allow, paths: [src/**, "**/*.md"]'), {
      'src/a': '',
      b: '',
    });
    symlinkSync(join(dir, 'b'), join(dir, 'src/link'));
    expectAll((path) => code('read_file', { path }), {
      'src/.a/b': ALLOWED,
      'README.md': ALLOWED,
      'src/../b': BLOCKED,
      'src/link': BLOCKED,
      'src2/a': BLOCKED,
      '/opt/a.md': BLOCKED,
    });
    expect([code('move_file', { source: 'src/a', destination: 'c' }), code('t'), shell('cat src/a')]).toEqual([
      BLOCKED,
      BLOCKED,
      BLOCKED,
    ]);
  });

  test("the workspace is the policy's, else the sandbox's root, else the launch folder", () => {
    const text = rules('block', 'effect: allow, paths: "**"');
    const read = (policy, path) => policy.code('read_file', { path }, { sandboxRoot: '/sandbox' });
    const named = policyOf(`workspace: [app, /data]\n${text}`);
    expectAll((path) => read(named, path), {
      [`${named.dir}/app/a`]: ALLOWED,
      '/data/a': ALLOWED,
      '/sandbox/a': BLOCKED,
      '../a': BLOCKED,
    });
    const unnamed = policyOf(text);
    expect([read(unnamed, '/sandbox/a'), read(unnamed, `${unnamed.dir}/a`)]).toEqual([ALLOWED, BLOCKED]);
  });
});

test('hosts compare as addresses do', () => {
  const { code } = policyOf(
    rules(
      'review',
      'effect: allow, hosts: ["*.Example.com", bücher.example, "93.*"]',
      'effect: block, hosts: bad.example.com',
    ),
  );
  expectAll((url) => code('fetch', { url }), {
    'https://a.b.example.com:8443/x': ALLOWED,
    'https://BÜCHER.example/': ALLOWED,
    'https://example.com/': REVIEWED,
    'https://a.example.com@example.org/': REVIEWED,
    'https://93.example.org/': REVIEWED,
    'https://BAD.example.com./': BLOCKED,
  });
  expect(policyOf(rules('allow', 'effect: block, hosts: bad.example.com')).shell('curl "$URL"')).toBe(REVIEWED);
});

describe('properties', () => {
  const some = (...values) => fc.option(fc.subarray(values, { minLength: 1 }), { nil: undefined, freq: 2 });
  const selectors = {
    resource: some('run_*', 'read_file'),
    commands: some('git *', 'git push *', 'cat *', 'rm *'),
    paths: some('src/**', '**/*.md'),
    hosts: fc.constantFrom(undefined, undefined, undefined, ['*.example.com'], ['example.org']),
    when: fc.constantFrom(undefined, undefined, undefined, 'args.n > 1'),
  };
  const ruleWith = (...effects) =>
    fc.record({
      effect: fc.constantFrom(...effects),
      ...selectors,
      unless: fc.option(fc.record(selectors), { nil: undefined, freq: 2 }),
    });
  const line = fc.array(
    fc.constantFrom(
      'git push',
      'git log',
      'cat src/a',
      'rm a.md',
      'rm $X',
      'rm -r .',
      'git fetch https://a.example.com',
      'ls',
    ),
    {
      minLength: 1,
      maxLength: 3,
    },
  );
  const call = fc.oneof(
    line.map((commands) => ({ tool: 'run_command', args: { command: commands.join('; ') } })),
    fc.record({
      tool: fc.constant('read_file'),
      args: fc.record({ path: fc.constantFrom('src/a', 'b.md'), n: fc.nat(3) }),
    }),
  );
  const fallback = fc.constantFrom('allow', 'review', 'block');
  const policyWith = (effect, list) => {
    const { source, options } = fallbackPolicy(effect, { launchFolder: '/project' });
    const document = { ...source.document, rules: list.map((rule, line) => ({ ...rule, line })) };
    return new Policy({ ...source, document }, options);
  };
  const decide = (effect, list, call) => evaluate(policyWith(effect, list), call);
  const anyRules = fc.array(ruleWith('allow', 'allow', 'review', 'block'), { maxLength: 6 });

  test('rule order never changes a verdict', () => {
    const shuffled = anyRules.chain((list) =>
      fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
    );
    const property = fc.property(fallback, shuffled, call, (effect, [one, other], call) => {
      const { reasonCode, tier } = decide(effect, one, call);
      expect(reasonCode).not.toBe('deny.error');
      expect(decide(effect, other, call)).toMatchObject({ reasonCode, tier });
    });
    fc.assert(property, { seed: 1, numRuns: 700 });
  });

  test('the index hides no rule that matches', () => {
    const property = fc.property(anyRules, call, (list, call) => {
      const { situation, matches } = examine(policyWith('block', list), call);
      const lines = ({ grants, restrictions }) => [...grants, ...restrictions].map(({ rule }) => rule.ref.line);
      expect(lines(matches)).toEqual(lines(findMatches(situation.rules, situation)));
    });
    fc.assert(property, { seed: 5, numRuns: 700 });
  });

  test('adding a block never loosens a verdict', () => {
    const rank = ({ decision }) => ['permit', 'defer', 'deny'].indexOf(decision);
    const property = fc.property(fallback, anyRules, ruleWith('block'), call, (effect, list, block, call) => {
      expect(rank(decide(effect, [...list, block], call))).toBeGreaterThanOrEqual(rank(decide(effect, list, call)));
    });
    fc.assert(property, { seed: 2, numRuns: 700 });
  });

  test('a glob agrees with a regular expression, and does not backtrack', () => {
    const of = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
    const property = fc.property(of('ab*?'), of('ab\n'), (pattern, text) => {
      expect(glob(pattern)(text)).toBe(
        new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`, 's').test(text),
      );
    });
    fc.assert(property, { seed: 3, numRuns: 3000 });
    expect(glob('*a*a*a*a*a*a*a*b')('a'.repeat(1e6))).toBe(false);
  });
});
