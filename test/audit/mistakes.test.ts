import { expect, test } from 'vitest';
import { redact } from '../../src/audit/redact/redact.ts';
import { project } from '../support/cli.ts';

test.each([
  ['--older-than', '90'],
  ['--before', '2026'],
])('prune %s %s is not taken for seconds', async (flag, value) => {
  expect(await project().governor(['audit', 'prune', flag, value])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Give it a unit'),
  });
});

test('verify says when there is no audit, or no head', async () => {
  const { governor, home } = project();
  expect((await governor(['audit', 'verify'])).stderr).toContain(`There is no audit in ${home}`);
  expect((await governor(['audit', 'verify', '--against', 'head.json'])).stderr).toContain('no file head.json');
});

test.each([
  ['My card is 4111 1111 1111 1111.', 'My card is REDACTED1111.'],
  ['5555-5555-5555-4444 or 378282246310005', 'REDACTED4444 or REDACTED0005'],
  ['3782 822463 10005 12/29', 'REDACTED0005 12/29'],
  ['SSN 078-05-1120', 'SSN REDACTED1120'],
])('%s is masked', (text, masked) => {
  expect(redact({ text })).toEqual({ text: masked });
});

test.each([
  '4111 1111 1111 1112',
  '1798884000000004',
  '0.4111111111111111',
  'order_4111111111111111',
  'https://shop.example/orders/4111111111111111',
  '41111111111111110',
  '2027-01-02 555-010-0100',
  '1-078-05-1120',
])('%s is kept', (text) => {
  expect(redact({ text })).toEqual({ text });
});
