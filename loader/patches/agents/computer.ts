// A computer call is decided on its whole batch of actions. The SDK calls a computer's initializer once for the
// batch, after its own approval and before the first action, so the gate is asked there.
import type { GovernorDenied } from '../../../src/verdict.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { asResult, callAt, refusalOf } from './calls.ts';
import { withSandbox } from './sandbox.ts';
import { type Agent, borrow, type Executor, type RunContext, type RunItem, type Tool, type ToolCall } from './sdk.ts';

interface ComputerRequest {
  toolCall: ToolCall;
  computer: Tool & { computer: unknown; needsApproval?: unknown };
}

export interface ComputerExports {
  executeComputerActions: Executor<ComputerRequest>;
}

// Stands in for the computer once a call has been refused. It must not look like a promise.
const IDLE_COMPUTER = new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : async () => '') });

export function patchComputer(exports: ComputerExports, copy: PackageCopy): void {
  rebind(exports, 'executeComputerActions', (execute) => async (agent, requests, runner, runContext, ...rest) => {
    const results: RunItem[] = [];
    for (const request of requests) {
      const { computer: tool, toolCall } = request;
      const args = { actions: toolCall.actions?.length ? toolCall.actions : [toolCall.action] };
      const action = withSandbox(tool, { tool: tool.name, kind: 'computer', args });
      let denied: GovernorDenied | undefined;
      const computer = async () => {
        denied = await refusalOf(callAt(copy, { agent, runContext, toolCall }, action));
        return denied ? IDLE_COMPUTER : borrow(copy, 'tool').resolveComputer({ tool, runContext });
      };
      const guarded = { ...request, computer: { ...tool, computer } };
      const items = await execute(agent, [guarded], runner, runContext, ...rest);
      results.push(
        ...(denied ? await rejection(execute, agent, request, runner, runContext, asResult(denied)) : items),
      );
    }
    return results;
  });
}

/** A computer's result has no place for words, so the SDK is made to build its own rejection, on a spare context. */
async function rejection(
  execute: Executor<ComputerRequest>,
  agent: Agent,
  request: ComputerRequest,
  runner: unknown,
  runContext: RunContext,
  message: string,
): Promise<RunItem[]> {
  const spare = new (runContext.constructor as new () => RunContext)();
  const computer = { ...request.computer, computer: () => IDLE_COMPUTER, needsApproval: async () => true };
  const held = [{ ...request, computer }];
  for (const approval of await execute(agent, held, runner, spare)) spare.rejectTool(approval);
  return execute(agent, held, runner, spare, undefined, () => message);
}
