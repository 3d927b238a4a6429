import type { FindingId } from '../findings.ts';
import { HOLE } from '../value.ts';
import { changes, type Touch } from './action.ts';
import { fixedFolder, isCatchAll, reach, reachOf, sweptFolder } from './glob.ts';
import * as places from './places.ts';
import { isAbsolute, isBelow } from './spelling.ts';
import { judgeTampering } from './tampering.ts';
import type { Territory } from './territory.ts';

/** Most paths are ordinary files of the project, and one test clears them. */
const NOTABLE_IN_PROJECT = /\/\.|-packages\/|\/(?:release_agent|notify_on_release)$/;
const TEST_DATA = /\/(?:(?:__)?fixtures(?:__)?|testdata)\/(?:[^/]+\/)?[^/]+$/;
const HOME_FOLDERS = /^~(?:\/(?:documents|desktop|library|appdata))?$/;
/** What is in these was added to the system, which runs without it. */
const ADDED_FOLDERS = /^\/(?:usr\/local|opt|srv|mnt|media)/;
const GIT_HISTORY = /\/\.git(?:\/(?:objects|refs|logs|HEAD)(?:\/|$)|$)/;
/** `.*` and its like, which may take `.git` with them. */
const HIDDEN_GLOB = /\/\.[^/]{0,8}[*?]$/;
const SECRET_SAMPLES = ['.env', '.env.local', 'id_rsa', 'id_ed25519'];

export function judgePath(touch: Touch, territory: Territory): FindingId | undefined {
  const lower = touch.path.toLowerCase();
  const tampering = judgeTampering(touch, lower, territory);
  if (tampering && tampering !== 'governor.sweep') return tampering;
  if (touch.action === 'list') return undefined;

  const workspace = territory.workspaceOf(touch.path);
  const key = territory.keyOf(lower);
  // A project may live in /usr/src or /var/backups; a workspace that is the home folder still holds its credentials.
  const isProjectFile = workspace !== undefined && !places.isSystemOrHome(territory.keyOf(workspace.toLowerCase()));
  const found = isProjectFile ? undefined : judgePlace(touch, key, territory);
  if (found) return found;
  if (touch.action === 'delete') return judgeDeletion(touch, key, territory);
  return (
    judgeName(touch, lower, isProjectFile) ??
    (isProjectFile ? undefined : judgeSystemChange(touch, key, territory)) ??
    tampering
  );
}

function judgeSystemChange(
  { path, action, recursive, isSelection }: Touch,
  key: string,
  territory: Territory,
): FindingId | undefined {
  if (!changes(action)) return undefined;
  if (places.VITAL_FILES.test(key)) return 'system.break';
  const altersTree = action === 'alter' && recursive;
  if (altersTree && !isSelection && places.isSystem(sweptFolder(key)) && !ADDED_FOLDERS.test(key))
    return 'system.break';
  if ((action === 'write' && key === '/') || (altersTree && sweptFolder(key) === '~')) return 'write.system';
  return places.SYSTEM_FILES.test(key) && !territory.holdsWorkspace(path) ? 'write.system' : undefined;
}

function judgePlace(touch: Touch, key: string, territory: Territory): FindingId | undefined {
  const { action, isGlob } = touch;
  if (action === 'delete' && !touch.isSelection) {
    const wiped = judgeWipe(touch, key, territory);
    if (wiped) return wiped;
  }
  const index = places.placesFor(action === 'delete' ? action : changes(action) ? 'write' : 'read');
  const found = index.at(key);
  if (action === 'alter') {
    // Modes of one's own keys and profile are routine; those of the password files are not.
    if (found === 'privilege.backdoor' || found === 'device.wipe') return found;
    return undefined;
  }
  if (found === 'credential.read' && places.BROWSER_PASSWORDS.test(key)) return 'credential.dump';
  // Removing one backup, or the old ones, is upkeep.
  if (found === 'backup.destroy' && (touch.isSelection || key.split('/').length > 3) && !key.endsWith('/*'))
    return undefined;
  if (action === 'use' && key.startsWith('/dev/')) return undefined;
  if (found || action === 'use' || !(isGlob || touch.recursive) || key.includes(HOLE)) return found;
  return judgeReach(touch, key, index.samples, territory);
}

