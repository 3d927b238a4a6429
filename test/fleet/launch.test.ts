import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../gate/support.ts';
import { project } from '../support/cli.ts';
import { freePort, runSql } from './cluster.ts';
import { operatorOf, POLICY } from './replicas.ts';
import { onPostgres } from './support.ts';

const AGENT = `import { RunContext, tool } from '@openai/agents';
  const parameters = { type: 'object', properties: {}, required: [], additionalProperties: false };
  const ping = tool({ name: 'ping', description: '', parameters, execute: () => 'pong' });
  console.log(await ping.invoke(new RunContext(), '{}'));`;

function launch(url: string, words: string[]) {
  const place = project({ 'security.yaml': POLICY, 'agent.mjs': AGENT });
  const command = words[0] === 'serve' ? [] : ['--', 'node', 'agent.mjs'];
  return place.startGovernor([...words, ...command], { env: { GOVERNOR_STORE: url } });
}

onPostgres('a launch', (cluster) => {
  test('stops at once, with the cause, on a store that is set up wrongly', async () => {
    const [url, empty, readOnly, damaged] = [
      await cluster.database(),
      await cluster.database(),
      await cluster.database(),
      await cluster.database(),
    ];
    const rules = join(cluster.folder, 'data', 'pg_hba.conf');
    writeFileSync(rules, `host all locked 127.0.0.1/32 scram-sha-256\n${readFileSync(rules, 'utf8')}`);
    await runSql(url, 'SELECT pg_reload_conf()');
    for (const each of [url, readOnly, damaged]) await operatorOf(each).governor('audit', 'list');
    await runSql(url, "CREATE ROLE locked LOGIN PASSWORD 'right'; CREATE ROLE reader LOGIN");
    await runSql(url, 'GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader');
    await runSql(empty, 'REVOKE CREATE ON SCHEMA public FROM PUBLIC');
    await runSql(url, `ALTER DATABASE ${readOnly.split('/').at(-1)} SET default_transaction_read_only = on`);
    await runSql(damaged, 'DROP TABLE pins');

    const as = (user: string, base = url) => base.replace('owner@', `${user}@`);
    for (const [words, storeUrl, cause] of [
      [['run'], as('locked:wrong'), 'password authentication failed'],
      [['run'], as('locked'), 'password'],
      [['run', '--observe'], `${url}x`, 'does not exist'],
      [['run'], `${url}?sslmode=require`, 'SSL'],
      [['run'], as('reader', empty), "as the database's owner"],
      [['run'], readOnly, 'read-only'],
      [['run'], damaged, '"pins" does not exist'],
      [['proxy'], as('reader'), 'lacks INSERT on approvals'],
      [['serve'], as('stranger'), '"stranger" does not exist'],
    ] as [string[], string, string][]) {
      expect(await launch(storeUrl, words).done).toMatchObject({
        status: words[0] === 'serve' ? 2 : 125,
        stdout: '',
        stderr: expect.stringMatching(`^governor: Cannot use the store .*${cause}.*\n$`),
      });
    }
  });

  test('stops for a store that stays away, unless it only observes; what is unshipped is said once', async () => {
    const url = `postgres://owner@127.0.0.1:${await freePort()}/governor`;
    const [enforced, observed] = await Promise.all([launch(url, ['run']).done, launch(url, ['run', '--observe']).done]);
    expect(enforced).toMatchObject({ status: 125, stdout: '', stderr: expect.stringMatching(/Waiting.*\n.*REFUSED/) });
    expect(observed).toMatchObject({ status: 0, stdout: 'pong\n' });
    expect(observed.stderr.match(/Some audit records are only in/g)).toHaveLength(1);
  });

  test('waits for a store that is restarting', async () => {
    const url = await cluster.database();
    await cluster.stop();
    const { output, done } = launch(url, ['run']);
    await eventually(() => expect(output.stderr).toContain('Waiting'));
    await cluster.start();
    expect(await done).toMatchObject({ status: 0, stdout: 'pong\n' });
  });

  test.each([
    ['an agent', ['run']],
    ["a script's agent", ['run', 'sh', '-c', '"$@"; true', 'sh']],
  ])('names the store without its password, and ships for %s that was killed', async (_, words) => {
    const url = await cluster.database();
    const place = project({
      'security.yaml': POLICY,
      'agent.mjs': `${AGENT} process.kill(process.pid, 'SIGKILL');`,
    });
    const env = { GOVERNOR_STORE: url.replace('owner@', 'owner:hunter2@') };
    const { stderr } = await place.governor([...words, 'node', 'agent.mjs'], { env });
    expect(stderr).toContain(url.replace('owner@', ''));
    expect(stderr).not.toContain('hunter2');
    expect(await operatorOf(url).json('audit', 'list')).toMatchObject([{ tool: 'ping', decision: 'permit' }]);
  });
});
