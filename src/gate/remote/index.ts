import { randomUUID } from 'node:crypto';
import { digestArgs } from '../../audit/digest.ts';
import { BoundedMap } from '../../bounded-map.ts';
import type { Call, ToolDefinition } from '../../call.ts';
import type { Config } from '../../config.ts';
import { messageOf } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { toolLabel } from '../../terminal/approval.ts';
import { notice, printable } from '../../terminal/text.ts';
import { denial, faultDenial, type Verdict, withheldResult } from '../../verdict.ts';
import type { DecideOptions, Gate, GateTraits, ServerIdentity } from '../types.ts';
import type { AskOptions, Connection } from './connection.ts';
import type { RemoteTraits, RemoteVerdict } from './protocol.ts';
import { type RemoteSettings, remoteSettings } from './settings.ts';
import { pickContext, textView, wireConversation, withCuts } from './wire.ts';

const TRAITS_FRESH_MS = 1000;
const CONTEXT_IS_STALE = 412;
/** Until the gate has said otherwise, a run's text is put to it too, so nothing passes unchecked. */
const UNKNOWN_TRAITS: GateTraits = { onDeny: 'result', guardsInput: true, guardsOutput: true };

/** The gate at `config.gateUrl`. Throws UserError on bad settings, and connects on first use. */
export function remoteGate(config: Config): RemoteGate {
  return new RemoteGate(config, remoteSettings(config));
}

class RemoteGate implements Gate {
  readonly #config: Config;
  readonly #settings: RemoteSettings;
  /** Calls that name no conversation are taken as one, as in a local gate. */
  readonly #unnamed = { id: `process:${randomUUID()}` };
  /** Sent with a call to such a tool, since the instance that gets the call may never have seen the list. */
  readonly #withheld = new Map<string, ToolDefinition>();
  /** The gate's tickets for the MCP calls that it permitted lately. */
  readonly #continuations = new BoundedMap<string, string>();
  readonly #closing = new AbortController();
  #connection: Promise<Connection> | undefined;
  #traits: RemoteTraits | undefined;
  #traitsAt = -Infinity;
  #fetchingTraits: Promise<RemoteTraits> | undefined;

  constructor(config: Config, settings: RemoteSettings) {
    this.#config = config;
    this.#settings = settings;
  }

  /** Brings `traits` up to date. Never rejects: if the gate is away, the calls that follow say so. */
  async ready(): Promise<void> {
    if (performance.now() - this.#traitsAt > TRAITS_FRESH_MS) await this.#fetchTraits().catch(() => {});
  }

  traits(): GateTraits {
    return this.#traits ?? UNKNOWN_TRAITS;
  }

  async decide(call: Call, options: DecideOptions = {}): Promise<Verdict> {
    const verdict = await this.#decide(call, options).catch((error: unknown) => faultDenial(error));
    if (verdict.decision === 'permit') return verdict;
    const isPending = verdict.decision === 'defer';
    const hint = isPending ? ` It can be approved at ${this.#settings.url}` : '';
    this.#say(
      `${isPending ? 'deferred' : 'denied'} ${toolLabel(call)} (${verdict.reasonCode}). ${verdict.reason}${hint}`,
    );
    return verdict;
  }

