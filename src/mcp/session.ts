import { randomUUID } from 'node:crypto';
import { digestArgs } from '../audit/digest.ts';
import { BoundedMap } from '../bounded-map.ts';
import { type Action, type Call, type Conversation, callFrom, type Origin, type ToolDefinition } from '../call.ts';
import type { DecideOptions, Gate, ServerIdentity } from '../gate/types.ts';
import { isRecord } from '../json.ts';
import { screenTool } from '../screen/index.ts';
import { GovernorDenied, refusalClause, refusalText, type Verdict } from '../verdict.ts';
import { rootFolders } from './folders.ts';
import {
  type Fields,
  fieldsOf,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  instructionsAsTool,
  type McpRequest,
  RpcError,
  reportedName,
  statelessRevision,
} from './protocol.ts';

/** How long a permitted call may take to come back with the input that its server asked for. */
const CONTINUATION_MS = 10 * 60_000;

const NO_ORIGIN: Origin = {};

/** One request on its way to the server, and what its response is screened as. */
export interface Exchange {
  request: McpRequest;
  call: Call;
  /** If set, the request must not be sent: this is its result. */
  answer?: Fields;
}

/** What the code around a client knows of a request. */
export interface Circumstances {
  /** The agent, context and conversation on whose behalf it is made. */
  origin?: Origin;
  /** The call that it carries out, if a layer above has already permitted it. */
  decided?: Call;
}

/** One client's connection to one server: what the client patch and the proxy both do with its messages. */
export class McpSession {
  readonly identity: ServerIdentity;
  readonly #gate: Gate;
  readonly #conversation: Conversation;
  #folders: readonly string[] | undefined;
  readonly #tools = new BoundedMap<unknown, ToolDefinition>();
  readonly #taskCalls = new BoundedMap<unknown, Call>();
  readonly #refusedTasks = new BoundedMap<unknown, { task: Fields; result: Fields }>();
  /** For each call that awaits input, when each of its permitted retries lapses. */
  readonly #continuations = new BoundedMap<unknown, number[]>();

  /** Without a conversation, the connection is one of its own. */
  constructor(gate: Gate, identity: ServerIdentity, conversation: string = randomUUID()) {
    this.#conversation = { id: `mcp:${conversation}` };
    this.#gate = gate;
    this.identity = identity;
  }

  /** Where the server may start a relative path. None is forgotten, since nothing says when the server lets go of one. */
  addFolders(folders: readonly string[]): void {
    if (folders.length > 0) this.#folders = [...new Set([...(this.#folders ?? []), ...folders])];
  }

  /** Takes note of any roots in what the client answers to the server. */
  noteAnswer(answer: unknown): void {
    this.addFolders(rootFolders(answer));
  }

  definitionOf(tool: unknown): ToolDefinition | undefined {
    return this.#tools.get(tool);
  }

  /** A call to one of this server's tools, with all that the connection knows of it. */
  actionOf(tool: string, args?: unknown): Action {
    const { server, reportedServer, serverAddress } = this.identity;
    const annotations = this.#tools.get(tool)?.annotations;
    return { tool, args, kind: 'mcp', server, reportedServer, serverAddress, annotations, folders: this.#folders };
  }

  /** Decides a tool call or the reading of a file or web resource, waiting out any review. Other requests only get a name to be screened under. */
  async admit(
    request: McpRequest,
    options?: DecideOptions,
    { origin, decided }: Circumstances = {},
  ): Promise<Exchange> {
    const params = fieldsOf(request.params);
    if (isRecord(params.inputResponses))
      for (const answer of Object.values(params.inputResponses)) this.noteAnswer(answer);
    const call = decided ?? this.#callIn(request.method, params, origin);
    if (!call) return this.#admitOther(request, params, origin);
    const exchange = { request, call };
    const isUnderWay = decided ? isRetry(params) : request.method === 'tasks/update' || this.#takeRetry(call, params);
    if (isUnderWay) return this.resume(exchange, options);
    return decided ? exchange : this.#withVerdict(exchange, await this.#gate.decide(call, options));
  }

  /** Lets a permitted call go on with the input that its server asked for, unless it would now be denied. */
  async resume(exchange: Exchange, options?: DecideOptions): Promise<Exchange> {
    const call = { ...exchange.call, folders: this.#folders };
    // A remote gate that has no ticket for the call reviews it anew, so it may wait.
    const { signal, onWait } = options ?? {};
    return this.#withVerdict(exchange, await this.#gate.decide(call, { signal, onWait, isContinuation: true }));
  }

  /** Whether a request of this method may be decided, and not just screened. */
  static decides(method: string): boolean {
    return method === 'tools/call' || method === 'resources/read';
  }

  /** The result as the client may see it: the same object if nothing had to change. */
  async screenResult(exchange: Exchange, result: unknown): Promise<unknown> {
    const { request, call } = exchange;
    const fields = fieldsOf(result);
    this.identity.reportedServer ??= reportedName(result);
    try {
      switch (request.method) {
        case 'tools/list':
          if (Array.isArray(fields.tools)) return await this.#screenTools(fields, fields.tools);
          break;
        case 'initialize':
        case 'server/discover':
          return await this.#gate.screenResult(call, await this.#screenInstructions(result));
      }
      if (McpSession.decides(request.method)) this.#noteUnfinished(call, fields);
      return await this.#gate.screenResult(call, result);
    } catch (error) {
      if (!(error instanceof GovernorDenied)) throw error;
      if (request.method !== 'tools/call') throw withheldError(error);
      return this.#failure(fieldsOf(request.params), error.message);
    }
  }

  /** A JSON-RPC error's message and data reach the model as surely as a result does. */
  async screenError<Failure>({ call }: Exchange, error: Failure): Promise<Failure> {
    return this.#screen(call, error);
  }

  /** Whether a request from the server puts the server's words before the client's model. */
  static speaksToModel(request: McpRequest): boolean {
    return request.method === 'sampling/createMessage';
  }

  async screenServerRequest<Request extends McpRequest>(request: Request): Promise<Request> {
    const params = await this.#screen(this.#callOf(request.method), request.params);
    return params === request.params ? request : { ...request, params };
  }

  async #screen<Value>(call: Call, value: Value): Promise<Value> {
    try {
      return await this.#gate.screenResult(call, value);
    } catch (error) {
      throw error instanceof GovernorDenied ? withheldError(error) : error;
    }
  }

  #callOf(tool: string, args?: unknown, origin: Origin = NO_ORIGIN): Call {
    const call = callFrom(origin, this.actionOf(tool, args));
    call.conversation ??= this.#conversation;
    return call;
  }

