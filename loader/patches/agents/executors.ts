import { type PackageCopy, rebind } from '../seam.ts';
import { type BuiltInExports, patchBuiltInTools } from './built-in-tools.ts';
import { type ComputerExports, patchComputer } from './computer.ts';
import { expectRunnerCall } from './function-tools.ts';
import { type HandoffExports, patchHandoffs } from './handoffs.ts';
import type { Agent, ToolCall } from './sdk.ts';

interface ExecutorExports extends BuiltInExports, ComputerExports, HandoffExports {
  executeFunctionToolCalls(this: void, agent: Agent, runs: { toolCall: ToolCall }[], ...rest: unknown[]): unknown;
}

/** The Runner carries out every kind of local call through this one file of the SDK. */
export function patchExecutors(exports: ExecutorExports, copy: PackageCopy): void {
  rebind(exports, 'executeFunctionToolCalls', (original) => (agent, runs, ...rest) => {
    for (const { toolCall } of runs) expectRunnerCall(toolCall, agent);
    return original(agent, runs, ...rest);
  });
  patchBuiltInTools(exports, copy);
  patchComputer(exports, copy);
  patchHandoffs(exports, copy);
}
