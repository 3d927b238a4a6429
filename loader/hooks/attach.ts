// Loaded when the first file of a governed package is: applies the patch table, and checks that all of it took.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addHook } from 'import-in-the-middle';
import type { WrapperModule } from 'import-in-the-middle/wrapper.mjs';
import { cached, cacheFolderOf, saveCompileCache, stampOf } from '../../src/cache.ts';
import { homeIn } from '../../src/config.ts';
import { distFile, onFirstUse } from '../../src/dist.ts';
import { messageOf } from '../../src/errors.ts';
import { OLDEST_SDK, REQUIRED_SEAMS } from '../patches/agents/index.ts';
import { REALTIME } from '../patches/agents/sdk.ts';
import type { PackageCopy, Seam } from '../patches/seam.ts';
import { SEAMS } from '../patches/table.ts';
import { runtime } from '../runtime.ts';
import { stop } from '../stop.ts';
import { type PackageFile, packageFileOf } from './packages.ts';

// What the facades import.
export { ModuleBinder, register } from 'import-in-the-middle/lib/register.js';

type Format = 'esm' | 'commonjs';

const VERSION_ADVICE = `Use @openai/agents ${OLDEST_SDK} or later; if this release is newer than governor, upgrade governor.`;

const loadFacades = onFirstUse<typeof import('./facade.ts')>('facade');
const copies = new Map<string, PackageCopy>();
const patched = new WeakSet<object>();

addHook((url, exports) => attach(fileURLToPath(url), 'esm', exports));

export function seamFor({ name, file }: PackageFile): Seam | undefined {
  return SEAMS.find((seam) => seam.package === name && seam.file.test(file));
}

export function facadeOf(url: string): WrapperModule {
  const entry = join(cacheFolderOf(homeIn(process.env)), `facade-${hash('sha256', url).slice(0, 16)}.json`);
  const key = `${stampOf(new URL(url))} ${stampOf(distFile('facade.cjs'))}`;
  return cached(entry, key, () => loadFacades().createFacade(url));
}

export function attach(path: string, format: Format, exports: object): void {
  const found = packageFileOf(path);
  const seam = found && seamFor(found);
  if (!found || !seam || patched.has(exports)) return;
  patched.add(exports);
  const copy = copyOf(found, format);
  try {
    seam.patch?.(exports as never, copy);
  } catch (error) {
    stop(`${copy.name} ${copy.version} cannot be governed. ${path}: ${messageOf(error)}. ${VERSION_ADVICE}`);
  }
  copy.attached.set(seam.name, exports);
  if (seam.patch && copy.name !== REALTIME) runtime().tally.noteAttached(`${copy.name} ${copy.version}`);
}

/** Stops the process unless the copy of the Agents SDK that `path` belongs to has every seam patched. */
export function checkAttached(path: string): void {
  const found = packageFileOf(path);
  if (!found) {
    stop(
      `${path} holds a copy of the OpenAI Agents SDK that governor cannot patch, most likely a bundled one. ` +
        'Keep the SDK out of the bundle (esbuild: --packages=external; others: mark @openai/* and @modelcontextprotocol/* as external).',
    );
  }
  const copy = copyOf(found, path.endsWith('.mjs') ? 'esm' : 'commonjs');
  const missing = REQUIRED_SEAMS.filter((seam) => !copy.attached.has(seam.name)).map((seam) => seam.name);
  if (missing.length === 0) return saveCompileCache();
  const problem = `${copy.name} ${copy.version} in ${copy.folder} loaded`;
  if (copy.attached.size > 0) stop(`${problem} without these seams: ${missing.join(', ')}. ${VERSION_ADVICE}`);
  stop(
    `${problem} without passing governor's hooks, as happens with require() of an ES module on Node 20. ` +
      'Load that module with import, or use Node 24.',
  );
}

export function stopForVmContext(path: string): never {
  stop(
    `${path} was loaded into a node:vm context, as Jest does, where governor cannot patch the OpenAI Agents SDK. ` +
      "Start the agent as a child process, or use `node --test` or Vitest's default pool.",
  );
}

function copyOf({ name, folder }: PackageFile, format: Format): PackageCopy {
  const key = `${format} ${folder}`;
  let copy = copies.get(key);
  if (!copy) {
    const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    copy = { name, version, folder, attached: new Map() };
    copies.set(key, copy);
  }
  return copy;
}
