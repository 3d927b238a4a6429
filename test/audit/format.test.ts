// A second verifier, written from docs/audit-format.md alone. It shares no code with governor's.
import { createHash, createHmac, createPrivateKey, createPublicKey, hkdfSync, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import canonicalize from 'canonicalize';
import { expect, test } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { project, ROOT } from '../support/cli.ts';
import { entry, writeChain } from './support.ts';

const sha256 = (data) => createHash('sha256').update(data).digest('hex');

function isSigned(message: string, { key, signature }, pem: string): boolean {
  const trusted = createPublicKey(pem);
  const id = sha256(trusted.export({ type: 'spki', format: 'der' })).slice(0, 16);
  return key === id && verify(null, Buffer.from(message), trusted, Buffer.from(signature, 'base64'));
}

function verifyFromSpec(text: string, pem: string) {
  let [previous, count, signed, chain, isClosed] = ['0'.repeat(64), 0, 0, '', false];
  for (const line of text.split('\n').slice(0, -1)) {
    const hash = sha256(previous + line.slice(0, -75));
    if (isClosed || !line.endsWith(`,"hash":"${hash}"}`)) return { at: count };
    const fields = JSON.parse(line);
    if (fields.v !== 1) return { at: count };
    if (fields.type === 'signature') {
      const message = `governor-audit/v1 ${chain} ${count} ${previous} ${fields.final ? 'final' : 'open'}`;
      const isAsRead = fields.chain === chain && fields.records === count && fields.head === previous;
      if (!isAsRead || !isSigned(message, fields, pem)) return { at: signed };
      [signed, isClosed] = [count, fields.final];
    } else {
      if (fields.seq !== count) return { at: count };
      chain ||= fields.receiptId.split('-')[0];
      count++;
    }
    previous = hash;
  }
  return { chain, records: signed, head: previous };
}

const page = readFileSync(join(ROOT, 'docs/audit-format.md'), 'utf8');
const example = (language: string) => page.split(`\`\`\`${language}\n`)[1].split('```')[0];

test("the page's example, a stored chain of version 1, verifies with both verifiers", async () => {
  expect(verifyFromSpec(example('jsonl'), example('pem'))).toMatchObject({ records: 2 });
  const p = project({ 'chain.jsonl': example('jsonl'), 'key.pem': example('pem') });
  const { stdout } = await p.governor(['audit', 'verify', '--json', '--key', 'key.pem', 'chain.jsonl']);
  expect(JSON.parse(stdout)).toEqual({ ok: true, entries: 1, signed: 1 });
});

test('a fresh chain and its head verify from the page alone, and a flipped denial does not', async () => {
  const p = project();
  const text = readFileSync(writeChain(p.home).file, 'utf8');
  const pem = (await p.governor(['keys', 'export'])).stdout;
  const head = JSON.parse((await p.governor(['audit', 'head'])).stdout);

  expect(head.chains).toEqual([{ ...verifyFromSpec(text, pem), records: 4 }]);
  const digest = sha256(head.chains.map(({ chain, records, head }) => `${chain} ${records} ${head}\n`).join(''));
  expect(isSigned(`governor-head/v1 ${head.time} ${digest}`, head, pem)).toBe(true);
  expect(verifyFromSpec(text.replace('"decision":"deny"', '"decision":"permit"'), pem)).toEqual({ at: 2 });
  expect(verifyFromSpec(text, example('pem'))).toEqual({ at: 0 });
});

test.each([
  ['plain', 'nothing hidden', { user: 'zoë', attempts: 3 }],
  ['keyed', 'a named secret', { user: 'zoë', password: 'example' }],
  ['keyed', 'a secret in a command', { command: 'mysql -pexample shop' }],
  ['keyed', 'a card number', { text: 'My card is 4242 4242 4242 4242.' }],
  ['keyed', 'a secret past a cut', { content: `${'# setting\n'.repeat(5000)}password=example` }],
])('the digest is %s for arguments with %s', (sort, _, args) => {
  const p = project();
  const audit = openAudit({ home: p.home });
  audit.recordDecision(entry('login', args));
  audit.close();
  const der = createPrivateKey(readFileSync(join(p.home, 'keys/audit.key'))).export({ type: 'pkcs8', format: 'der' });
  const key = Buffer.from(hkdfSync('sha256', der, '', 'governor-args/v1', 32));
  const digest = sort === 'keyed' ? createHmac('sha256', key) : createHash('sha256');
  expect(p.auditLines()[0].argsDigest).toBe(digest.update(canonicalize(args)).digest('hex'));
});