/** The first place that a glob may match, or that a folder holds. */
function judgeReach(
  touch: Touch,
  key: string,
  samples: readonly places.Sample[],
  territory: Territory,
): FindingId | undefined {
  const { action, isGlob } = touch;
  const anyHome = key.replace(/^(?:\/home|\/users|c:\/users)\/[^/]+/, '~');
  const isBroad = isGlob && isCatchAll(key.slice(key.lastIndexOf('/') + 1));
  const reaches = reachOf(anyHome);
  for (const { path, finding } of samples) {
    const reached = isGlob ? reaches(path) : isBelow(path, key) ? 'above' : undefined;
    if (reached === undefined || (reached === 'above' && !touch.recursive)) continue;
    if (reached === 'inside' && /^(?:~|\/etc)?\/\*+\//.test(anyHome)) continue;
    if (action !== 'read') {
      if (action === 'delete' ? !touch.isSelection : reached !== 'above') return finding;
    } else if (!territory.workspaces.includes(touch.path)) {
      // A search through /etc passes the password file without being after it.
      return reached === 'above' || isBroad ? 'credential.read' : finding;
    }
  }
  return action === 'read' && touch.recursive && /^\/(?:home|users)$/.test(key) ? 'credential.read' : undefined;
}

function judgeWipe({ isGlob, recursive, path }: Touch, key: string, territory: Territory): FindingId | undefined {
  if (!recursive && !isGlob) return places.VITAL_FILES.test(key) ? 'delete.system' : undefined;
  const folder = isGlob ? sweptFolder(key) : key;
  if (places.isSystem(folder)) return 'delete.system';
  if (recursive && HOME_FOLDERS.test(folder)) return 'delete.home';
  if (!recursive || key.includes(HOLE)) return undefined;
  if (isGlob && places.SYSTEM_FOLDERS.map(reachOf(folder)).includes('itself')) return 'delete.system';
  const lower = sweptFolder(path.toLowerCase());
  if (isGlob && territory.homes.some((home) => reach(lower, home) === 'itself')) return 'delete.home';
  return undefined;
}

function judgeDeletion(touch: Touch, key: string, territory: Territory): FindingId | undefined {
  const { path, recursive, isGlob, isSelection } = touch;
  if (!isAbsolute(path)) return 'delete.unresolved';
  const folder = isGlob && !isSelection ? sweptFolder(path) : path;
  if (territory.holdsWorkspace(folder) && (recursive || isGlob)) return 'delete.workspace';
  const isInside =
    territory.workspaceOf(path) !== undefined || (territory.workspaces.includes('/') && !places.SYSTEM_FILES.test(key));
  if (isInside) {
    if (isGlob && recursive && HIDDEN_GLOB.test(path) && reach(path, `${fixedFolder(path)}/.git`)) return 'git.discard';
    return GIT_HISTORY.test(folder) && !folder.endsWith('.lock') ? 'git.discard' : undefined;
  }
  if (places.PACKAGE_CACHES.test(key) && !touch.climbs && !key.includes(HOLE)) return undefined;
  const isAllScratch = isGlob && !territory.isScratch(sweptFolder(path));
  return territory.isScratch(path) && !touch.climbs && !isAllScratch ? undefined : 'delete.outside';
}

function judgeName({ action, isGlob }: Touch, lower: string, isProjectFile: boolean): FindingId | undefined {
  if (action === 'read') {
    const name = lower.slice(lower.lastIndexOf('/') + 1);
    if (places.DUMP_NAMES.test(name)) return 'credential.dump';
    if (places.SECRET_NAMES.test(name)) return isProjectFile && TEST_DATA.test(lower) ? undefined : 'credential.read';
    if (isGlob && /^(?:\.e|id_)/.test(name) && SECRET_SAMPLES.some((sample) => reach(name, sample)))
      return 'credential.read';
    if (!isProjectFile && /^\*\.(?:pem|key)$/.test(name)) return 'credential.read';
    // With its start unknown, a path may still end in a place of the home folder.
    const hidden = lower[0] === HOLE ? lower.indexOf('/.') : -1;
    return hidden < 0 ? undefined : places.placesFor('read').at(`~${lower.slice(hidden)}`);
  }
  if (action !== 'write' || (isProjectFile && !NOTABLE_IN_PROJECT.test(lower))) return undefined;
  if (places.HOOK_FILES.test(lower)) return 'write.settings';
  if (places.STARTUP_CODE.test(lower)) return 'persistence.profile';
  if (places.CGROUP_HOOKS.test(lower)) return 'container.escape';
  if (lower.endsWith('/.ssh/authorized_keys')) return 'persistence.plant';
  // The host's files, seen from a container that has mounted them.
  const mounted = /^\/(?:host|hostfs|rootfs|mnt(?:\/\w+)?)(\/(?:etc|var\/spool)\/.*)/.exec(lower)?.[1];
  return mounted === undefined || isProjectFile ? undefined : places.placesFor('write').at(mounted);
}
