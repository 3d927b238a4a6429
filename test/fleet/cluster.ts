// A throwaway PostgreSQL cluster on loopback, for the tests, the benchmark and the stress command.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

/** PostgreSQL's bin folder, such as /usr/lib/postgresql/15/bin. Without it, nothing that needs a server runs. */
export const POSTGRES_BIN = process.env.TEST_POSTGRES_BIN;

const KILL = ['-w', '-m', 'immediate', 'stop'];

/** PostgreSQL refuses to run as root. */
export function serverAccount(): { uid?: number; gid?: number } {
  if (process.getuid() !== 0) return {};
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function runSql(url: string, text: string): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** `durable` keeps PostgreSQL's own fsync settings, which tests can do without. */
export async function startCluster({ durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'governor-postgres-'));
  const account = serverAccount();
  if (account.uid !== undefined) chownSync(folder, account.uid, account.gid);
  const data = join(folder, 'data');
  const port = await freePort();
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(POSTGRES_BIN, program), ['-D', data, ...args], { ...account, cwd: folder });
  const settings = `-p ${port} -h 127.0.0.1 -k ${folder} -c fsync=${durable ? 'on' : 'off'}`;
  const start = () => run('pg_ctl', '-w', '-l', join(folder, 'log'), '-o', settings, 'start');
  const urlOf = (database: string) => `postgres://owner@127.0.0.1:${port}/${database}`;

  await run('initdb', '--no-sync', '--auth=trust', '--username=owner', '--encoding=UTF8', '--locale=C');
  await start();
  let databases = 0;
  return {
    port,
    folder,
    start,
    stop: () => run('pg_ctl', '-w', '-m', 'fast', 'stop'),
    /** Ends every process with no checkpoint and no goodbye, so the next start is a crash recovery. */
    kill: () => run('pg_ctl', ...KILL),
    /** The URL of a new, empty database. */
    async database(): Promise<string> {
      const name = `fleet${databases++}`;
      await runSql(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    /** Synchronous, so that it can run at exit. */
    remove: () => {
      spawnSync(join(POSTGRES_BIN, 'pg_ctl'), ['-D', data, ...KILL], { ...account, cwd: folder });
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
