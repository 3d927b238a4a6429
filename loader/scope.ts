import { AsyncLocalStorage } from 'node:async_hooks';
import type { Action, Call, Conversation, Origin } from '../src/call.ts';
import type { Verdict } from '../src/verdict.ts';

/** One `Runner.run` or realtime session. */
export interface Run {
  conversation: Conversation;
  /** A digest of the user's latest message, which tells apart calls whose ids are not unique. */
  promptDigest: () => string;
  signal: AbortSignal | undefined;
}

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
  /** Set by the client patch, which knows more of a call: the server's address, say, and the tool's annotations. */
  actionOf?: (tool: string, args: unknown) => Action;
}

interface Scope {
  run?: Run;
  step?: Step;
  server?: ApplicationServer;
}

const OUTSIDE: Scope = {};

// One store for all three: before Node 24 every store slows every promise.
const storage = new AsyncLocalStorage<Scope>();

export function currentScope(): Scope {
  return storage.getStore() ?? OUTSIDE;
}

export function withRun<T>(run: Run, work: () => T): T {
  return storage.run({ run }, work);
}

export function withServer<T>(server: ApplicationServer | undefined, work: () => T): T {
  const { run, step } = currentScope();
  return storage.run({ run, step, server }, work);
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
