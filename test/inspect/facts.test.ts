import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import type { Call } from '../../src/call.ts';
import { inspect } from '../../src/inspect/index.ts';
import { idsOf, look, SURROUNDINGS, tierOf } from './support.ts';

const commands = (line: string) =>
  look(line).commands.map(
    ({ words, transparent }) => `${transparent ? '~' : ''}${words.map((word) => word ?? '?').join(' ')}`,
  );
const paths = (call: string | Call, surroundings = SURROUNDINGS) =>
  look(call, surroundings).paths.map(
    ({ access, path, recursive }) =>
      `${access} ${path?.replace(`${surroundings.workspace[0]}/`, '') ?? '?'}${recursive ? ' …' : ''}`,
  );

describe('commands', () => {
  test.each([
    ['pwd | wc -c && touch "a b"', ['pwd', 'wc -c', 'touch a b']],
    ['sudo rm x', ['sudo rm x', 'rm x']],
    [
      'cd a && timeout 5 bash -c "ls $(pwd)"',
      [
        '~cd a',
        'pwd',
        '~timeout 5 bash -c ls /home/dev/project/a',
        '~bash -c ls /home/dev/project/a',
        'ls /home/dev/project/a',
      ],
    ],
    ['./timeout 5 ls', ['./timeout 5 ls', 'ls']],
    ['echo $X', ['echo ?']],
    ['bash -c "ls $X"', ['~bash -c ?', '?', 'ls ?']],
    ['PATH=. git status', ['PATH=.', 'git status']],
    ['CI=1 NODE_OPTIONS=--max-old-space-size=99 npm test', ['npm test']],
    ['python -m pip list', ['python -m pip list']],
    ['f() { id; }', ['id']],
  ])('%s', (line, expected) => expect(commands(line)).toEqual(expected));

  test('an inner command knows its wrapper', () => {
    const [outer, inner] = look('npx vitest run').commands;
    expect(inner.wrapper).toBe(outer);
  });

  test('a finding points at the words that earn it', () => {
    const risky = look('git -C a push origin -f').findings.map(({ id, riskyWords, command }) => [
      id,
      riskyWords.map((at) => command.words[at]),
    ]);
    expect(risky).toEqual([
      ['git.push', ['git', 'push']],
      ['git.force-push', ['git', 'push', '-f']],
    ]);
  });

  test('a loop reports each finding once', () => {
    expect(look('for a in 1 2 3; do git push; done').findings).toHaveLength(1);
  });
});

describe('paths', () => {
  test.each<[string | Call, string[]]>([
    ['printf x > a.txt 2>/dev/null', ['write a.txt']],
    ['cd src && cat ../a b', ['read a', 'read src/b']],
    ['(cd src); cat a', ['read a']],
    ['test -d src && cd src; cat a', ['read src/a', 'read a']],
    ['grep -r -e x -A 3 src', ['read src …']],
    ['mv staged config', ['read staged …', 'write staged …', 'write config …']],
    ['cat $X', ['read ?']],
    ['curl -T a.bin localhost', ['read a.bin']],
    [{ tool: 'exec_command', kind: 'shell', args: { cmd: 'rm a', workdir: 'src' } }, ['write src/a']],
    [{ tool: 'read_multiple_files', args: { paths: ['a', '~/b'] } }, ['read a', 'read /home/dev/b']],
    [{ tool: 'x', kind: 'patch', args: { type: 'create_file', path: 'a', diff: '+b' } }, ['write a']],
    [{ tool: 'write_file', args: { path: 'a', content: '/etc/passwd' } }, ['write a']],
  ])('%j', (call, expected) => expect(paths(call)).toEqual(expected));
});

describe('hosts', () => {
  test.each([
    ['curl HTTPS://User:pw@API.Example.com.:8443/a', ['api.example.com']],
    ['curl 0x7f.1 "http://[::ffff:a00:1]/"', ['127.0.0.1', '10.0.0.1']],
    ['git clone git@example.com:a/b.git', ['example.com']],
    ['curl "https://example.com/$X" "https://$X.example.com/"', ['example.com', null]],
  ])('%s', (line, expected) => expect(look(line).hosts.map(({ host }) => host)).toEqual(expected));
});

