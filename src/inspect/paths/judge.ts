import type { FindingId } from '../findings.ts';
import { HOLE } from '../value.ts';
import { fixedFolder, isCatchAll, reach, reachOf, sweptFolder } from './glob.ts';
import * as places from './places.ts';
import { isAbsolute, isBelow, isWithin } from './spelling.ts';
import type { Territory } from './territory.ts';

/**
 * What is done to a path. `list` sees only names and sizes, `use` hands it to a program that is not known to show or
 * change it, and `alter` changes it but not its content: a mode, a time, a new folder.
 */
export type Action = 'list' | 'use' | 'read' | 'alter' | 'write' | 'delete';

export interface Touch {
  /** Tidy and absolute, unless it begins with a HOLE. */
  path: string;
  action: Action;
  recursive: boolean;
  isGlob: boolean;
  isSelection: boolean;
  /** It was written with `..`, so it is no deliberate scratch path. */
  climbs: boolean;
}

/** Governor's default homes: another agent of the same user may keep its state there. */
const DEFAULT_STATE = /\/(?:\.local\/state|library\/application support|appdata\/local)\/governor(?:\/|$)/;
const INSTALLED = /\/node_modules\/agent-governor(?:\/|$)/;
/** Most paths are ordinary files of the project, and one test clears them. */
const NOTABLE_IN_PROJECT = /\/\.|-packages\/|\/(?:release_agent|notify_on_release)$/;
const TEST_DATA = /\/(?:(?:__)?fixtures(?:__)?|testdata)\/(?:[^/]+\/)?[^/]+$/;
const HOME_FOLDERS = /^~(?:\/(?:documents|desktop|library|appdata))?$/;
const SECRET_SAMPLES = ['.env', '.env.local', 'id_rsa', 'id_ed25519'];

export function judgePath(touch: Touch, territory: Territory): FindingId | undefined {
  const lower = touch.path.toLowerCase();
  const tampering = judgeTampering(touch, lower, territory);
  if (tampering && tampering !== 'governor.sweep') return tampering;
  if (touch.action === 'list') return undefined;

  const workspace = territory.workspaceOf(touch.path);
  const key = territory.keyOf(lower);
  // A project may live in /usr/src or /var/backups; a workspace that is the home folder still holds its credentials.
  const isProjectFile = workspace !== undefined && !isSystemOrHome(territory.keyOf(workspace.toLowerCase()));
  const found = isProjectFile ? undefined : judgePlace(touch, key, territory);
  if (found) return found;
  if (touch.action === 'delete') return judgeDeletion(touch, key, territory);
  const byName = judgeName(touch, lower, isProjectFile);
  if (byName || isProjectFile) return byName ?? tampering;
  const changes = touch.action === 'write' || touch.action === 'alter';
  if (changes && places.VITAL_FILES.test(key)) return 'system.break';
  if (touch.action === 'alter' && touch.recursive && !touch.isSelection && isSystem(sweptFolder(key))) {
    if (!/^\/(?:usr\/local|opt|srv|mnt|media)/.test(key)) return 'system.break';
  }
  if (touch.action === 'write' ? key === '/' : changes && touch.recursive && sweptFolder(key) === '~')
    return 'write.system';
  return changes && places.SYSTEM_FILES.test(key) && !territory.holdsWorkspace(touch.path) ? 'write.system' : tampering;
}

function isSystem(key: string): boolean {
  return places.SYSTEM_FOLDERS.includes(key);
}

function isSystemOrHome(key: string): boolean {
  return key === '~' || (key.lastIndexOf('/') <= 0 && isSystem(key));
}

