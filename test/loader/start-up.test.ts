// One stray import can make a start pay for a whole chunk that it does not use.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, project, ROOT } from '../support/cli.ts';

const SPY = `process.on('exit', () => console.log(JSON.stringify(Object.keys(require.cache))));`;
const HEAVY = /dist\/(preload|preflight|gate|attach|policy-parser)(?:-[\w-]{8})?\.cjs$/;

test.for([
  ['the launcher', [BIN, 'run', '--', 'true'], ['preflight']],
  ['check', [BIN, 'check', 'run_command', '{"command":"cat a.txt"}'], ['preflight']],
  ['a child that uses no SDK', ['-r', join(ROOT, 'dist/register.cjs'), '-e', ''], ['preload']],
  ['the patch table', [join(ROOT, 'dist/attach.cjs')], ['attach', 'preload']],
] as const)('%s loads only the chunks that it needs', async ([, args, expected]) => {
  const app = project({ 'security.yaml': 'default: allow', 'spy.cjs': SPY });
  await app.governor(['run', '--', 'true']);
  const { stdout } = await app.node(['-r', './spy.cjs', ...args], { env: { GOVERNOR_RUN_ID: 'inside-a-launch' } });
  const files: string[] = JSON.parse(stdout.trim().split('\n').at(-1));
  expect(files.flatMap((file) => HEAVY.exec(file)?.[1] ?? []).sort()).toEqual(expected);
});
