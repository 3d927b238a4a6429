// What every patch does with a call: say where it comes from, put it to the gate, and carry a refusal back.
import { type Action, type Call, callFrom, type Origin } from '../../../src/call.ts';
import { GovernorDenied, type Verdict } from '../../../src/verdict.ts';
import { runtime } from '../../runtime.ts';
import { activeStep, currentScope, type Run } from '../../scope.ts';
import type { PackageCopy } from '../seam.ts';
import { conversationAt } from './conversation.ts';
import { type Agent, borrow, type RunContext, type ToolCall } from './sdk.ts';

export interface Site {
  agent?: Agent;
  runContext?: RunContext;
  toolCall?: ToolCall;
  run?: Run;
}

const NO_TRACE = 'no-op';

/** Without a copy of the core package, as in a realtime session, there is no trace to name. */
export function callAt(copy: PackageCopy | undefined, site: Site, action: Action): Call {
  return callFrom(originOf(copy, site), action);
}

function originOf(copy: PackageCopy | undefined, { agent, runContext, toolCall, run }: Site): Origin {
  const tracing = copy && borrow(copy, 'tracing');
  const traceId = tracing?.getCurrentTrace()?.traceId;
  const isTraced = traceId !== undefined && traceId !== NO_TRACE;
  const enclosing = activeStep()?.origin;
  return {
    agent: agent?.name ?? enclosing?.agent,
    context: runContext?.context ?? enclosing?.context,
    conversation: agent ? conversationAt(toolCall, run) : enclosing?.conversation,
    callId: toolCall?.callId,
    traceId: isTraced ? traceId : undefined,
    spanId: isTraced ? tracing?.getCurrentSpan()?.spanId : undefined,
  };
}

export function decide(call: Call, signal = currentScope().run?.signal): Promise<Verdict> {
  return runtime().gate.decide(call, signal && { signal });
}

export async function refusalOf(call: Call, signal?: AbortSignal): Promise<GovernorDenied | undefined> {
  const verdict = await decide(call, signal);
  return verdict.decision === 'permit' ? undefined : new GovernorDenied(verdict);
}

/** The text that stands in for a refused call's result inside a run. Throws instead under `onDeny: throw`. */
export function asResult(denied: GovernorDenied): string {
  throwIfPolicySays(denied);
  return denied.message;
}

export function throwIfPolicySays(denied: GovernorDenied): void {
  if (runtime().gate.traits().onDeny === 'throw') throw denied;
}

/** Arguments as a model sent them. What is not JSON is still inspected, as text under `key`. */
export function parseArguments(input: unknown, key = 'input'): unknown {
  if (typeof input !== 'string') return input;
  try {
    const parsed: unknown = JSON.parse(input || '{}');
    return typeof parsed === 'string' ? { [key]: parsed } : parsed;
  } catch {
    return { [key]: input };
  }
}
