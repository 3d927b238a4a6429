// Hosted tools run at the provider, so all that can be done is to leave them out of the request.
import { notice } from '../../../src/terminal/text.ts';
import { runtime } from '../../runtime.ts';
import { currentScope, type Run } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { callAt, decide, type Site } from './calls.ts';
import type { Handoff } from './handoffs.ts';
import { askingEveryTime, isHostedMcp } from './hosted-mcp.ts';
import { noteSandboxTools } from './sandbox.ts';
import type { Agent, RunState, Tool } from './sdk.ts';
import { isToolSearch, noteWithheld, withoutDependents } from './withheld.ts';

interface Artifacts {
  tools: Tool[];
  /** In the order of `tools`. */
  serializedTools: Tool[];
  handoffs: Handoff[];
}

interface PreparationExports {
  prepareAgentArtifacts(this: void, state: RunState, executionAgent?: Agent, ...rest: unknown[]): Promise<Artifacts>;
}

const LOCAL_TYPES = new Set(['function', 'computer', 'apply_patch']);

/** A refusal or a person's answer holds for the run. A plain permit is decided again for each request. */
const settledInRun = new WeakMap<Run, Map<string, boolean>>();
const reportedTypes = new Set<string>();

export function patchHostedTools(exports: PreparationExports, copy: PackageCopy): void {
  rebind(exports, 'prepareAgentArtifacts', (original) => async (state, ...rest) => {
    const artifacts = await original(state, ...rest);
    const [executionAgent] = rest;
    if (executionAgent) noteSandboxTools(state._currentAgent, executionAgent);
    const { tally } = runtime();
    for (const tool of artifacts.tools) tally.noteTool(tool.name);
    for (const handoff of artifacts.handoffs) tally.noteTool(handoff.toolName);
    if (artifacts.tools.every(runsLocally)) return artifacts;

    const site = { agent: state._currentAgent, runContext: state._context };
    const permitted = await Promise.all(artifacts.tools.map((tool) => mayOffer(copy, tool, site)));
    const offered = withoutDependents(artifacts.tools, permitted);
    noteWithheld(state, artifacts.tools, offered, artifacts.handoffs.length > 0);
    const governed = (tools: Tool[]) => tools.filter((_, index) => offered[index]).map(askingEveryTime);
    return { ...artifacts, tools: governed(artifacts.tools), serializedTools: governed(artifacts.serializedTools) };
  });
}

function runsLocally(tool: Tool): boolean {
  return LOCAL_TYPES.has(tool.type) || (tool.type === 'shell' && 'shell' in tool && tool.shell !== undefined);
}

async function mayOffer(copy: PackageCopy, tool: Tool, site: Site): Promise<boolean> {
  // Tool search only reveals tools, each of which is decided when it is called.
  if (runsLocally(tool) || isHostedMcp(tool) || isToolSearch(tool)) return true;
  if (tool.type !== 'hosted_tool' && tool.type !== 'shell') return mayOfferUnknown(tool);

  const { run } = currentScope();
  const settled = (run && settledInRun.get(run)) ?? new Map<string, boolean>();
  if (run) settledInRun.set(run, settled);
  const key = JSON.stringify([site.agent?.name, tool.name]);
  const known = settled.get(key);
  if (known !== undefined) return known;

  const args = 'environment' in tool ? { environment: tool.environment } : tool.providerData;
  const verdict = await decide(callAt(copy, site, { tool: tool.name, kind: 'hosted', args }));
  const permitted = verdict.decision === 'permit';
  if (!permitted || verdict.guard === 'approval') settled.set(key, permitted);
  if (!permitted && !runtime().config.quiet) notice(`the hosted tool ${tool.name} is withheld from the model`);
  return permitted;
}

function mayOfferUnknown(tool: Tool): boolean {
  const observing = runtime().config.mode === 'observe';
  if (!reportedTypes.has(tool.type)) {
    const outcome = observing ? 'enforcing would withhold it' : 'it is withheld from the model';
    notice(`${tool.name} is a kind of tool ("${tool.type}") that this governor cannot gate, so ${outcome}`);
    reportedTypes.add(tool.type);
  }
  return observing;
}
