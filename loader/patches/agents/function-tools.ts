// Function tools, MCP tools, agents as tools and the sandbox's tools. A run reaches them through
// `invokeFunctionTool`; a custom loop may call `tool.invoke` itself. Both are decided before the tool's timeout starts.
import { isDeepStrictEqual } from 'node:util';
import type { Action, Call } from '../../../src/call.ts';
import { GovernorDenied } from '../../../src/verdict.ts';
import { runtime } from '../../runtime.ts';
import { activeStep, currentScope, type Step, withStep } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { asResult, callAt, parseArguments, refusalOf, type Site } from './calls.ts';
import { type InputParser, type Parsed, parserFor } from './parsers.ts';
import { realtimeSiteOf } from './realtime.ts';
import { withSandbox } from './sandbox.ts';
import { type Agent, borrow, type RunContext, type Tool, type ToolCall } from './sdk.ts';

interface Details {
  toolCall?: ToolCall;
  signal?: AbortSignal;
}

type Invoke = (runContext: RunContext, input: string, details?: Details) => Promise<unknown>;
type ErrorFunction = (runContext: RunContext, error: unknown, details?: Details) => unknown;

export interface FunctionTool extends Tool {
  parameters: object;
  invoke: Invoke;
}

interface Invocation {
  tool: FunctionTool;
  runContext: RunContext;
  input: string;
  details?: Details;
}

export interface ToolExports {
  tool(this: void, options: { errorFunction?: ErrorFunction | null }): FunctionTool;
  invokeFunctionTool(this: void, invocation: Invocation): Promise<unknown>;
  // In newer SDKs the Runner parses the input itself, and passes it along keyed on `details`.
  prepareFunctionToolInput?: (tool: FunctionTool, input: string) => unknown;
  setFunctionToolPreparedInput?: (details: Details, prepared: Prepared) => void;
  validateFunctionToolOutput?: (output: Omit<Invocation, 'input'> & { output: unknown }) => unknown;
}

interface Prepared {
  input: string;
  consumed: boolean;
  result: Parsed;
}

/** What only `tool()` knows of a tool. Keyed on `invoke`, which survives the SDK's and the user's copies of it. */
interface Definition {
  invoke: Invoke;
  parser: InputParser | undefined;
  errorFunction: ErrorFunction | null | undefined;
  isMcp: boolean;
}

const definitions = new WeakMap<Invoke, Definition>();
const preparedInputs = new WeakMap<Details, Prepared>();
const runnerCalls = new WeakMap<ToolCall, Agent>();

/** The Runner is about to invoke this call, so a refusal is to become its result rather than be thrown. */
export function expectRunnerCall(toolCall: ToolCall, agent: Agent): void {
  runnerCalls.set(toolCall, agent);
}

export function leaveToMcpServer(tool: FunctionTool): void {
  const definition = definitions.get(tool.invoke);
  if (definition) definition.isMcp = true;
}

export function patchFunctionTools(exports: ToolExports, copy: PackageCopy): void {
  rebind(exports, 'tool', (original) => (options) => {
    const tool = original(options);
    const { invoke, parameters } = tool;
    tool.invoke = function (this: FunctionTool | undefined, runContext, input, details) {
      // A namespaced or renamed copy shares this function, and is known by its own name.
      const self = this?.invoke === governedInvoke ? this : { ...tool, invoke: governedInvoke };
      return govern(copy, { tool: self, runContext, input, details }, () => invoke(runContext, input, details));
    };
    const governedInvoke = tool.invoke;
    const parser = parserFor(parameters);
    definitions.set(governedInvoke, { invoke, parser, errorFunction: options.errorFunction, isMcp: false });
    runtime().tally.noteTool(tool.name);
    return tool;
  });

  rebind(exports, 'invokeFunctionTool', (original) => async (invocation) => {
    const site = takeRunSite(invocation);
    try {
      return await govern(copy, invocation, () => original({ ...invocation, tool: unwrapped(invocation.tool) }), site);
    } catch (error) {
      if (!site || !(error instanceof GovernorDenied)) throw error;
      return refusedResult(exports, invocation, error);
    }
  });

  if (!exports.prepareFunctionToolInput) return;
  rebind(exports, 'prepareFunctionToolInput', (original) => (tool, input) => original(unwrapped(tool), input));
  rebind(exports, 'setFunctionToolPreparedInput', (original) => (details, prepared) => {
    preparedInputs.set(details, prepared);
    original(details, prepared);
  });
}

