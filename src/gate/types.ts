import type { Call, ToolDefinition } from '../call.ts';
import type { Verdict } from '../verdict.ts';

/** For a gate that serves several agents. Each is the gate's own setting when left out. */
export interface Caller {
  agentId?: string;
}

export interface DecideOptions extends Caller {
  capabilityToken?: string;
  deferTimeoutMs?: number;
  /** Ends a waiting review as `deny.cancelled`. */
  signal?: AbortSignal;
  /** Called when the call starts to wait for a person. */
  onWait?: () => void;
  /**
   * The call was permitted, and goes on with input that its server asked for. What would now deny it still does, but
   * it is not reviewed, counted or recorded again.
   */
  isContinuation?: boolean;
}

/** What the loader must know of the current policy to shape the SDK's behaviour. */
export interface GateTraits {
  onDeny: 'result' | 'throw';
  guardsInput: boolean;
  guardsOutput: boolean;
}

export type ServerIdentity = Pick<Call, 'server' | 'reportedServer'> & { serverAddress: string };

/** The one pipeline, in this process or behind `--gate`. */
export interface Gate {
  traits(): GateTraits;
  /** Decides and records a call, waiting out any review. Never rejects: a fault is `deny.error`. */
  decide(call: Call, options?: DecideOptions): Promise<Verdict>;
  /**
   * Any JSON-like value on its way to the model, with injected passages cut from its strings; the same object
   * if there were none. Remembers secrets in it for the conversation. Rejects with `GovernorDenied` if it
   * cannot be screened whole.
   */
  screenResult<T>(call: Call, result: T, caller?: Caller): Promise<T>;
  /**
   * Screens and pins one page of a server's tools, and gives the names to leave out. `decide` then denies a call
   * to any of them that carries the same `serverAddress`.
   */
  withheldTools(
    server: ServerIdentity,
    tools: readonly ToolDefinition[],
    caller?: Caller,
  ): Promise<ReadonlySet<string>>;
  close(): Promise<void>;
}
