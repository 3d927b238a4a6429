import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, jsonLines, project, ROOT } from './support/cli.ts';

const read = (name: string) => readFileSync(join(ROOT, name), 'utf8');

test("the README's path leads from no policy to an approved call and a verified audit", async () => {
  const app = project({ 'agent.js': read('examples/support-agent/agent.js'), 'package.json': '{"type":"module"}' });
  const block = /^governor init.*?(?=\n```)/ms.exec(read('README.md'))[0];
  const [init, observe, learn, replay, adopt, enforce, list, approve, verify] = block
    .split('\n')
    .map((line) => line.replace(/ +#.*/, ''));
  const start = (line: string) => app.start(['sh', '-c', line.replace(/^governor/, `exec node '${BIN}'`)]);
  async function outputOf(line: string) {
    const { status, stdout, stderr } = await start(line).done;
    expect(status, `${line}\n${stderr}`).toBe(0);
    return stdout;
  }

  await outputOf(init);
  expect(app.read('security.yaml')).toContain('search_docs');
  const allFour = 'tools that ran: search_docs, read_order, notify.send, shell.exec';
  expect(await outputOf(observe)).toContain(allFour);
  await outputOf(learn);
  expect(await outputOf(replay)).toContain('notify_send');
  await outputOf(adopt);
  expect(app.read('security.yaml')).toContain('This command does more than read.');

  const enforcing = start(enforce);
  await expect.poll(() => outputOf(list), { timeout: 60_000 }).toContain('notify_send');
  const [{ token }] = jsonLines(await outputOf(`${list} --json`));
  await outputOf(approve.replace('TOKEN', token));
  expect((await enforcing.done).stdout).toContain(allFour);
  expect(JSON.parse(await outputOf(`${verify} --json`))).toMatchObject({ ok: true, entries: 8, signed: 8 });
});

test("the README's policy is valid", async () => {
  const app = project({ 'security.yaml': /```yaml\n(.*?)```/s.exec(read('README.md'))[1] });
  expect((await app.governor(['policy', 'validate'])).status).toBe(0);
});

test('every link between the pages leads to a file', () => {
  const pages = [
    'README.md',
    ...readdirSync(join(ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(targets.length).toBeGreaterThan(50);
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});