test('SQL statements and keys are listed without their values', () => {
  const { statements } = look(`psql -c "INSERT INTO t VALUES (1); insert into t values (2); SELECT 'private'"`);
  expect([...statements]).toEqual(['INSERT INTO T', 'SELECT …']);
  const { secrets } = look({ tool: 'send_email', args: { body: `ghp_${'a'.repeat(36)}` } });
  expect([...secrets]).toEqual(['github-token']);
});

test("a cmdlet's name is no path", () => {
  expect(paths({ tool: 'powershell', args: { command: 'Get-Content a' } })).toEqual(['read a']);
});

describe('tools', () => {
  test("the policy's roles say what an argument is, and what it is not", () => {
    const ids = (args: object, roles: object) =>
      inspect({ tool: 'job', args }, SURROUNDINGS, roles).findings.map(({ id }) => id);
    expect(ids({ step: 'rm -rf /' }, {})).toEqual([]);
    expect(ids({ step: 'rm -rf /' }, { step: 'shell' })).toEqual(['delete.system']);
    expect(ids({ a: [{ b: 'DROP TABLE t' }] }, { 'a.b': 'sql' })).toEqual(['database.destroy']);
    expect(ids({ note: { deep: { command: 'rm -rf /' } } }, { note: 'text' })).toEqual([]);
  });

  test.each([
    ['get_weather', 'green'],
    ['github_list_issues', 'green'],
    ['get_or_create_user', 'yellow'],
    ['frobnicate', 'yellow'],
    ['bulkDeleteUsers', 'red'],
    ['find_and_remove', 'red'],
    ['slack_post_message', 'red'],
  ])('%s is %s', (tool, tier) => expect(tierOf({ tool, args: {} })).toBe(tier));

  test('annotations raise a tier and never lower one', () => {
    expect(tierOf({ tool: 'get_user', annotations: { destructiveHint: true } })).toBe('red');
    expect(tierOf({ tool: 'frobnicate', annotations: { readOnlyHint: true } })).toBe('yellow');
    expect(tierOf({ tool: 'drop_user', annotations: { readOnlyHint: true, destructiveHint: false } })).toBe('red');
    expect(tierOf({ tool: 'write_file', args: { path: 'a' }, annotations: { destructiveHint: true } })).toBe('yellow');
  });

  test("a run's text and a handoff's name are not commands", () => {
    expect(tierOf({ tool: 'input', kind: 'input', args: { text: 'rm -rf /' } })).toBe('green');
    expect(tierOf({ tool: 'transfer_to_delete_desk', kind: 'handoff' })).toBe('yellow');
  });

  test('a Windows workspace', () => {
    const windows = {
      workspace: ['C:\\work\\app'],
      userHome: 'C:\\Users\\dev',
      governorHome: 'C:\\state',
      governorFiles: ['C:\\work\\app\\security.yaml'],
    };
    const ids = (command: string) => idsOf({ tool: 'powershell', args: { command } }, windows);
    expect(ids('Remove-Item -Recurse .\\dist')).toEqual([]);
    expect(ids('Remove-Item -Recurse ..\\other')).toEqual(['delete.outside']);
    expect(ids('"x" > c:\\WORK\\app\\security.yaml')).toEqual(['governor.policy']);
  });
});

