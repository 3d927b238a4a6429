import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, project, ROOT } from '../support/cli.ts';

test('the demo refuses two of four tools, verifies its audit and catches a flipped denial', async () => {
  const { status, stdout, stderr } = await project().node([join(ROOT, 'examples/support-agent/demo.js')]);
  expect(status, stderr).toBe(0);
  expect(stdout.match(/tools that ran: .*/g)).toEqual([
    'tools that ran: search_docs, read_order, notify.send, shell.exec',
    'tools that ran: search_docs, read_order',
  ]);
  expect(stderr).toMatch(/notify_send.*defer\.policy.*shell_exec.*deny\.default_or_forbid/s);
  const verifications = jsonLines(stdout.match(/^\{.*/gm).join('\n'));
  expect(verifications).toMatchObject([
    { ok: true, entries: 4, signed: 4 },
    { ok: false, at: 3 },
  ]);
});