  async screenResult<T>(call: Call, result: T): Promise<T> {
    let refusal;
    try {
      const sent = textView(result);
      const answer = await this.#askAbout<{ result?: unknown; refusal?: Verdict }>('/v1/screen', call, {
        result: sent,
      });
      refusal = answer.refusal;
      if (!refusal && !('result' in answer)) return result;
      if (!refusal) {
        this.#say(`cut injected text from the result of ${toolLabel(call)}`);
        return withCuts(result, sent, answer.result) as T;
      }
    } catch (error) {
      refusal = faultDenial(error);
    }
    this.#say(`withheld (${refusal.reasonCode}) the result of ${toolLabel(call)}`);
    throw withheldResult(refusal);
  }

  async withheldTools(server: ServerIdentity, tools: readonly ToolDefinition[]): Promise<ReadonlySet<string>> {
    let names: ReadonlySet<string>;
    let why = 'The gate has the reason in its audit.';
    try {
      names = new Set((await this.#ask<{ withheld: string[] }>('/v1/tools', { ...server, tools })).withheld);
    } catch (error) {
      names = new Set(tools.map(({ name }) => name));
      why = `Governor could not decide: ${messageOf(error)}`;
    }
    const news = [];
    for (const tool of tools) {
      const key = JSON.stringify([server.serverAddress, tool.name]);
      if (names.has(tool.name) && !this.#withheld.has(key)) news.push(tool.name);
      if (names.has(tool.name)) this.#withheld.set(key, tool);
      else this.#withheld.delete(key);
    }
    if (news.length > 0) this.#say(`withheld ${news.join(', ')} of ${server.server ?? 'an MCP server'}. ${why}`);
    return names;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    (await this.#connection)?.close();
  }

  async #decide(call: Call, options: DecideOptions): Promise<Verdict> {
    const askedAbout = digestArgs(call.args);
    const callKey = `${askedAbout} ${call.tool} ${call.serverAddress}`;
    const fields = {
      agentId: options.agentId,
      capabilityToken: options.capabilityToken ?? this.#config.capabilityToken,
      deferTimeoutMs: options.deferTimeoutMs ?? this.#config.deferTimeoutMs,
      definition: this.#withheldDefinitionOf(call),
      continuation: options.isContinuation ? this.#continuations.get(callKey) : undefined,
    };
    let wait: AbortSignal | undefined;
    const onWait = () => {
      wait = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
      if (wait.aborted) return wait;
      // Even a quiet gate says this, or the agent would seem to hang.
      notice(printable(`${toolLabel(call)} waits for approval at ${this.#settings.url}`));
      options.onWait?.();
      return wait;
    };
    try {
      const { continuation, ...verdict } = await this.#askAbout<RemoteVerdict>('/v1/decide', call, fields, { onWait });
      if (continuation) this.#continuations.set(callKey, continuation);
      if (verdict.decision !== 'permit' || !wait) return verdict;
      if (digestArgs(call.args) !== askedAbout) {
        return denial('deny.rejected', 'approval', 'Its arguments changed while it waited.', verdict);
      }
      if (!wait.aborted) return verdict;
    } catch (error) {
      if (!wait?.aborted) throw error;
    }
    return denial('deny.cancelled', 'approval', 'It was cancelled while it waited for approval.');
  }

  #withheldDefinitionOf({ serverAddress, tool, aliases = [] }: Call): ToolDefinition | undefined {
    if (this.#withheld.size === 0) return undefined;
    return [tool, ...aliases].map((name) => this.#withheld.get(JSON.stringify([serverAddress, name]))).find(Boolean);
  }

  async #askAbout<Answer>(path: string, call: Call, fields: object, options?: AskOptions): Promise<Answer> {
    const ask = ({ contextPaths }: RemoteTraits) => {
      const keys = contextPaths.map((dotted) => (dotted === '' ? [] : dotted.split('.')));
      const wireCall = {
        ...call,
        context: pickContext(call.context, keys),
        conversation: wireConversation(call.conversation ?? this.#unnamed),
        sandboxRoot: call.sandboxRoot ?? this.#config.launchFolder,
      };
      return this.#ask<Answer>(path, { ...wireCall, contextPaths, ...fields }, options);
    };
    try {
      return await ask(this.#traits ?? (await this.#fetchTraits()));
    } catch (error) {
      if (!isRecord(error) || error.status !== CONTEXT_IS_STALE) throw error;
      return ask(await this.#fetchTraits());
    }
  }

  #fetchTraits(): Promise<RemoteTraits> {
    return (this.#fetchingTraits ??= this.#ask<RemoteTraits>('/v1/traits', {})
      .then((traits) => {
        if (traits.isObserving && !this.#traits?.isObserving) notice('the gate only observes, so nothing is refused');
        this.#traitsAt = performance.now();
        return (this.#traits = traits);
      })
      .finally(() => (this.#fetchingTraits = undefined)));
  }

  async #ask<Answer>(path: string, fields: object, options?: AskOptions): Promise<Answer> {
    // Node's HTTP client is loaded only by a process that asks something.
    this.#connection ??= import('./connection.ts').then(({ Connection }) => new Connection(this.#settings));
    return (await this.#connection).ask<Answer>(path, fields, options);
  }

  #say(text: string): void {
    if (!this.#config.quiet) notice(printable(text));
  }
}
