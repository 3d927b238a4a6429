import { AsyncLocalStorage } from 'node:async_hooks';
import type { Call, Conversation } from '../src/call.ts';
import type { Verdict } from '../src/verdict.ts';

/** One `Runner.run` or realtime session. */
export interface Run {
  conversation: Conversation;
  /** The user's latest message, which tells apart calls whose ids are not unique. */
  userText: () => string;
  signal: AbortSignal | undefined;
}

/** What a call takes from the place where it is made. */
export type Origin = Pick<Call, 'agent' | 'context' | 'conversation' | 'callId' | 'traceId' | 'spanId'>;

/** One tool call, while it runs. */
export interface Step {
  origin: Origin;
  signal: AbortSignal | undefined;
  /** The permitted call, until a lower layer that sees the same call claims it. */
  decided?: Call;
  /** Set for an MCP tool, whose server is asked to decide, since only there is the server known. */
  mcp?: { toolName: string; refusal?: Verdict };
  /** Timers and listeners that the tool leaves behind keep its scope, but are no longer part of its call. */
  ended: boolean;
}

/** An Agents SDK `MCPServer`, as the MCP client below it sees it. */
export interface ApplicationServer {
  name: string;
  /** Set by the client patch: what it knows of a tool, such as `serverAddress` and `annotations`. */
  describe?: (tool: string) => Partial<Call>;
}

export interface Scope {
  run?: Run;
  step?: Step;
  server?: ApplicationServer;
}

// One store for all three: before Node 24 every store slows every promise.
const storage = new AsyncLocalStorage<Scope>();

export function currentScope(): Scope {
  return storage.getStore() ?? {};
}

export function withScope<T>(scope: Scope, work: () => T): T {
  return storage.run(scope, work);
}

export function activeStep(): Step | undefined {
  const step = storage.getStore()?.step;
  return step?.ended ? undefined : step;
}

export async function withStep<T>(step: Step, work: () => T | Promise<T>): Promise<T> {
  try {
    return await storage.run({ run: currentScope().run, step }, work);
  } finally {
    step.ended = true;
  }
}
