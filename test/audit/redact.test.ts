import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, digestArgs } from '../../src/audit/digest.ts';
import { Redactor, redact, redactWhole } from '../../src/audit/redact/redact.ts';
import { findSecrets } from '../../src/inspect/secrets.ts';

// Tokens are put together here so that secret scanners leave this file alone.
const filler = (length: number) => 'aB3dE6gH9k'.repeat(10).slice(0, length);
const TOKENS = {
  'github-token': `ghp_${filler(36)}`,
  'aws-access-key': `AKIA${filler(16).toUpperCase()}`,
  'openai-key': `sk-proj-${filler(48)}`,
  'anthropic-key': `sk-ant-api03-${filler(80)}`,
  'stripe-key': `sk_live_${filler(24)}`,
  'slack-token': `xoxb-1234567890-${filler(24)}`,
  'google-key': `AIza${filler(35)}`,
  jwt: `eyJ${filler(20)}.eyJ${filler(30)}.${filler(43)}`,
  'private-key':
    ['-----BEGIN', 'RSA PRIVATE KEY-----\nDEK-Info: AES-128-CBC,0A\n\n'].join(' ') +
    `${filler(64)}\n-----END RSA PRIVATE KEY-----`,
};

test.each(Object.entries(TOKENS))('finds a %s by its shape', (kind, token) => {
  for (const before of ['see ', '{"a":"x\\n', 'q=%20']) {
    expect(findSecrets(`${before}${token}" now`)).toEqual([
      { kind, start: before.length, end: before.length + token.length },
    ]);
  }
});

test.each([
  'PGPASSWORD=§ psql -h db',
  'export OPENAI_API_KEY="§"; run',
  "DB_PASS='§' make",
  'MAILGUN_KEY=§\nPORT=80',
  'deploy --password § --force',
  'deploy --api-key=§ && echo done',
  'curl -H "Authorization: Bearer §" https://example.com',
  "curl -H 'X-Api-Key: §' https://example.com",
  'curl -H "Cookie: §" https://example.com',
  'curl -su admin:§ https://example.com',
  'curl --user "admin:§" https://example.com',
  'curl -d \'{"user":"a","password":"§"}\' https://example.com',
  'curl -d "{\\"client_secret\\": \\"§\\"}" https://example.com',
  'https://example.com/a?access_token=§&page=2',
  'https://example.com/a?x=1&key=§',
  'postgres://app:§@db:5432/shop',
  'redis://:§@cache',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  'mysql -u root -p§ shop',
  'sshpass -p § ssh host',
  'docker login -u me -p § registry.example.com',
  'echo § | sudo -S true',
  'aws configure set aws_secret_access_key §',
  'npm config set //registry.example.com/:_authToken=§',
  'openssl enc -passin pass:§',
  "ALTER USER app WITH PASSWORD '§';",
  "CREATE USER app IDENTIFIED BY '§'",
  'db:\n  password: §\n  port: 1',
  'const apiKey = "§";',
  '<password>§</password>',
  'My password is § thanks',
])('redacts the secret, and only it, in %j', (template) => {
  for (const secret of ['hunter2', 'Tr0ub4dor!x', 'p@ss.w0rd_9']) {
    expect(redact(template.replace('§', secret))).toBe(template.replace('§', 'REDACTED'));
  }
});

test.each([
  'git commit -m "fix the password reset page"',
  'grep -rn password src/auth.ts',
  'grep -r "token=" src; echo "done"',
  'mkdir -p build && ssh -p 22 host',
  'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
  'TOKEN=$(gh auth token) make',
  'PASSWORD="$(remove everything)" make',
  'PWD=/srv/app max_tokens=100 run',
  'docker run -u 1000:1000 image',
  'docker login --password-stdin registry.example.com',
  'const token = await getToken(); if (token === other) return',
  'git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904 task-management-and-planning-notes',
  'ssh://git@example.com/repo.git',
  'echo "PASS: all good"',
])('leaves %j as it is', (text) => expect(redact(text)).toBe(text));

test('redacts by key, by label and by position in an argv', () => {
  const args = (secret) => ({
    userPassword: secret('x'),
    pin: secret(1234),
    headers: { Authorization: secret('x'), Accept: '*/*' },
    credentials: { user: secret('a'), keys: [secret('b')], enabled: true },
    env: [
      { name: 'DB_PASSWORD', value: secret('x') },
      { name: 'PORT', value: '80' },
    ],
    pairs: [['x-api-key', secret('x')]],
    argv: ['login', '--token', secret('two words'), '--verbose'],
    [secret(TOKENS['github-token'])]: 1,
    max_tokens: 5,
    pageToken: 'next',
    key: 'reports/a.csv',
    author: 'me',
  });
  expect(redact(args((value) => value))).toEqual(args(() => 'REDACTED'));
});

test('a secret that straddles the cut leaves no part of itself, and redactWhole cuts nothing', () => {
  const text = `${'x '.repeat(8187)}${TOKENS['github-token']} end`;
  const redactor = new Redactor();
  expect(redactor.value(text)).toBe(`${'x '.repeat(8187)}REDACTED…[cut]`);
  expect(redactor.wasCut).toBe(true);
  expect(redactWhole(text)).toBe(`${'x '.repeat(8187)}REDACTED end`);
});

test('a token is gone wherever in a value it sits', () => {
  const token = TOKENS['github-token'];
  const property = fc.property(fc.jsonValue(), fc.string(), fc.string(), (other, key, text) => {
    expect(JSON.stringify(redact({ other, [key]: [{ note: `${text}${token} ${text}` }] }))).not.toContain(token);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('JSON without secrets comes back equal, and is digested as RFC 8785 says', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 4, stringUnit: 'grapheme' }), (value) => {
    expect(canonicalJson(value)).toBe(canonicalize(value));
    const redactor = new Redactor();
    const copy = redactor.value(value);
    if (redactor.removed.length === 0) expect(JSON.stringify(copy)).toBe(JSON.stringify(value));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(JSON.stringify(redact(JSON.parse('{"__proto__":{"a":1}}')))).toBe('{"__proto__":{"a":1}}');
});

test('values that JSON lacks still get different digests', () => {
  const values = [
    1n,
    2n,
    new Set([1]),
    new Set([2]),
    new Map([[1, 2]]),
    new Date(0),
    new Date(1),
    Buffer.from('a'),
    NaN,
    null,
  ];
  expect(new Set(values.map((value) => digestArgs({ value }))).size).toBe(values.length);
});
