import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { openAudit } from '../audit/writer.ts';
import { type Config, DEFAULT_POLICY_FILE } from '../config.ts';
import { messageOf, UserError } from '../errors.ts';
import { homeFolder } from '../home.ts';
import { fallbackPolicy, loadPolicySync, type Policy, watchPolicy } from '../policy/index.ts';
import { openStore } from '../store/index.ts';
import { notice } from '../terminal/text.ts';
import { Pipeline } from './pipeline.ts';
import type { Gate } from './types.ts';

export { agentIdOf } from './pipeline.ts';

export interface GateOptions {
  /** False where the terminal is another program's, as it is for a proxy or a server. */
  prompt?: boolean;
}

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

/** A gate in this process. It touches nothing on disk until it is used. */
export function openGate(config: Config, policy: Policy, { prompt = true }: GateOptions = {}): Gate {
  const { home, signingKey, storeUrl, runId, agentId, capabilityToken } = config;
  const say = config.quiet ? () => {} : notice;
  const store = openStore(config);
  const auditOptions = { home, signingKey, storeUrl, runId, sync: policy.auditSync };
  const audit = openAudit(auditOptions);
  const current = watchPolicy(policy, {
    onReload({ file, auditSync }) {
      say(`reloaded ${file}`);
      if (auditSync === auditOptions.sync) return;
      // A chain keeps the setting that it began with.
      auditOptions.sync = auditSync;
      audit.close();
    },
    onError: (error) =>
      notice(`the changed policy is broken, so the last good one stays in force.\n${messageOf(error)}`),
  });
  return new Pipeline(
    { store, audit, say, isObserving: config.mode === 'observe' },
    {
      policy: current,
      agentId,
      capabilityToken,
      review: { home, signingKey, timeoutMs: config.deferTimeoutMs, mayPrompt: prompt },
    },
  );
}
