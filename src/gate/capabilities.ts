import { BoundedMap } from '../bounded-map.ts';
import { type Call, kindOf } from '../call.ts';
import { labelKey, Names, toolKey, toolKeysOf } from '../policy/patterns/names.ts';
import type { Stops } from '../store/stops.ts';
import { toolLabel } from '../terminal/approval.ts';
import type { Matter } from './ruling.ts';
import type { Capability } from './tokens.ts';

const CACHED_TOKENS = 1000;

interface Verified extends Capability {
  covers(call: Call): boolean;
}

/** Checks capability tokens. A signature is verified once for each set of trusted keys. */
export class Capabilities {
  readonly #verified = new WeakMap<readonly string[], BoundedMap<string, Verified | string>>();

  /** Why the token does not let the call through, if it does not. */
  async objection(
    { call, agentId }: Matter,
    keys: readonly string[],
    token: string | undefined,
    stops: Stops,
  ): Promise<string | undefined> {
    if (token === undefined) return 'The policy requires a capability token, and the agent has none.';
    let cache = this.#verified.get(keys);
    if (!cache) this.#verified.set(keys, (cache = new BoundedMap(CACHED_TOKENS)));
    let capability = cache.get(token);
    if (capability === undefined) cache.set(token, (capability = await verify(token.trim(), keys)));

    if (typeof capability === 'string') return capability;
    if (stops.revoked.has(capability.id)) return 'The capability token has been revoked.';
    if (Date.now() >= capability.expiresAt) return 'The capability token has expired.';
    if (capability.agentId !== agentId)
      return `The capability token is for the agent ${capability.agentId}, not ${agentId}.`;
    return capability.covers(call) ? undefined : `The capability token does not grant ${toolLabel(call)}.`;
  }
}

async function verify(token: string, keys: readonly string[]): Promise<Verified | string> {
  const { isSignedBy, readToken } = await import('./tokens.ts');
  const capability = readToken(token);
  if (!capability) return 'The capability token is malformed.';
  if (!(await isSignedBy(token, keys))) return 'The capability token is not signed by a key that the policy trusts.';

  const tools = capability.tools && new Names(capability.tools, toolKey);
  const servers = capability.servers && new Names(capability.servers, labelKey);
  const covers = (call: Call) => {
    const kind = kindOf(call);
    if (kind === 'input' || kind === 'output') return true;
    if (tools && !toolKeysOf(call).some((key) => tools.has(key))) return false;
    if (!servers) return true;
    // The name that a server reports for itself earns nothing. The agent's own tools are granted by name only.
    return kind === 'mcp' || call.server !== undefined ? servers.has(labelKey(call.server ?? '')) : tools !== undefined;
  };
  return { ...capability, covers };
}
