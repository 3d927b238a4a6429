import { openAudit } from '../audit/write/writer.ts';
import type { Config } from '../config.ts';
import { messageOf } from '../errors.ts';
import { type Policy, watchPolicy } from '../policy/index.ts';
import { openStore } from '../store/index.ts';
import { notice } from '../terminal/text.ts';
import { Pipeline } from './pipeline.ts';
import type { Gate } from './types.ts';

export { agentIdOf } from './pipeline.ts';

export interface GateOptions {
  /** False where the terminal is another program's, as it is for a proxy or a server. */
  prompt?: boolean;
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