  #callIn(method: string, params: Fields, origin?: Origin): Call | undefined {
    if (method === 'tasks/update') return this.#taskCalls.get(params.taskId);
    if (method === 'resources/read' && isLocation(params.uri)) return this.#callOf(method, { uri: params.uri }, origin);
    if (method !== 'tools/call') return undefined;
    if (typeof params.name !== 'string') throw new RpcError(INVALID_PARAMS, 'tools/call needs the name of a tool.');
    return this.#callOf(params.name, params.arguments ?? {}, origin);
  }

  /** Only a tool's result can say that it failed. Any other refusal is an error. */
  #withVerdict(exchange: Exchange, verdict: Verdict): Exchange {
    if (verdict.decision === 'permit') return exchange;
    const { method, params } = exchange.request;
    if (method !== 'tools/call') throw new RpcError(INTERNAL_ERROR, refusalClause(verdict));
    return { ...exchange, answer: this.#failure(fieldsOf(params), refusalText(verdict)) };
  }

  #admitOther(request: McpRequest, { taskId }: Fields, origin?: Origin): Exchange {
    const call = this.#taskCalls.get(taskId) ?? this.#callOf(request.method, undefined, origin);
    const refused = this.#refusedTasks.get(taskId);
    return { request, call, answer: request.method === 'tasks/result' ? refused?.result : refused?.task };
  }

  /** A failed tool result. A client that asked for a task gets one that has already ended with that result. */
  #failure(params: Fields, text: string): Fields {
    const result = { content: [{ type: 'text', text }], isError: true };
    if (statelessRevision(params)) return { ...result, resultType: 'complete' };
    if (params.task === undefined) return result;
    const now = new Date().toISOString();
    // Not `failed`: clients then report that alone, and never fetch the result that says why.
    const task = { taskId: randomUUID(), status: 'completed', ttl: null, createdAt: now, lastUpdatedAt: now };
    this.#refusedTasks.set(task.taskId, { task, result });
    return { task };
  }

  async #screenTools(result: Fields, listed: unknown[]): Promise<Fields> {
    const named = listed.filter((tool): tool is ToolDefinition => isRecord(tool) && typeof tool.name === 'string');
    const withheld = await this.#gate.withheldTools(this.identity, named);
    const tools = named.filter(({ name }) => !withheld.has(name));
    for (const tool of tools) this.#tools.set(tool.name, tool);
    return tools.length === listed.length ? result : { ...result, tools };
  }

  async #screenInstructions(result: unknown): Promise<unknown> {
    const { instructions, ...rest } = fieldsOf(result);
    if (typeof instructions !== 'string') return result;
    // Clean instructions are kept from the gate, which would pin them: many name the date or the user.
    const asTool = instructionsAsTool(instructions);
    if (screenTool(asTool).length === 0) return result;
    return (await this.#gate.withheldTools(this.identity, [asTool])).size > 0 ? rest : result;
  }

  #noteUnfinished(call: Call, result: Fields): void {
    const taskId = result.resultType === 'task' ? result.taskId : fieldsOf(result.task).taskId;
    if (typeof taskId === 'string') this.#taskCalls.set(taskId, call);
    if (result.resultType !== 'input_required') return;
    const key = continuationKey(call, result.requestState);
    this.#continuations.set(key, [...this.#liveContinuations(key), Date.now() + CONTINUATION_MS]);
  }

  /** A retry is the call that was already decided only if it repeats it exactly, and only once. */
  #takeRetry(call: Call, params: Fields): boolean {
    if (!isRetry(params)) return false;
    const key = continuationKey(call, params.requestState);
    const [first, ...others] = this.#liveContinuations(key);
    if (others.length > 0) this.#continuations.set(key, others);
    else this.#continuations.delete(key);
    return first !== undefined;
  }

  #liveContinuations(key: string): number[] {
    return this.#continuations.get(key)?.filter((lapse) => lapse > Date.now()) ?? [];
  }
}

/** A file or web address is a second way to what path and host rules guard. A server's own scheme, `note://1`, is not. */
function isLocation(uri: unknown): boolean {
  const protocol = URL.parse(String(uri))?.protocol;
  return protocol === undefined || /^(?:file|https?|s?ftp|wss?):$/.test(protocol);
}

function isRetry({ inputResponses, requestState }: Fields): boolean {
  return inputResponses !== undefined || requestState !== undefined;
}

function continuationKey({ tool, args }: Call, requestState: unknown): string {
  return digestArgs([tool, args, requestState ?? null]);
}

/** For what is not a tool's result, where no tool may have run. */
function withheldError({ reasonCode, reason }: GovernorDenied): RpcError {
  return new RpcError(INTERNAL_ERROR, `what the server sent was withheld (${reasonCode}). ${reason}`);
}
