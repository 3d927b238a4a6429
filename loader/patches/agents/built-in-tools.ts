// Shell, patch and computer calls do not pass `invokeFunctionTool`. Each executor is given a copy of its tool whose
// implementation asks the gate first, so the decision comes after the SDK's own approval and right before the act.
import type { Call, Kind } from '../../../src/call.ts';
import { messageOf } from '../../../src/errors.ts';
import { GovernorDenied } from '../../../src/verdict.ts';
import { runtime } from '../../runtime.ts';
import { currentScope, withStep } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { asResult, originIn, originOf, refusalOf, throwIfPolicySays } from './calls.ts';
import { sandboxCallOf } from './sandbox.ts';
import { type Agent, borrow, type RunContext, type RunItem, type Tool, type ToolCall } from './sdk.ts';

type Executor<Action> = (
  this: void,
  agent: Agent,
  actions: (Action & { toolCall: ToolCall })[],
  runner: unknown,
  runContext: RunContext,
  ...rest: unknown[]
) => Promise<RunItem[]>;

type EditorMethod = 'createFile' | 'updateFile' | 'deleteFile';
type Editor = Record<EditorMethod, (operation: object, context: unknown) => Promise<unknown>>;

export interface BuiltInExports {
  executeShellActions: Executor<{ shell: Tool & { shell?: { run(action: object): Promise<unknown> } } }>;
  executeApplyPatchOperations: Executor<{ applyPatch: Tool & { editor: Editor } }>;
  executeComputerActions: Executor<{ computer: Tool & { computer: unknown; needsApproval?: unknown } }>;
}

// Stands in for the computer once a call has been refused. It must not look like a promise.
const IDLE_COMPUTER = new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : async () => '') });

export function patchBuiltInTools(exports: BuiltInExports, copy: PackageCopy): void {
  function callOf(
    kind: Kind,
    tool: Tool,
    args: unknown,
    agent: Agent,
    runContext: RunContext,
    toolCall: ToolCall,
  ): Call {
    return { tool: tool.name, kind, args, ...originOf(copy, { agent, runContext, toolCall }), ...sandboxCallOf(tool) };
  }

  rebind(
    exports,
    'executeShellActions',
    (original) =>
      (agent, actions, runner, runContext, ...rest) =>
        guarding((guard) => {
          const guarded = actions.map(({ shell: tool, ...action }) => {
            const { shell } = tool;
            if (!shell) return { ...action, shell: tool };
            const run = (request: object) =>
              guard(
                callOf('shell', tool, request, agent, runContext, action.toolCall),
                () => shell.run(request),
                failedShell,
              );
            return { ...action, shell: { ...tool, shell: { run } } };
          });
          return original(agent, guarded, runner, runContext, ...rest);
        }),
  );

  rebind(
    exports,
    'executeApplyPatchOperations',
    (original) =>
      (agent, actions, runner, runContext, ...rest) =>
        guarding((guard) => {
          const guarded = actions.map(({ applyPatch: tool, ...action }) => {
            const method = (name: EditorMethod) => (operation: object, context: unknown) =>
              guard(
                callOf('patch', tool, operation, agent, runContext, action.toolCall),
                () => tool.editor[name](operation, context),
                (output) => ({ status: 'failed', output }),
              );
            const editor = {
              createFile: method('createFile'),
              updateFile: method('updateFile'),
              deleteFile: method('deleteFile'),
            };
            return { ...action, applyPatch: { ...tool, editor } };
          });
          return original(agent, guarded, runner, runContext, ...rest);
        }),
  );

  rebind(exports, 'executeComputerActions', (original) => async (agent, actions, runner, runContext, ...rest) => {
    const results: RunItem[] = [];
    for (const action of actions) {
      const { computer: tool, toolCall } = action;
      let denied: GovernorDenied | undefined;
      // The SDK calls a computer's initializer once for the whole batch of actions, before the first.
      const computer = async () => {
        const batch = toolCall.actions?.length ? toolCall.actions : [toolCall.action];
        denied = await refusalOf(callOf('computer', tool, { actions: batch }, agent, runContext, toolCall));
        return denied ? IDLE_COMPUTER : borrow(copy, 'tool').resolveComputer({ tool, runContext });
      };
      const items = await original(
        agent,
        [{ ...action, computer: { ...tool, computer } }],
        runner,
        runContext,
        ...rest,
      );
      results.push(...(denied ? await rejectedItems(asResult(denied)) : items));

      /** A computer's result has no place for words, so the SDK is made to build its own rejection, on a spare context. */
      async function rejectedItems(message: string): Promise<RunItem[]> {
        const spare = new (runContext.constructor as new () => RunContext)();
        const held = [
          { ...action, computer: { ...tool, computer: () => IDLE_COMPUTER, needsApproval: async () => true } },
        ];
        for (const request of await original(agent, held, runner, spare)) spare.rejectTool(request);
        return original(agent, held, runner, spare, undefined, () => message);
      }
    }
    return results;
  });
}

type Guard = (call: Call, act: () => Promise<unknown>, failure: (text: string) => unknown) => Promise<unknown>;

/** The executors turn every throw into a result, so `onDeny: throw` takes effect once they return. */
async function guarding(execute: (guard: Guard) => Promise<RunItem[]>): Promise<RunItem[]> {
  const refusals: GovernorDenied[] = [];
  const items = await execute(async (call, act, failure) => {
    const { gate } = runtime();
    try {
      const denied = await refusalOf(call);
      if (denied) throw denied;
      return await gate.screenResult(
        call,
        await withStep({ origin: originIn(call), signal: currentScope().run?.signal, ended: false }, act),
      );
    } catch (error) {
      if (error instanceof GovernorDenied) {
        refusals.push(error);
        return failure(error.message);
      }
      // The model reads this error's message.
      const message = await gate.screenResult(call, messageOf(error));
      throw message === messageOf(error) ? error : new Error(message);
    }
  });
  refusals.forEach(throwIfPolicySays);
  return items;
}

function failedShell(stderr: string): unknown {
  return { output: [{ stdout: '', stderr, outcome: { type: 'exit', exitCode: null } }] };
}
