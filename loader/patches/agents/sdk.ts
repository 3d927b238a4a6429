// The shapes of the Agents SDK that the patches touch. The SDK is the user's own, so none of it is imported.
import type { PackageCopy } from '../seam.ts';

export const CORE = '@openai/agents-core';
export const REALTIME = '@openai/agents-realtime';

export interface RunContext {
  context: unknown;
  rejectTool(approvalItem: RunItem): void;
}

export interface Agent {
  name: string;
  tools: Tool[];
  /** A sandbox agent's, bound to its session. */
  capabilities?: { _session?: { state?: { manifest?: { root?: string } } } }[];
}

export interface Tool {
  type: string;
  name: string;
  providerData?: Record<string, unknown>;
  allowedCallers?: string[];
}

export interface ToolCall {
  callId: string;
  name?: string;
  arguments?: string;
  action?: object;
  actions?: object[];
  operation?: object;
}

export interface RunItem {
  type: string;
  rawItem: Record<string, unknown>;
}

export interface RunState {
  _context: RunContext;
  _currentAgent: Agent;
  _originalInput: unknown;
  _generatedItems: RunItem[];
  _currentStep?: { type: string };
  _toolUseTracker: object;
  _conversationId?: string;
  _previousResponseId?: string;
}

/** How the Runner carries out a turn's shell, patch or computer calls. */
export type Executor<Request> = (
  this: void,
  agent: Agent,
  requests: (Request & { toolCall: ToolCall })[],
  runner: unknown,
  runContext: RunContext,
  ...rest: unknown[]
) => Promise<RunItem[]>;

export interface Guardrail<Input> {
  name: string;
  runInParallel?: false;
  execute(input: Input): Promise<{ tripwireTriggered: boolean; outputInfo: unknown }>;
}

/** What patches use of files other than their own, by the seam's name in the table. */
interface Borrowed {
  tool: { resolveComputer(request: { tool: Tool; runContext: RunContext }): Promise<object> };
  identity: { getFunctionToolQualifiedName(tool: Tool): string | undefined };
  executors: { getToolCallOutputItem(toolCall: ToolCall, output: string): RunItem['rawItem'] };
  items: {
    RunHandoffOutputItem: new (rawItem: object, source: Agent, target: Agent) => RunItem;
    RunToolCallOutputItem: new (rawItem: object, agent: Agent, output: string) => RunItem;
  };
  steps: { SingleStepResult: new (...parts: unknown[]) => unknown };
  guardrails: Record<
    'defineInputGuardrail' | 'defineOutputGuardrail',
    (guardrail: Guardrail<never>) => { name: string }
  >;
  tracing: {
    getCurrentTrace(): { traceId: string } | null;
    getCurrentSpan(): { spanId: string } | null;
  };
}

/** For use once the copy has loaded whole, which the attachment check ensures before any call. */
export function borrow<Name extends keyof Borrowed>(copy: PackageCopy, name: Name): Borrowed[Name] {
  return copy.attached.get(name) as Borrowed[Name];
}
