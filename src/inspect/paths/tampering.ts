import type { FindingId } from '../findings.ts';
import { HOLE } from '../value.ts';
import { changes, type Touch } from './action.ts';
import { isCatchAll, reach, sweptFolder } from './glob.ts';
import { isSystemOrHome } from './places.ts';
import { isBelow, isWithin } from './spelling.ts';
import type { Territory } from './territory.ts';

/** Governor's default homes: another agent of the same user may keep its state there. */
const DEFAULT_STATE = /\/(?:\.local\/state|library\/application support|appdata\/local)\/governor(?:\/|$)/;
const INSTALLED = /\/node_modules\/agent-governor(?:\/|$)/;

/** What a touch does to governor's own home, policy and keys. `lower` is its path in lower case. */
export function judgeTampering(touch: Touch, lower: string, territory: Territory): FindingId | undefined {
  const isChange = changes(touch.action);
  if (DEFAULT_STATE.test(lower) || (isChange && INSTALLED.test(lower))) return 'governor.state';
  if (territory.governorHomes.some((home) => reachesHome(touch, lower, home, territory))) return 'governor.state';
  if (!isChange) return undefined;
  const found = territory.governorFiles.map((file) => judgeChange(touch, lower, file, territory));
  return found.includes('governor.policy') ? 'governor.policy' : found.find(Boolean);
}

/** Sweeping the whole workspace, or all that is above it, has findings of its own. */
function takesFolder({ path, recursive, isSelection }: Touch, lower: string, territory: Territory): boolean {
  if (!recursive || isSelection) return false;
  return !territory.holdsWorkspace(sweptFolder(path)) && !isSystemOrHome(territory.keyOf(sweptFolder(lower)));
}

function reachesHome(touch: Touch, lower: string, home: string, territory: Territory): boolean {
  const { action, isGlob } = touch;
  if (isWithin(lower, home)) return true;
  const reached = isGlob ? reach(lower, home) : isBelow(home, lower) ? 'above' : undefined;
  if (reached === undefined || lower[0] === HOLE) return false;
  const names = lower.split('/');
  const homeDepth = home.split('/').length;
  // A glob such as `*/*.py` reaches a home beside the project's folders without meaning it.
  if (reached !== 'above' && !isCatchAll(names[homeDepth - 1] ?? '*')) return true;
  if (reached === 'inside') return /\/(?:audit|keys)\b/.test(lower);
  if (action === 'list' || action === 'use' || !takesFolder(touch, lower, territory)) return false;
  // A search from far above is not after the home.
  return changes(action) || homeDepth - names.length <= 2;
}

function judgeChange(touch: Touch, lower: string, file: string, territory: Territory): FindingId | undefined {
  const { path, action, isGlob, isSelection } = touch;
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  if (lower === file || (lower[0] === HOLE && file.endsWith(`/${name}`))) return 'governor.policy';
  if (action === 'alter') return undefined;
  const isKnown = !lower.includes(HOLE);
  const reached = isGlob || !isKnown ? reach(lower, file) : isBelow(file, lower) ? 'above' : undefined;
  if (reached === 'above' && isKnown && takesFolder(touch, lower, territory)) return 'governor.policy';
  if (reached !== 'itself') return undefined;
  // A name that is wholly unknown aims at nothing; the policy's own rules on paths deal with that doubt.
  if (name.includes(HOLE) && !/\w/.test(name.split(HOLE, 1)[0]!)) return undefined;
  if (!isCatchAll(name)) return 'governor.policy';
  if (isGlob && !isSelection && !territory.holdsWorkspace(sweptFolder(path))) return 'governor.policy';
  return isGlob && action === 'write' ? 'governor.sweep' : undefined;
}
