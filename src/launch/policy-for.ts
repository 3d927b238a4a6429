import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { type Config, DEFAULT_POLICY_FILE } from '../config.ts';
import { UserError } from '../errors.ts';
import { homeFolder } from '../home.ts';
import { fallbackPolicy, loadPolicySync, type Policy } from '../policy/index.ts';

/** The policy that a launch runs under. With no file, every call is asked about, or observed. */
export function policyFor(config: Config): Policy {
  const { home, launchFolder } = config;
  const file = config.policyFile ?? join(launchFolder, DEFAULT_POLICY_FILE);
  if (config.policyFile !== undefined || existsSync(file)) {
    return loadPolicySync(file, { home, launchFolder, cacheFolder: homeFolder(home, 'cache') });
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
