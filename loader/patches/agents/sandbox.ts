// A sandbox agent's shell and patch tools are function tools that the SDK adds to a copy of the agent each turn.
import type { Call, Kind } from '../../../src/call.ts';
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

/** What differs about a call if its tool is a sandbox's. */
export function sandboxCallOf(tool: Tool, input?: string): Partial<Call> | undefined {
  const sandbox = sandboxRoots.get(tool);
  if (!sandbox || tool.type !== 'function') return sandbox;
  const kind = KINDS_BY_NAME.get(tool.name);
  return kind === 'patch' ? { ...sandbox, kind, args: parseArguments(input, 'patch') } : { ...sandbox, kind };
}
