// A realtime session's function tools pass `invokeFunctionTool`. Its handoffs and hosted MCP approvals pass no
// executor, so they are decided on their way from the transport to the session.
import { randomUUID } from 'node:crypto';
import { runtime } from '../../runtime.ts';
import { currentScope, type Run, withRun } from '../../scope.ts';
import { rebind } from '../seam.ts';
import { asResult, refusalOf, type Site } from './calls.ts';
import { governHandoff, type Handoff } from './handoffs.ts';
import { applicationWouldBeAsked, askingEveryTime, hostedMcpCall, isHostedMcp } from './hosted-mcp.ts';
import type { Agent, RunContext, Tool, ToolCall } from './sdk.ts';

interface McpRequest {
  serverLabel: string;
  name: string;
  arguments: unknown;
}

type Listener = (event: never) => unknown;

interface Transport {
  on: (name: string, listener: Listener) => unknown;
  sendFunctionCallOutput(toolCall: ToolCall, output: string, startResponse: boolean): void;
  sendMcpResponse(request: McpRequest, approved: boolean, reason?: string): void;
}

interface Session {
  transport: Transport;
  context: RunContext;
  currentAgent: Agent;
  connect(options: unknown): Promise<void>;
  close(): void;
  emit(name: 'error', event: { type: 'error'; error: unknown }): void;
}

interface RealtimeAgent extends Agent {
  getEnabledHandoffs(runContext: RunContext): Promise<Handoff[]>;
  getAllTools(runContext: RunContext, ...rest: unknown[]): Promise<Tool[]>;
}

interface RealtimeExports {
  RealtimeSession: { prototype: Session };
  RealtimeAgent: { prototype: RealtimeAgent };
}

interface Watched {
  session: Session;
  run: Run;
  closing: AbortController;
  /** Those of every agent so far: a response may still be answered with the tools of the agent that began it. */
  handoffs: Map<string, { handoff: Handoff; agent: Agent }>;
  hostedServers: Map<unknown, Tool>;
}

const watchedByContext = new WeakMap<RunContext, Watched>();

/** Where a function call is being made from, if its context is a realtime session's. */
export function realtimeSiteOf(runContext: RunContext, toolCall?: ToolCall): Site | undefined {
  const watched = watchedByContext.get(runContext);
  return watched && { agent: watched.session.currentAgent, runContext, toolCall, run: watched.run };
}

export function patchRealtime(exports: RealtimeExports): void {
  patchAgent(exports.RealtimeAgent.prototype);
  const { prototype } = exports.RealtimeSession;

  rebind(
    prototype,
    'connect',
    (original) =>
      async function (this: Session, options) {
        const watched = watch(this);
        const { transport } = this;
        const { on } = transport;
        const unclaimed = new Set(['function_call', 'mcp_approval_request']);
        // The session adds its listeners while it connects; the scope tells them from the application's.
        transport.on = (name, listener) => {
          const isSessions = currentScope().run === watched.run && unclaimed.delete(name);
          return on.call(transport, name, isSessions ? governedListener(watched, name, listener) : listener);
        };
        try {
          return await withRun(watched.run, () => original.call(this, options));
        } finally {
          transport.on = on;
        }
      },
  );

  rebind(
    prototype,
    'close',
    (original) =>
      function (this: Session) {
        watchedByContext.get(this.context)?.closing.abort();
        original.call(this);
      },
  );
}

function watch(session: Session): Watched {
  const conversation = { id: `realtime:${randomUUID()}` };
  const closing = new AbortController();
  const run = { conversation, promptDigest: () => conversation.id, signal: closing.signal };
  // The listeners of a session that connects again still hold the first of these.
  const watched = watchedByContext.get(session.context) ?? { session, handoffs: new Map(), hostedServers: new Map() };
  const renewed = Object.assign(watched, { run, closing });
  watchedByContext.set(session.context, renewed);
  return renewed;
}

function patchAgent(prototype: RealtimeAgent): void {
  rebind(
    prototype,
    'getEnabledHandoffs',
    (original) =>
      async function (this: RealtimeAgent, runContext) {
        const handoffs = await original.call(this, runContext);
        for (const handoff of handoffs) {
          watchedByContext.get(runContext)?.handoffs.set(handoff.toolName, { handoff, agent: this });
          runtime().tally.noteTool(handoff.toolName);
        }
        return handoffs;
      },
  );

  rebind(
    prototype,
    'getAllTools',
    (original) =>
      async function (this: RealtimeAgent, runContext, ...rest) {
        const tools = await original.call(this, runContext, ...rest);
        for (const tool of tools.filter(isHostedMcp)) {
          watchedByContext.get(runContext)?.hostedServers.set(tool.providerData?.server_label, tool);
        }
        return tools.map(askingEveryTime);
      },
  );
}

function governedListener(watched: Watched, name: string, listener: Listener): Listener {
  const govern = name === 'function_call' ? onFunctionCall : onMcpRequest;
  return (event) =>
    withRun(watched.run, () => govern(watched, event, async () => listener(event))).catch((error: unknown) =>
      watched.session.emit('error', { type: 'error', error }),
    );
}

function onFunctionCall({ session, handoffs, run }: Watched, toolCall: ToolCall, proceed: () => Promise<unknown>) {
  const requested = handoffs.get(toolCall.name ?? '');
  if (!requested) return proceed();
  const site = { agent: requested.agent, runContext: session.context, toolCall, run };
  const refuse = (text: string) =>
    run.signal?.aborted || session.transport.sendFunctionCallOutput(toolCall, text, true);
  return governHandoff(undefined, requested.handoff, site, proceed, refuse);
}

async function onMcpRequest(
  { session, hostedServers, run }: Watched,
  request: McpRequest,
  proceed: () => Promise<unknown>,
) {
  const site = { agent: session.currentAgent, runContext: session.context, run };
  const denied = await refusalOf(hostedMcpCall(undefined, site, request.serverLabel, request.name, request.arguments));
  if (denied) return session.transport.sendMcpResponse(request, false, asResult(denied));
  const server = hostedServers.get(request.serverLabel);
  if (!server || applicationWouldBeAsked(server, request.name)) return proceed();
  return session.transport.sendMcpResponse(request, true);
}