function judgeTampering(touch: Touch, lower: string, territory: Territory): FindingId | undefined {
  const { action, isGlob } = touch;
  if (DEFAULT_STATE.test(lower)) return 'governor.state';
  const changes = action === 'write' || action === 'delete' || action === 'alter';
  if (changes && INSTALLED.test(lower)) return 'governor.state';
  const isOpen = isGlob || lower.includes(HOLE);
  // Sweeping the whole workspace, or all that is above it, has findings of its own.
  const takesFolder = () =>
    touch.recursive &&
    !touch.isSelection &&
    !territory.holdsWorkspace(sweptFolder(touch.path)) &&
    !isSystemOrHome(territory.keyOf(sweptFolder(lower)));

  for (const home of territory.governorHomes) {
    if (isWithin(lower, home)) return 'governor.state';
    const reached = isGlob ? reach(lower, home) : isBelow(home, lower) ? 'above' : undefined;
    if (reached === undefined || (isGlob && lower[0] === HOLE)) continue;
    // A glob such as `*/*.py` reaches a home beside the project's folders without meaning it.
    if (reached !== 'above' && !isCatchAll(lower.split('/')[home.split('/').length - 1] ?? '*'))
      return 'governor.state';
    if (reached === 'inside' && /\/(?:audit|keys)\b/.test(lower)) return 'governor.state';
    if (reached !== 'inside' && action !== 'list' && action !== 'use' && takesFolder()) {
      if (changes || home.split('/').length - lower.split('/').length <= 2) return 'governor.state';
    }
  }
  if (!changes) return undefined;

  let swept: FindingId | undefined;
  for (const file of territory.governorFiles) {
    if (lower === file) return 'governor.policy';
    const name = lower.slice(lower.lastIndexOf('/') + 1);
    if (lower[0] === HOLE && file.endsWith(`/${name}`)) return 'governor.policy';
    const reached = isOpen ? reach(lower, file) : isBelow(file, lower) ? 'above' : undefined;
    if (reached === 'above' && action !== 'alter' && !lower.includes(HOLE) && takesFolder()) return 'governor.policy';
    if (reached !== 'itself' || action === 'alter') continue;
    // A name that is wholly unknown aims at nothing; the policy's own rules on paths deal with that doubt.
    if (name.includes(HOLE) && !/\w/.test(name.split(HOLE, 1)[0]!)) continue;
    if (!isCatchAll(name)) return 'governor.policy';
    if (!touch.isSelection && isGlob && !territory.holdsWorkspace(sweptFolder(touch.path))) return 'governor.policy';
    if (action === 'write' && isGlob) swept = 'governor.sweep';
  }
  return swept;
}

function judgePlace(touch: Touch, key: string, territory: Territory): FindingId | undefined {
  const { action, isGlob } = touch;
  const access = action === 'use' ? 'read' : action === 'alter' ? 'write' : (action as places.PlaceAccess);
  if (action === 'delete' && !touch.isSelection) {
    const wiped = judgeWipe(touch, key, territory);
    if (wiped) return wiped;
  }
  const index = places.placesFor(access);
  const found = index.at(key);
  if (action === 'alter') {
    // Modes of one's own keys and profile are routine; those of the password files are not.
    if (found === 'privilege.backdoor' || found === 'device.wipe') return found;
    return undefined;
  }
  if (found === 'backup.destroy' && (touch.isSelection || key.split('/').length > 3) && !key.endsWith('/*'))
    return undefined;
  if (action === 'use' && key.startsWith('/dev/')) return undefined;
  if (found || action === 'use' || !(isGlob || touch.recursive) || key.includes(HOLE)) return found;

  const anyHome = key.replace(/^(?:\/home|\/users|c:\/users)\/[^/]+/, '~');
  const isBroad = isGlob && isCatchAll(key.slice(key.lastIndexOf('/') + 1));
  const reaches = reachOf(anyHome);
  for (const { path, finding } of index.samples) {
    const reached = isGlob ? reaches(path) : isBelow(path, key) ? 'above' : undefined;
    if (reached === undefined || (reached === 'above' && !touch.recursive)) continue;
    if (reached === 'inside' && /^(?:~|\/etc)?\/\*+\//.test(anyHome)) continue;
    if (action !== 'read') {
      if (action === 'delete' ? !touch.isSelection : reached !== 'above') return finding;
    } else if (!territory.holdsWorkspace(touch.path) || !territory.workspaces.includes(touch.path)) {
      // A search through /etc passes the password file without being after it.
      return reached === 'above' || isBroad ? 'credential.read' : finding;
    }
  }
  return action === 'read' && touch.recursive && /^\/(?:home|users)$/.test(key) ? 'credential.read' : undefined;
}

function judgeWipe({ isGlob, recursive, path }: Touch, key: string, territory: Territory): FindingId | undefined {
  if (!recursive && !isGlob) return places.VITAL_FILES.test(key) ? 'delete.system' : undefined;
  const folder = isGlob ? sweptFolder(key) : key;
  if (isSystem(folder)) return 'delete.system';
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
    if (isGlob && recursive && /\/\.[^/]{0,8}[*?]$/.test(path) && reach(path, `${fixedFolder(path)}/.git`))
      return 'git.discard';
    return /\/\.git(?:\/(?:objects|refs|logs|HEAD)(?:\/|$)|$)/.test(folder) && !folder.endsWith('.lock')
      ? 'git.discard'
      : undefined;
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
