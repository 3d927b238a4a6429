// A client tool search with its own `execute` runs application code at the model's request, like any tool.
import { type PackageCopy, rebind } from '../seam.ts';
import { callAt, parseArguments, refusalOf, throwIfPolicySays } from './calls.ts';
import { askingEveryTime } from './hosted-mcp.ts';
import type { Agent, RunContext, Tool } from './sdk.ts';

type Found = Tool | Tool[] | null | undefined;
type Executor = (search: { agent: Agent; runContext: RunContext; toolCall: { arguments?: unknown } }) => Promise<Found>;

export interface ToolSearchExports {
  getClientToolSearchExecutor?: (tool: Tool) => Executor | undefined;
  /** Present in every SDK that has client tool search. */
  attachClientToolSearchExecutor?: unknown;
}

export function patchToolSearch(exports: ToolSearchExports, copy: PackageCopy): void {
  if (!exports.attachClientToolSearchExecutor) return;
  rebind(exports, 'getClientToolSearchExecutor', (original) => (tool) => {
    const execute = original(tool);
    if (!execute) return undefined;
    return async (search) => {
      const { agent, runContext, toolCall } = search;
      const args = parseArguments(toolCall.arguments);
      const denied = await refusalOf(callAt(copy, { agent, runContext }, { tool: tool.name, args }));
      // A search's result is a list of tools, with no place for a reason.
      if (denied) {
        throwIfPolicySays(denied);
        return [];
      }
      return [(await execute(search)) ?? []].flat().map(askingEveryTime);
    };
  });
}
