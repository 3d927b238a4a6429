import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, ROOT } from '../support/cli.ts';

test('the large refund is held, approved from a second terminal and run once', async () => {
  const { status, stdout } = await project().node([join(ROOT, 'examples', 'refund-approval', 'demo.js')]);
  expect(status).toBe(0);
  expect(stdout.match(/refunded \d+|Approved refund|permit\.approved/g)).toEqual([
    'refunded 20',
    'Approved refund',
    'refunded 500',
    'permit.approved',
  ]);
});