/** The tool as the SDK made it: the SDK finds its parser by the identity of `invoke`. */
function unwrapped(tool: FunctionTool): FunctionTool {
  const invoke = definitions.get(tool.invoke)?.invoke;
  return invoke ? { ...tool, invoke } : tool;
}

/** Taken once, so that a tool which passes its `details` on to another makes a direct call. */
function takeRunSite({ runContext, details }: Invocation): Site | undefined {
  const toolCall = details?.toolCall;
  const agent = toolCall && runnerCalls.get(toolCall);
  if (!agent) return toolCall && !activeStep() ? realtimeSiteOf(runContext, toolCall) : undefined;
  runnerCalls.delete(toolCall);
  return { agent, runContext, toolCall };
}

async function govern(copy: PackageCopy, invocation: Invocation, invoke: () => Promise<unknown>, site?: Site) {
  const { tool, runContext, input, details } = invocation;
  const definition = definitions.get(tool.invoke);
  const { parsed, proceed } = parseAhead(invocation, definition?.parser, invoke);
  // The SDK is about to reject this input in its own way, without running the tool.
  if (!parsed.success) return proceed();

  const action = withSandbox(tool, actionOf(copy, tool, parsed.value), input);
  const call = callAt(copy, site ?? { runContext, toolCall: details?.toolCall }, action);
  const signal = details?.signal ?? (site?.run ?? currentScope().run)?.signal;
  const step: Step = { origin: call, signal, ended: false };

  if (definition?.isMcp) {
    step.mcp = { toolName: call.tool };
  } else if (claimFromWrapper(call)) {
    return proceed();
  } else {
    const denied = await refusalOf(call, signal);
    if (denied) throw denied;
    if (!definition) step.decided = call;
  }

  const result = await withStep(step, proceed);
  if (step.mcp?.refusal) throw new GovernorDenied(step.mcp.refusal);
  return step.mcp ? result : runtime().gate.screenResult(call, result);
}

function parseAhead({ input, details }: Invocation, parser: InputParser | undefined, invoke: () => Promise<unknown>) {
  const prepared = parser && details && preparedInputs.get(details);
  if (prepared) {
    // Taken once, since a tool may pass its `details` on to another.
    preparedInputs.delete(details);
    if (prepared.input === input && !prepared.consumed) return { parsed: prepared.result, proceed: invoke };
  }
  if (!parser) return { parsed: { success: true, value: parseArguments(input) } satisfies Parsed, proceed: invoke };
  const parsed = parser.parse(input);
  return { parsed, proceed: () => parser.handOver(input, parsed, invoke) };
}

function actionOf(copy: PackageCopy, tool: Tool, args: unknown): Action {
  const qualified = copy.attached.has('identity') && borrow(copy, 'identity').getFunctionToolQualifiedName(tool);
  return qualified && qualified !== tool.name
    ? { tool: qualified, args, aliases: [tool.name] }
    : { tool: tool.name, args };
}

/** True if the application wrapped this tool's `invoke`, and the very same call was just permitted for the wrapper. */
function claimFromWrapper(call: Call): boolean {
  const step = activeStep();
  if (step?.decided?.tool !== call.tool || !isDeepStrictEqual(step.decided.args, call.args)) return false;
  step.decided = undefined;
  return true;
}

async function refusedResult(exports: ToolExports, invocation: Invocation, denied: GovernorDenied): Promise<unknown> {
  const { tool, runContext, details } = invocation;
  const errorFunction = definitions.get(tool.invoke)?.errorFunction;
  if (errorFunction === null) throw denied;
  const text = asResult(denied);
  if (!errorFunction) return text;
  const output = await errorFunction(runContext, denied, details);
  return exports.validateFunctionToolOutput?.({ tool, output, runContext, details }) ?? output;
}
