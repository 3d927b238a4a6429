export const KINDS = ['function', 'mcp', 'shell', 'patch', 'computer', 'handoff', 'hosted', 'input', 'output'] as const;

export type Kind = (typeof KINDS)[number];

/** One thing that an agent is about to do. The loader, the proxy, the HTTP API and `check` all build this. */
export interface Call {
  tool: string;
  /**
   * As the tool will receive them. The SDK's built-in tools pass: shell `{ commands }`, the sandbox's
   * `{ cmd, workdir }` and `{ chars }`; patch `{ type, path, moveTo, diff }` or the patch text as `{ patch }`;
   * computer `{ actions }`; input and output `{ text }`.
   */
  args?: unknown;
  /** `mcp` if there is a server, else `function`, when left out. */
  kind?: Kind;
  /** Other names that rules may use for the tool: without its namespace, or as its MCP server spells it. */
  aliases?: readonly string[];
  /** The MCP server's name, as the application or `--name` gave it. */
  server?: string;
  /** The name that the server gives itself. It can match a review or a block, never an allow or an `unless`. */
  reportedServer?: string;
  /** The MCP server's command line or URL: what pins belong to. */
  serverAddress?: string;
  /** The server's hints about the tool. They can raise a tier, never lower it. */
  annotations?: ToolAnnotations;
  /** The SDK agent's name; for a handoff, its source. */
  agent?: string;
  /** The application's own context object. */
  context?: unknown;
  /** The root of the sandbox that the call runs in: the workspace, unless the policy names one. */
  sandboxRoot?: string;
  /** Absolute folders at which the tool may start a relative path, beside the workspace. It is judged at each. */
  folders?: readonly string[];
  conversation?: Conversation;
  /** The model's id for this call. */
  callId?: string;
  traceId?: string;
  spanId?: string;
}

/** What marks and "for this conversation" grants belong to. */
export interface Conversation {
  /** Equal for every call of one conversation, in any process, and for no other. */
  id: string;
  /** How this call will be known in the history. A marked conversation leaves its marks under this key too. */
  historyKey?: string;
  /** The keys of the calls in the history that the run was given, whose marks it inherits. */
  earlierKeys?: () => readonly string[];
}

export interface ToolAnnotations {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  openWorldHint?: boolean;
}

/** A tool as an MCP server lists it. */
export interface ToolDefinition {
  name: string;
  annotations?: ToolAnnotations;
  [field: string]: unknown;
}

/** What a call takes from the place where it is made. */
export type Origin = Pick<Call, 'agent' | 'context' | 'conversation' | 'callId' | 'traceId' | 'spanId'>;

export type Action = Omit<Call, keyof Origin>;

/** Every field is spelled out, because a spread gives calls many shapes, which slows all the code that reads them. */
export function callFrom(origin: Origin, action: Action): Call {
  return {
    tool: action.tool,
    args: action.args,
    kind: action.kind,
    aliases: action.aliases,
    server: action.server,
    reportedServer: action.reportedServer,
    serverAddress: action.serverAddress,
    annotations: action.annotations,
    sandboxRoot: action.sandboxRoot,
    folders: action.folders,
    agent: origin.agent,
    context: origin.context,
    conversation: origin.conversation,
    callId: origin.callId,
    traceId: origin.traceId,
    spanId: origin.spanId,
  } satisfies Record<keyof Call, unknown>;
}

export function kindOf(call: Call): Kind {
  return call.kind ?? (call.server === undefined && call.reportedServer === undefined ? 'function' : 'mcp');
}
