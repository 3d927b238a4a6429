import { type Flags, readConfig } from '../config.ts';
import { UserError } from '../errors.ts';
import { homeFolder } from '../home.ts';
import { Policy } from '../policy/policy.ts';
import { gateOff } from './off.ts';
import { openGate } from './open.ts';
import type { Gate } from './types.ts';

export interface CreateGateOptions extends Pick<Flags, 'agentId' | 'observe' | 'deferTimeout' | 'home'> {
  /** From `loadPolicy`. The gate picks up changes to its file. */
  policy: Policy;
  /** False prints a line on stderr for each refusal. */
  quiet?: boolean;
  /** True asks about deferred calls on the terminal, when nothing else reads it. */
  prompt?: boolean;
  capabilityToken?: string;
}

/** The whole pipeline, for a custom loop. What the options leave out comes from the `GOVERNOR_` variables. */
export async function createGate(options: CreateGateOptions): Promise<Gate> {
  if (!(options?.policy instanceof Policy)) {
    throw new UserError("createGate needs a loaded policy: createGate({ policy: await loadPolicy('security.yaml') })");
  }
  const { policy, prompt = false, quiet = true, capabilityToken, ...flags } = options;
  const config = readConfig({ ...flags, quiet });
  if (config.mode === 'off') return gateOff();
  const home = homeFolder(config.home);
  // The policy keeps calls out of the home that it was loaded with, which must be this gate's.
  const guarding = policy.options.home === home ? policy : new Policy(policy.source, { ...policy.options, home });
  return openGate({ ...config, capabilityToken: capabilityToken ?? config.capabilityToken }, guarding, { prompt });
}
