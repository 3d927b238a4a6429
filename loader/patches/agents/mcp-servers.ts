// An MCP tool's call is decided at its `MCPServer`, the one place that knows the application's name for the server
// and the server's name for the tool. That also covers servers which the application wrote without an MCP client.
// Where a patched client has described the server, it does the screening; otherwise that is done here.
import { type Call, callFrom, type ToolDefinition } from '../../../src/call.ts';
import { refusalText, type Verdict } from '../../../src/verdict.ts';
import { runtime } from '../../runtime.ts';
import { type ApplicationServer, activeStep, type Step, withServer } from '../../scope.ts';
import { rebind } from '../seam.ts';
import { decide } from './calls.ts';
import { type FunctionTool, leaveToMcpServer } from './function-tools.ts';

const METHODS = ['connect', 'listTools', 'callTool', 'callToolResult'] as const;
const SERVER_CLASSES = ['MCPServerStdio', 'MCPServerStreamableHttp', 'MCPServerSSE'] as const;

type Method = (this: Server, ...parameters: unknown[]) => Promise<unknown>;
type Server = { name: string } & Partial<Record<(typeof METHODS)[number], Method>>;

type McpExports = Record<(typeof SERVER_CLASSES)[number], { prototype: Server }> & {
  getAllMcpTools(this: void, servers: Server[] | { mcpServers: Server[] }, ...rest: unknown[]): Promise<FunctionTool[]>;
  mcpToFunctionTool(this: void, definition: unknown, server: Server, ...rest: unknown[]): FunctionTool;
};

const governedMethods = new WeakSet<Method>();
const applicationServers = new WeakMap<Server, ApplicationServer>();

export function patchMcpServers(exports: McpExports): void {
  for (const name of SERVER_CLASSES) governServer(exports[name].prototype);

  rebind(exports, 'getAllMcpTools', (original) => async (servers, ...rest) => {
    for (const server of Array.isArray(servers) ? servers : servers.mcpServers) governServer(server);
    const tools = await original(servers, ...rest);
    for (const tool of tools) leaveToMcpServer(tool);
    return tools;
  });

  rebind(exports, 'mcpToFunctionTool', (original) => (definition, server, ...rest) => {
    governServer(server);
    const tool = original(definition, server, ...rest);
    leaveToMcpServer(tool);
    return tool;
  });
}

function governServer(holder: Server): void {
  for (const name of METHODS) {
    const original = holder[name];
    if (!original || governedMethods.has(original)) continue;
    const governed: Method = function (...parameters) {
      const server = applicationServerOf(this);
      const proceed = () => withServer(server, () => original.apply(this, parameters));
      if (name === 'listTools') return proceed().then((tools) => screenList(server, tools as ToolDefinition[]));
      const step = activeStep();
      // A call that the application makes itself is left to the client patch.
      if (name === 'connect' || !step?.mcp || step.decided) return proceed();
      return governCall(step, callOf(step, server, parameters), server, proceed, name === 'callToolResult');
    };
    governedMethods.add(governed);
    Object.defineProperty(holder, name, { value: governed, writable: true, configurable: true });
  }
}

function applicationServerOf(server: Server): ApplicationServer {
  const known = applicationServers.get(server) ?? { name: server.name };
  applicationServers.set(server, known);
  return known;
}

/** For a server with no command line or URL that we know of. */
function addressOf(server: ApplicationServer): string {
  return `application:${server.name}`;
}

async function screenList(server: ApplicationServer, tools: ToolDefinition[]): Promise<ToolDefinition[]> {
  if (server.actionOf) return tools;
  const withheld = await runtime().gate.withheldTools({ server: server.name, serverAddress: addressOf(server) }, tools);
  return withheld.size === 0 ? tools : tools.filter((tool) => !withheld.has(tool.name));
}

function callOf(step: Step, server: ApplicationServer, [name, given]: unknown[]): Call {
  const tool = String(name);
  const args = given ?? {};
  const call = callFrom(step.origin, server.actionOf?.(tool, args) ?? { tool, args, serverAddress: addressOf(server) });
  call.kind = 'mcp';
  call.server = server.name;
  if (step.mcp && step.mcp.toolName !== tool) call.aliases = [step.mcp.toolName];
  return call;
}

async function governCall(
  step: Step,
  call: Call,
  server: ApplicationServer,
  proceed: () => Promise<unknown>,
  whole: boolean,
) {
  const verdict = await decide(call, step.signal);
  if (verdict.decision !== 'permit') return refuse(step, verdict, whole);
  step.decided = call;
  const result = await proceed().finally(() => {
    step.decided = undefined;
  });
  return server.actionOf ? result : runtime().gate.screenResult(call, result);
}

/** The function tool above turns the noted refusal into the tool's result. A throw would reach `errorFunction` twice. */
function refuse(step: Step, verdict: Verdict, whole: boolean): unknown {
  if (step.mcp) step.mcp.refusal = verdict;
  const content = [{ type: 'text', text: refusalText(verdict) }];
  return whole ? { content, isError: true } : content;
}
