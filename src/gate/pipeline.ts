import type { Call, ToolDefinition } from '../call.ts';
import { messageOf } from '../errors.ts';
import type { Assessment, Spend } from '../policy/decide/assessment.ts';
import { assess, type Policy } from '../policy/index.ts';
import type { Spending } from '../store/limits.ts';
import { SWEEP_EVERY_MS } from '../store/store.ts';
import { telemetry } from '../telemetry/index.ts';
import { notice, printable } from '../terminal/text.ts';
import { denial, faultDenial, type Verdict } from '../verdict.ts';
import { Capabilities } from './capabilities.ts';
import { Conversations, type Mark } from './conversations.ts';
import { copyMarks, leakDenial, strangers } from './flow/secret-flow.ts';
import { applyLimits } from './limits.ts';
import { assessWithMarks } from './marked-assessment.ts';
import { screenResult } from './results.ts';
import type { ReviewSettings, Reviews } from './review/reviews.ts';
import { type AssessedMatter, callLabel, cancellation, type Matter, observed, type Services } from './ruling.ts';
import { haltDenial, haltOn, Standing } from './standing.ts';
import { ToolLists } from './tool-lists.ts';
import type { Caller, DecideOptions, Gate, GateTraits, ServerIdentity } from './types.ts';
import { WaitingRoom } from './waiting-room.ts';

export interface PipelineSettings {
  policy: () => Policy;
  agentId: string | undefined;
  capabilityToken: string | undefined;
  review: ReviewSettings;
}

/** What must be undone, or said, once a call's verdict is final. */
interface Passage extends Matter {
  spending?: Spending<Spend>;
  hint?: string;
  startedAt?: number;
}

const NO_OPTIONS: DecideOptions = {};
const DEFAULT_AGENT_ID = 'agent';

export function agentIdOf(configured: string | undefined, policy: Policy): string {
  return configured ?? policy.agent ?? DEFAULT_AGENT_ID;
}

/** Every call's way: check, review if need be, check again, count, mark, record. */
export class Pipeline implements Gate {
  readonly #services: Services;
  readonly #settings: PipelineSettings;
  readonly #standing: Standing;
  readonly #conversations: Conversations;
  readonly #toolLists: ToolLists;
  readonly #capabilities = new Capabilities();
  readonly #telemetry = telemetry();
  readonly #waitingRoom = new WaitingRoom();
  #reviews: Promise<Reviews> | undefined;
  #sweptAt = 0;
  #sweeping: Promise<void> | undefined;
  #lastAuditFault: string | undefined;

  constructor(services: Services, settings: PipelineSettings) {
    this.#services = services;
    this.#settings = settings;
    this.#standing = new Standing(services.store);
    this.#conversations = new Conversations(services.store);
    this.#toolLists = new ToolLists(services);
  }

  traits(): GateTraits {
    const { onDeny, guardsInput, guardsOutput } = this.#settings.policy();
    return { onDeny, guardsInput, guardsOutput };
  }

