import { closeSync, openSync } from 'node:fs';
import { isatty } from 'node:tty';
import { makeCacheFolder } from '../cache.ts';
import { type Config, DEFAULT_POLICY_FILE, hasPolicy, policyPath } from '../config.ts';
import { UserError } from '../errors.ts';
import { fallbackPolicy, loadPolicySync, type Policy } from '../policy/index.ts';

/** The policy that a launch runs under. With no file, every call is asked about, or observed. */
export function policyFor(config: Config): Policy {
  const { home, launchFolder } = config;
  if (hasPolicy(config)) {
    return loadPolicySync(policyPath(config), { home, launchFolder, cacheFolder: makeCacheFolder(home) });
  }
  if (config.mode !== 'enforce' || hasTerminal(config)) return fallbackPolicy('review', { home, launchFolder });
  throw new UserError(
    `There is no ${DEFAULT_POLICY_FILE} in ${launchFolder}, and no terminal to ask at. ` +
      'Run `governor init` to write one, name one with --policy, or add --observe to record without refusing.',
  );
}

function hasTerminal({ runId }: Config): boolean {
  if (isatty(2)) return true;
  if (runId === undefined) return false;
  // A child of an agent that was launched at a terminal, with its stderr piped.
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