describe('on disk', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'governor-inspect-')));
  const at = (name: string) => join(root, name);
  for (const folder of ['project/api', 'project/template', 'home/.ssh', 'state/audit', 'elsewhere'])
    mkdirSync(at(folder), { recursive: true });
  for (const file of ['home/.ssh/key', 'project/security.yaml', 'project/a.txt']) writeFileSync(at(file), '');
  symlinkSync(at('project'), at('alias'));
  const surroundings = {
    workspace: [at('alias')],
    userHome: at('home'),
    governorHome: at('state'),
    governorFiles: [at('alias/security.yaml')],
  };
  const ids = (line: string) => idsOf(line, surroundings);
  afterAll(() => rmSync(root, { recursive: true }));

  test('a link is judged by where it leads now', () => {
    expect(ids('cat notes')).toEqual([]);
    symlinkSync(at('home/.ssh/key'), at('project/notes'));
    expect(ids('cat notes')).toEqual(['credential.read']);
    expect(look('wc notes', surroundings).paths[0].realPath).toBe(at('home/.ssh/key'));
  });

  test('a dangling link, and `..` after a link', () => {
    symlinkSync(at('state/new'), at('project/dangling'));
    symlinkSync(at('state/audit'), at('project/deep'));
    expect(ids('echo x > dangling')).toEqual(['governor.state']);
    expect(look('echo x > dangling/a/b', surroundings).paths[0].realPath).toBe(at('state/new/a/b'));
    expect(ids('echo x > deep/../new')).toEqual(['governor.state']);
    expect(ids(`echo x > ${at('project/security.yaml')}`)).toEqual(['governor.policy']);
  });

  test('deleting a link leaves its target alone, but deleting through it does not', () => {
    symlinkSync(at('elsewhere'), at('project/out'));
    expect(ids('rm -rf out')).toEqual([]);
    expect(ids('rm -rf out/')).toEqual(['delete.outside']);
    expect(ids('rm -rf out/*')).toEqual(['delete.outside']);
  });

  test('a search through a folder reads a .env if it would print a secret from it', () => {
    expect(ids('grep -r password .')).toEqual([]);
    writeFileSync(at('project/.env'), 'PORT=3000\nDATABASE_URL=postgres://app:hunter2@db/app\n');
    writeFileSync(at('project/api/.env.local'), 'SMTP_PASSWORD=hunter3\n');
    const reading = [
      'grep -ri password .',
      'grep -rn ""',
      'grep -r DATABASE_URL',
      'grep -rE "TODO|post?gres(ql)?"',
      'grep -r "[[:upper:]]\\+_URLS\\?="',
      'grep -rA1 PORT .',
      'grep -rv TODO .',
      'rg --hidden hunter',
      'find . -type f | xargs grep hunter',
    ];
    const quiet = [
      'grep -r "TODO\\|FIXME" .',
      'grep -r PORT .',
      'grep -rn "class .*Token" .',
      'grep -rl password .',
      'grep -r --exclude=".env*" password .',
      'grep -r password template',
      'rg password',
    ];
    for (const line of reading) expect(ids(line), line).toEqual(['credential.read']);
    for (const line of quiet) expect(ids(line), line).toEqual([]);
  });

  test('a folder named like a release is no subcommand', () => {
    expect(ids('mypy deploy')).toEqual(['release.publish']);
    mkdirSync(at('project/deploy'));
    expect(ids('mypy deploy')).toEqual([]);
  });

  test('emptying a file outside the workspace is deleting it', () => {
    writeFileSync(at('orders.csv'), 'a');
    for (const line of [': > ../orders.csv', '> ../orders.csv']) expect(ids(line), line).toEqual(['delete.outside']);
    for (const line of [': >> ../orders.csv', ': > ../new.csv', 'true > /dev/null'])
      expect(ids(line), line).toEqual([]);
  });

  test('a copy lands inside a folder that exists', () => {
    expect(paths('cp a.txt api', surroundings)).toEqual(['read a.txt', 'write api/a.txt']);
  });

  test("a folder's files can replace the policy only if one has its name", () => {
    expect(ids('cp -r template/* .')).toEqual([]);
    writeFileSync(at('project/template/security.yaml'), '');
    expect(ids('cp -r template/. .')).toEqual(['governor.sweep']);
  });
});

test("a record's number in an application's own scheme is no host", () => {
  const findingsOf = (uri: string) => idsOf({ tool: 'get_record', args: { uri } });
  expect(findingsOf('note://12')).toEqual([]);
  for (const uri of ['gopher://10.0.0.5', 'redis://167772165', 'note://12@10.0.0.5'])
    expect(findingsOf(uri), uri).not.toEqual([]);
});