  async decide(call: Call, options: DecideOptions = NO_OPTIONS): Promise<Verdict> {
    if (typeof call?.tool !== 'string') {
      return this.#record(this.#matter({ tool: '' }, options), faultDenial(new Error('the call names no tool.')));
    }
    const passage: Passage = this.#matter(call, options);
    if (this.#telemetry) passage.startedAt = Date.now();
    let verdict: Verdict;
    try {
      verdict = await this.#check(passage, options);
      if (options.isContinuation) return this.#continue(passage, verdict);
      if (verdict.decision === 'defer' && !this.#services.isObserving)
        return await this.#review(passage, verdict, options);
      if (needsSettling(passage)) verdict = await this.#settle(passage as AssessedMatter, verdict);
    } catch (error) {
      verdict = faultDenial(error, passage.assessment?.verdict);
    }
    return this.#record(passage, verdict);
  }

  screenResult<T>(call: Call, result: T, caller?: Caller): Promise<T> {
    return screenResult(this.#services, this.#conversations, this.#matter(call, caller), result);
  }

  withheldTools(
    server: ServerIdentity,
    tools: readonly ToolDefinition[],
    caller?: Caller,
  ): Promise<ReadonlySet<string>> {
    const policy = this.#settings.policy();
    return this.#toolLists.review(agentIdOf(caller?.agentId ?? this.#settings.agentId, policy), policy, server, tools);
  }

  async close(): Promise<void> {
    await this.#waitingRoom.cancelAll();
    await this.#sweeping;
    this.#standing.close();
    const { audit, store } = this.#services;
    audit.close();
    await audit.flush();
    await store.close();
  }

  #matter(call: Call, caller: Caller | undefined): Matter {
    const policy = this.#settings.policy();
    return {
      call,
      policy,
      agentId: agentIdOf(caller?.agentId ?? this.#settings.agentId, policy),
      assessment: undefined,
    };
  }

  /** All that can refuse a call without changing anything. A plain call awaits nothing here. */
  async #check(matter: Matter, options: DecideOptions): Promise<Verdict> {
    const { call, agentId, policy } = matter;
    const stops = this.#standing.fresh() ?? (await this.#standing.refresh());
    const halt = haltOn(stops, agentId);
    if (halt) return haltDenial(halt);

    if (policy.capabilityKeys) {
      const token = options.capabilityToken ?? this.#settings.capabilityToken;
      const objection = await this.#capabilities.objection(matter, policy.capabilityKeys, token, stops);
      if (objection) return denial('deny.capability', 'capability', objection);
    }
    if (call.serverAddress !== undefined && this.#toolLists.withholdsAny) {
      const refusal = await this.#toolLists.refusalOf(agentId, call);
      if (refusal) return refusal;
    }

    matter.assessment = policy.usesMarks
      ? await assessWithMarks(policy, call, this.#conversations)
      : assess(policy, call);
    const { verdict, inspection } = matter.assessment;
    if (verdict.decision === 'deny' || inspection.hosts.length === 0) return verdict;
    const hosts = strangers(policy, call, inspection);
    if (hosts.length === 0) return verdict;
    return leakDenial(matter as AssessedMatter, hosts, await this.#conversations.read(call)) ?? verdict;
  }

  #continue(passage: Passage, checked: Verdict): Verdict {
    const isStopped = this.#services.isObserving ? checked.reasonCode === 'deny.halted' : checked.decision === 'deny';
    if (isStopped) return this.#record(passage, checked);
    return { ...checked, decision: 'permit', reasonCode: 'permit.rule', reason: 'It is already under way.' };
  }

  #review(passage: Passage, deferral: Verdict, options: DecideOptions): Promise<Verdict> {
    const cutShort = () => {
      this.#record(passage, cancellation(deferral, 'The agent exited while it waited for approval.'));
    };
    return this.#waitingRoom.admit(options.signal, cutShort, async (signal) => {
      const verdict = await this.#attend(passage, deferral, { ...options, signal }).catch((error: unknown) =>
        faultDenial(error, deferral),
      );
      return this.#record(passage, verdict);
    });
  }

  async #attend(
    passage: Passage,
    deferral: Verdict,
    options: DecideOptions & { signal: AbortSignal },
  ): Promise<Verdict> {
    const asked = { ...passage } as AssessedMatter;
    const limited = await this.#settle(asked, deferral);
    if (limited.decision === 'deny') return limited;

    const reviews = await (this.#reviews ??= import('./review/reviews.ts').then(
      ({ Reviews }) => new Reviews(this.#services, this.#standing, this.#settings.review),
    ));
    const { verdict, hint } = await reviews.attend(asked, this.#conversations.scopeOf(asked.call), options);
    passage.hint = hint;
    if (verdict.decision !== 'permit') return verdict;

    // A person may have taken minutes, in which the policy, a halt, a token or a limit may have moved.
    passage.policy = this.#settings.policy();
    const rechecked = await this.#check(passage, options);
    if (rechecked.decision === 'deny') return rechecked;
    const confirmed = reviews.confirm(verdict, asked, passage as AssessedMatter);
    const settled =
      confirmed.decision === 'permit' ? await this.#settle(passage as AssessedMatter, confirmed) : confirmed;
    return options.signal.aborted ? cancellation(deferral) : settled;
  }

  /** Holds the call to its limits, and marks its conversation if it is going to run. */
  async #settle(passage: Passage & AssessedMatter, checked: Verdict): Promise<Verdict> {
    const { call, assessment } = passage;
    const { store, isObserving } = this.#services;
    this.#sweepIfDue();
    let verdict = checked;
    if (assessment.spends.length > 0 && verdict.decision !== 'deny') {
      ({ verdict, spending: passage.spending } = await applyLimits(store, passage, verdict));
    }
    if (verdict.decision !== 'permit' && !isObserving) return verdict;

    const marks = assessment.marks.map((name): Mark => ['policy', name]);
    let known = this.#conversations.cached(call);
    if (writesFiles(assessment)) marks.push(...copyMarks(passage, (known ??= await this.#conversations.read(call))));
    if (marks.length > 0 || (known && known.policy.size > 0)) await this.#conversations.add(call, marks);
    return verdict;
  }

  #record(passage: Passage, outcome: Verdict): Verdict {
    const { call, agentId, policy, assessment } = passage;
    const { audit, isObserving } = this.#services;
    const isOverlooked = isObserving && outcome.decision !== 'permit' && outcome.reasonCode !== 'deny.halted';
    let verdict = isOverlooked ? observed(outcome, outcome) : outcome;
    try {
      const entry = { agentId, call, verdict, policyDigest: policy.digest, principal: assessment?.principal };
      verdict = withReceipt(verdict, audit.recordDecision(entry));
    } catch (error) {
      const fault = messageOf(error);
      if (!isObserving) verdict = denial('deny.error', 'gate', `Governor could not record the call. ${fault}`, verdict);
      else if (fault !== this.#lastAuditFault) notice(`calls are not being recorded. ${fault}`);
      this.#lastAuditFault = fault;
    }
    this.#telemetry?.noteDecision(agentId, call, verdict, passage.startedAt ?? Date.now());
    if (verdict.decision !== 'permit') this.#refuse(passage, verdict);
    return verdict;
  }

  #refuse(passage: Passage, { decision, reasonCode, reason }: Verdict): void {
    const { agentId, policy, spending, hint } = passage;
    // If the refund fails too, the limit errs on the strict side.
    if (spending?.entries.length) this.#services.store.limits.refund(spending).catch(() => {});
    const outcome = decision === 'defer' ? 'deferred' : 'denied';
    const owner = agentId === agentIdOf(this.#settings.agentId, policy) ? '' : ` for ${agentId}`;
    const advice = hint === undefined ? '' : ` ${hint}`;
    this.#services.say(printable(`${outcome} ${callLabel(passage)}${owner} (${reasonCode}). ${reason}${advice}`));
  }

  #sweepIfDue(): void {
    if (Date.now() - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#sweptAt = Date.now();
    // No verdict depends on it, and it is tried again within the hour.
    this.#sweeping = this.#services.store.sweep().catch(() => {});
  }
}

function needsSettling({ assessment, policy }: Matter): boolean {
  return assessment !== undefined && (assessment.spends.length > 0 || policy.usesMarks || writesFiles(assessment));
}

function writesFiles({ inspection: { paths } }: Assessment): boolean {
  return paths.some(({ access }) => access === 'write');
}

/** A copy, because the policy shares one verdict between calls. */
function withReceipt(verdict: Verdict, receiptId: string): Verdict {
  const { decision, reasonCode, guard, reason, rule, tier, findings } = verdict;
  return verdict.observed
    ? { ...verdict, receiptId }
    : { decision, reasonCode, guard, reason, rule, tier, findings, receiptId };
}
