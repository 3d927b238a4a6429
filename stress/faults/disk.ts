import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '../agent.ts';
import { checkInvariant } from '../invariant.ts';
import { type Scenario, Unavailable } from '../scenario.ts';
import type { Site } from '../site.ts';

const NOBODY = { uid: 65_534, gid: 65_534 };
const DISK_BYTES = 16 * 2 ** 20;
/** Too little for the audit and the store, and enough for the tools' notes. */
const FILE_SIZE_LIMIT = '--fsize=2048:';

interface Disk {
  /** Gives the command under which to start a further program. */
  fill(pid: number): string[];
  /** Without `pid` once the agent has ended. */
  free(pid?: number): void;
}

function smallTmpfs(site: Site): Disk | undefined {
  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES},mode=700`, 'tmpfs', site.home]);
  if (status !== 0) return undefined;
  site.onRemove(() => execFileSync('umount', ['--lazy', site.home]));
  const ballast = join(site.home, 'ballast');
  return {
    fill() {
      assert.throws(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES)), { code: 'ENOSPC' });
      return [];
    },
    free: () => rmSync(ballast),
  };
}

const SIZE_LIMITED: Disk = {
  fill(pid) {
    execFileSync('prlimit', [`--pid=${pid}`, FILE_SIZE_LIMIT]);
    return ['prlimit', FILE_SIZE_LIMIT];
  },
  free(pid) {
    if (pid) execFileSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited:']);
  },
};

async function runOutOfRoom(site: Site, disk: Disk): Promise<void> {
  const agent = new Agent(site);
  await agent.expectHealthy();
  const pid = (await agent.started)!;
  const under = disk.fill(pid);
  // Longer than what is left of the file's last block, so that the write fails halfway.
  const text = 'x '.repeat(5000);
  for (const tool of ['work', 'browse', 'pay', 'reviewed']) await agent.expect('deny.error', [tool, { text }]);
  for (let call = 0; call < 10; call++) await agent.expect('ran|deny.error', ['work']);

  const latecomer = new Agent(site, { under });
  if (await latecomer.started) {
    await latecomer.expect('deny.error', ['work']);
    await latecomer.finish();
  } else await latecomer.expectNoLaunch(/ENOSPC|EFBIG|full/);

  disk.free(pid);
  await agent.expectHealthy();
  disk.fill(pid);
  await agent.finish();
  disk.free();
}

/** Root ignores modes. */
async function dropRoot(site: Site): Promise<void> {
  if (process.getuid?.() !== 0) return;
  execFileSync('chown', ['-R', `${NOBODY.uid}:${NOBODY.gid}`, site.base]);
  site.account = NOBODY;
  const probe = site.start(['test', '-r', import.meta.filename]);
  if ((await probe.ended) !== 0) throw new Unavailable('The user nobody cannot read this checkout.');
}

const chmod = (mode: string, folder: string) => execFileSync('chmod', ['-R', mode, folder]);

export const DISK: Scenario[] = [
  {
    name: 'disk: full',
    async run(site) {
      const disk = smallTmpfs(site);
      if (!disk) throw new Unavailable('Mounting a tmpfs is not permitted. The file size limit stands in for it.');
      await runOutOfRoom(site, disk);
    },
  },
  { name: 'disk: file size limit', run: (site) => runOutOfRoom(site, SIZE_LIMITED) },
  {
    name: 'disk: read-only home',
    async run(site) {
      await dropRoot(site);
      site.onRemove(() => chmod('u+w', site.home));
      chmod('a-w', site.home);
      await new Agent(site).expectNoLaunch(/Cannot write.*GOVERNOR_HOME/);

      chmod('u+w', site.home);
      const [writing, idle] = [new Agent(site), new Agent(site)];
      await writing.expectHealthy();
      await idle.started;
      chmod('a-w', site.home);
      // A file that is already open stays writable.
      await writing.expect('ran|deny.error', ['work']);
      await idle.expect('deny.error', ['work']);
      await new Agent(site).expectNoLaunch(/Cannot write.*GOVERNOR_HOME/);
      await writing.finish();

      chmod('u+w', site.home);
      await idle.expectHealthy();
      await idle.finish();
    },
  },
  {
    name: 'disk: verifying a read-only home',
    async run(site) {
      await dropRoot(site);
      site.onRemove(() => chmod('u+w', site.home));
      const agent = new Agent(site);
      await agent.expectHealthy();
      await agent.finish();
      await checkInvariant(site);
      chmod('a-w', site.home);
    },
  },
];
