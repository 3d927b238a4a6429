// A sandbox agent's shell and patch tools are function tools that the SDK adds to a copy of the agent each turn.
import type { Action, Kind } from '../../../src/call.ts';
import { parseArguments } from './calls.ts';
import type { Agent, Tool } from './sdk.ts';

const KINDS_BY_NAME = new Map<string, Kind>([
  ['exec_command', 'shell'],
  ['write_stdin', 'shell'],
  ['apply_patch', 'patch'],
]);

const sandboxRoots = new WeakMap<Tool, { sandboxRoot: string | undefined }>();

export function noteSandboxTools(agent: Agent, prepared: Agent): void {
  if (!prepared.capabilities) return;
  const sandboxRoot = prepared.capabilities.find(({ _session }) => _session)?._session?.state?.manifest?.root;
  for (const tool of prepared.tools) if (!agent.tools.includes(tool)) sandboxRoots.set(tool, { sandboxRoot });
}

/** The action as it is if its tool is a sandbox's. `input` is a function tool's, as the model sent it. */
export function withSandbox(tool: Tool, action: Action, input?: string): Action {
  const sandbox = sandboxRoots.get(tool);
  if (!sandbox) return action;
  if (tool.type !== 'function') return { ...action, ...sandbox };
  const kind = KINDS_BY_NAME.get(tool.name);
  return { ...action, ...sandbox, kind, args: kind === 'patch' ? parseArguments(input, 'patch') : action.args };
}
