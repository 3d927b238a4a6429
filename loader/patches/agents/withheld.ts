// A request must stay valid without the tools that were withheld from it, or a refusal would end the run.
import { rebind } from '../seam.ts';
import type { Agent, RunState, Tool } from './sdk.ts';

interface ModelSettings {
  toolChoice?: string;
}

interface SettingsExports {
  maybeResetToolChoice(this: void, agent: Agent, toolUseTracker: object, settings: ModelSettings): ModelSettings;
}

const PROGRAMS = 'programmatic_tool_calling';

/** For a run's next request. Keyed on its tool use tracker, which is all of the state that the seam is given. */
const lostChoices = new WeakMap<object, ReadonlySet<unknown>>();

/** Programmatic tool calling and the tools that need it are valid only together. */
export function withoutDependents(tools: Tool[], permitted: boolean[]): boolean[] {
  const isPrograms = (tool: Tool) => tool.providerData?.type === PROGRAMS;
  const withheld = tools.filter((_, index) => !permitted[index]);
  const left = tools.filter((_, index) => permitted[index]);
  const isCallable = (tool: Tool) => callersOf(tool).includes('programmatic');
  const lostPrograms = withheld.some(isPrograms);
  const lostCallees = withheld.some(isCallable) && !left.some((tool) => isCallable(tool) || isToolSearch(tool));
  return tools.map((tool, index) => {
    const isOrphan = isPrograms(tool) ? lostCallees : lostPrograms && !callersOf(tool).includes('direct');
    return permitted[index] === true && !isOrphan;
  });
}

export function isToolSearch(tool: Tool): boolean {
  return tool.providerData?.type === 'tool_search';
}

function callersOf(tool: Tool): string[] {
  return tool.allowedCallers ?? (tool.providerData?.allowed_callers as string[] | undefined) ?? ['direct'];
}

export function noteWithheld(state: RunState, tools: Tool[], offered: boolean[], hasHandoffs: boolean): void {
  const choicesOf = (tool: Tool) => [tool.name, tool.type, tool.providerData?.type ?? tool.type];
  const lost = new Set(tools.filter((_, index) => !offered[index]).flatMap(choicesOf));
  for (const choice of tools.filter((_, index) => offered[index]).flatMap(choicesOf)) lost.delete(choice);
  if (!offered.includes(true) && !hasHandoffs) lost.add('required');
  lostChoices.set(state._toolUseTracker, lost);
}

export function patchToolChoice(exports: SettingsExports): void {
  rebind(exports, 'maybeResetToolChoice', (original) => (agent, toolUseTracker, given) => {
    const settings = original(agent, toolUseTracker, given);
    const lost = lostChoices.get(toolUseTracker);
    if (!lost) return settings;
    lostChoices.delete(toolUseTracker);
    return lost.has(settings.toolChoice) ? { ...settings, toolChoice: undefined } : settings;
  });
}
