import { type PackageCopy, rebind } from '../seam.ts';
import { asResult, callAt, parseArguments, refusalOf, type Site } from './calls.ts';
import { parserFor } from './parsers.ts';
import { type Agent, borrow, type RunContext, type RunItem, type ToolCall } from './sdk.ts';

export interface Handoff {
  toolName: string;
  inputJsonSchema: object;
}

export interface HandoffExports {
  executeHandoffCalls(
    this: void,
    agent: Agent,
    originalInput: unknown,
    earlierItems: RunItem[],
    newItems: RunItem[],
    response: unknown,
    requests: { handoff: Handoff; toolCall: ToolCall }[],
    runner: unknown,
    runContext: RunContext,
    ...rest: unknown[]
  ): Promise<unknown>;
}

const refusedHandoffs = new WeakMap<RunItem, RunItem>();

/** For the item that records a refused handoff, the plain tool output that a stream should show in its place. */
export function shownInsteadOf(item: RunItem): RunItem | undefined {
  return refusedHandoffs.get(item);
}

export function patchHandoffs(exports: HandoffExports, copy: PackageCopy): void {
  rebind(exports, 'executeHandoffCalls', (original) => (...parameters) => {
    const [agent, originalInput, earlierItems, newItems, response, requests, , runContext] = parameters;
    // The SDK carries out only the first handoff of a turn.
    const [first, ...ignored] = requests;
    if (!first) return original(...parameters);
    const { handoff, toolCall } = first;

    function stay(text: string): unknown {
      const { RunHandoffOutputItem, RunToolCallOutputItem } = borrow(copy, 'items');
      const output = borrow(copy, 'executors').getToolCallOutputItem(toolCall, text);
      // A saved state resumes only if every handoff call is answered by a handoff item.
      const answer = new RunHandoffOutputItem(output, agent, agent);
      refusedHandoffs.set(answer, new RunToolCallOutputItem(output, agent, text));
      const kept = newItems.filter((item) => !ignored.some((other) => other.toolCall.callId === item.rawItem.callId));
      const { SingleStepResult } = borrow(copy, 'steps');
      return new SingleStepResult(originalInput, response, earlierItems, [...kept, answer], {
        type: 'next_step_run_again',
      });
    }

    return governHandoff(copy, handoff, { agent, runContext, toolCall }, () => original(...parameters), stay);
  });
}

export async function governHandoff(
  copy: PackageCopy | undefined,
  handoff: Handoff,
  site: Site,
  proceed: () => Promise<unknown>,
  refuse: (text: string) => unknown,
): Promise<unknown> {
  const input = site.toolCall?.arguments ?? '';
  const parser = parserFor(handoff.inputJsonSchema);
  const parsed = parser?.parse(input);
  const args = parsed?.success ? parsed.value : parseArguments(input);
  const denied = await refusalOf(callAt(copy, site, { tool: handoff.toolName, kind: 'handoff', args }));
  if (denied) return refuse(asResult(denied));
  return parser && parsed ? parser.handOver(input, parsed, proceed) : proceed();
}
