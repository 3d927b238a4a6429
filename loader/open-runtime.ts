// A build entry, so that the thread which only serves module hooks never loads the gate.
import type { Call } from '../src/call.ts';
import { type Config, readConfig } from '../src/config.ts';
import { gateOff } from '../src/gate/off.ts';
import { openGate } from '../src/gate/open.ts';
import { remoteGate } from '../src/gate/remote/index.ts';
import type { Gate } from '../src/gate/types.ts';
import { withSecrets } from '../src/launch/environment.ts';
import { policyFor } from '../src/launch/policy-for.ts';
import { Tally } from '../src/launch/tally.ts';

export interface Runtime {
  config: Config;
  gate: Gate;
  tally: Tally;
  /** Awaited before `gate.traits()` is relied on, which a remote gate must first fetch. */
  ready(): Promise<void> | undefined;
}

export function openRuntime(): Runtime {
  const config = readConfig({}, withSecrets(process.env));
  const tally = new Tally(config);
  // Only `governedTool` gets here with governor off, since nothing is patched then.
  if (config.mode === 'off') return { config, tally, gate: gateOff(), ready: () => undefined };
  const remote = config.gateUrl ? remoteGate(config) : undefined;
  const gate = tallied(remote ?? openGate(config, policyFor(config)), tally);
  return { config, tally, gate, ready: () => remote?.ready() };
}

function tallied(gate: Gate, tally: Tally): Gate {
  return {
    traits: () => gate.traits(),
    close: () => gate.close(),
    screenResult: <T>(call: Call, result: T) => gate.screenResult(call, result),
    async decide(call, options) {
      const verdict = await gate.decide(call, options);
      if (!options?.isContinuation || verdict.decision !== 'permit') tally.noteDecision(call, verdict);
      return verdict;
    },
    withheldTools(server, tools) {
      for (const tool of tools) tally.noteTool(tool.name);
      return gate.withheldTools(server, tools);
    },
  };
}
