// Shell and patch calls do not pass `invokeFunctionTool`. Each executor is given a copy of its tool whose
// implementation asks the gate first, so the decision comes after the SDK's own approval and right before the act.
import type { Action, Call } from '../../../src/call.ts';
import { messageOf } from '../../../src/errors.ts';
import { GovernorDenied } from '../../../src/verdict.ts';
import { runtime } from '../../runtime.ts';
import { currentScope, withStep } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { callAt, refusalOf, throwIfPolicySays } from './calls.ts';
import { withSandbox } from './sandbox.ts';
import type { Executor, Tool } from './sdk.ts';

type Edit = (operation: object, context: unknown) => Promise<unknown>;

interface ShellRequest {
  /** A hosted shell has no implementation here. */
  shell: Tool & { shell?: { run(action: object): Promise<unknown> } };
}

interface PatchRequest {
  applyPatch: Tool & { editor: Record<'createFile' | 'updateFile' | 'deleteFile', Edit> };
}

export interface BuiltInExports {
  executeShellActions: Executor<ShellRequest>;
  executeApplyPatchOperations: Executor<PatchRequest>;
}

/** Runs `act` if the gate permits the action, and otherwise gives the refusal in the shape that `failure` makes. */
type Guard = (
  tool: Tool,
  action: Action,
  act: () => Promise<unknown>,
  failure: (text: string) => unknown,
) => Promise<unknown>;

export function patchBuiltInTools(exports: BuiltInExports, copy: PackageCopy): void {
  rebind(exports, 'executeShellActions', (original) => guarding(copy, original, guardedShell));
  rebind(exports, 'executeApplyPatchOperations', (original) => guarding(copy, original, guardedEditor));
}

function guardedShell({ shell: tool }: ShellRequest, guard: Guard): ShellRequest {
  const { shell } = tool;
  if (!shell) return { shell: tool };
  const failure = (stderr: string) => ({ output: [{ stdout: '', stderr, outcome: { type: 'exit', exitCode: null } }] });
  const run = (args: object) => guard(tool, { tool: tool.name, kind: 'shell', args }, () => shell.run(args), failure);
  return { shell: { ...tool, shell: { run } } };
}

function guardedEditor({ applyPatch: tool }: PatchRequest, guard: Guard): PatchRequest {
  const failure = (output: string) => ({ status: 'failed', output });
  const method =
    (name: keyof typeof tool.editor): Edit =>
    (args, context) =>
      guard(tool, { tool: tool.name, kind: 'patch', args }, () => tool.editor[name](args, context), failure);
  const editor = {
    createFile: method('createFile'),
    updateFile: method('updateFile'),
    deleteFile: method('deleteFile'),
  };
  return { applyPatch: { ...tool, editor } };
}

function guarding<Request>(
  copy: PackageCopy,
  execute: Executor<Request>,
  guarded: (request: Request, guard: Guard) => Request,
): Executor<Request> {
  return async (agent, requests, runner, runContext, ...rest) => {
    const refusals: GovernorDenied[] = [];
    const replaced = requests.map((request) => {
      const site = { agent, runContext, toolCall: request.toolCall };
      const guard: Guard = (tool, action, act, failure) =>
        carryOut(callAt(copy, site, withSandbox(tool, action)), act).catch((error: unknown) => {
          if (!(error instanceof GovernorDenied)) throw error;
          refusals.push(error);
          return failure(error.message);
        });
      return { ...request, ...guarded(request, guard) };
    });
    const items = await execute(agent, replaced, runner, runContext, ...rest);
    // The executors turn every throw into a result, so `onDeny: throw` takes effect once they return.
    refusals.forEach(throwIfPolicySays);
    return items;
  };
}

async function carryOut(call: Call, act: () => Promise<unknown>): Promise<unknown> {
  const denied = await refusalOf(call);
  if (denied) throw denied;
  const { gate } = runtime();
  let result: unknown;
  try {
    result = await withStep({ origin: call, signal: currentScope().run?.signal, ended: false }, act);
  } catch (error) {
    if (error instanceof GovernorDenied) throw error;
    // The model reads this error's message.
    const message = await gate.screenResult(call, messageOf(error));
    throw message === messageOf(error) ? error : new Error(message);
  }
  return gate.screenResult(call, result);
}
