import type { Digester } from '../../audit/redact/digester.ts';
import { formatDuration } from '../../duration.ts';
import { messageOf } from '../../errors.ts';
import type { Approval, ApprovalRequest, Progress } from '../../store/approvals.ts';
import type { Grant } from '../../store/grants.ts';
import { agentLabel, toolLabel } from '../../terminal/approval.ts';
import { notice, printable } from '../../terminal/text.ts';
import type { ReasonCode, Verdict } from '../../verdict.ts';
import { localUser } from '../operator.ts';
import { type AssessedMatter, cancellation, denial, type Services, withReason } from '../ruling.ts';
import { haltDenial, haltOn, type Standing } from '../standing.ts';
import type { DecideOptions } from '../types.ts';
import { detailsOf, viewOf } from './answers.ts';
import { covers } from './pattern.ts';
import {
  approvalBinding,
  type Conversation,
  grantBinding,
  newToken,
  PENDING_MS,
  requestFor,
  signersKey,
} from './request.ts';
import { spendOnce } from './spent.ts';
import { thisMachine } from './state.ts';
import { hasQuorum, tally } from './votes.ts';
import { Waits } from './wait.ts';

export interface ReviewSettings {
  home: string;
  signingKey: string | undefined;
  timeoutMs: number;
  mayPrompt: boolean;
}

export interface Outcome {
  verdict: Verdict;
  /** For stderr, never for the model: how to approve a call that was refused at once. */
  hint?: string;
}

/** Takes deferred calls to a person. */
export class Reviews {
  readonly #services: Services;
  readonly #waits: Waits;
  readonly #settings: ReviewSettings;

  constructor(services: Services, standing: Standing, settings: ReviewSettings) {
    this.#services = services;
    this.#waits = new Waits(services.store, standing);
    this.#settings = settings;
  }

  async attend(
    matter: AssessedMatter,
    conversation: Conversation,
    options: DecideOptions & { signal: AbortSignal },
  ): Promise<Outcome> {
    const deferral = matter.assessment.verdict;
    if (options.signal.aborted) return { verdict: cancellation(deferral) };
    const { store, audit } = this.#services;
    const { digester } = audit;
    const request = requestFor(matter, conversation, digester);
    const timeoutMs = options.deferTimeoutMs ?? this.#settings.timeoutMs;
    const token = newToken();
    const binding = approvalBinding(request);

    const grant =
      request.pattern && grantFor(matter, request, await store.grants.list(grantBinding(request)), digester);
    if (grant) {
      // The approval that came with the grant is spent by this call, and must not outlive a revocation.
      await store.approvals.claim(binding, (open) =>
        redeem(open.find(({ state, waiter }) => state === 'approved' && !waiter)),
      );
      return { verdict: approval(deferral, `Approved by ${grant.by} for: ${grant.pattern.text}.`) };
    }

    let filed = await store.approvals.claim(binding, (open, now) => {
      const earlier = open.filter(
        ({ waiter, expiresAt, createdAt }) => !waiter && now < Math.min(expiresAt, createdAt + PENDING_MS),
      );
      const answered = redeem(earlier.find(({ state }) => state !== 'pending'));
      const waiter = timeoutMs > 0 ? { machine: thisMachine(), pid: process.pid, seenAt: now } : undefined;
      const progress: Progress = {
        state: 'pending',
        isOpen: true,
        votes: [],
        waiter,
        expiresAt: now + (timeoutMs || PENDING_MS),
      };
      return answered ?? (waiter ? undefined : earlier[0]) ?? { ...progress, token, binding, request, createdAt: now };
    });
    if (filed.token === token) this.#notify(matter, filed);
    if (filed.state === 'pending' && !filed.waiter) return { verdict: deferral, hint: howToApprove(filed) };
    if (filed.state === 'pending') {
      // What the votes must have signed comes from this process, not back from the store.
      filed = { ...(await this.#wait(matter, filed, timeoutMs, options)), createdAt: filed.createdAt };
    }
    const verdict = conclude({ ...filed, request }, matter, timeoutMs, digester);
    const isSigned = verdict.decision === 'permit' && request.quorums.length > 0;
    if (isSigned && !spendOnce(this.#settings.home, filed.token))
      return { verdict: ending('deny.rejected', 'Its approval has been used before.', deferral) };
    return { verdict };
  }

  /** An approval holds only if those who gave it are still the ones to ask. */
  confirm(approved: Verdict, before: AssessedMatter, after: AssessedMatter): Verdict {
    const { quorums, principal, verdict } = after.assessment;
    const hasSameSigners = quorums.length === 0 || signersKey(quorums) === signersKey(before.assessment.quorums);
    if (hasSameSigners && principal === before.assessment.principal) return approved;
    return ending(
      'deny.rejected',
      'Who must approve this call, or for whom it is made, changed while it waited.',
      verdict,
    );
  }

  async #wait(
    matter: AssessedMatter,
    filed: Approval,
    timeoutMs: number,
    options: DecideOptions & { signal: AbortSignal },
  ) {
    const { store, audit } = this.#services;
    const { agentId } = matter;
    const ended = new AbortController();
    try {
      const { reasonCode, rule } = filed.request.verdict;
      audit.recordEvent({
        event: 'approval.requested',
        by: agentId,
        agentId,
        details: { ...detailsOf(filed), reasonCode, rule },
      });
      options.onWait?.();
    } catch (error) {
      await store.approvals.update(filed, () => ({ state: 'cancelled', isOpen: false }));
      throw error;
    }
    void this.#ask(filed, timeoutMs, ended.signal);
    const binding = filed.request.pattern && grantBinding(filed.request);
    try {
      return await this.#waits.waitOut(filed, {
        timeoutMs,
        signal: options.signal,
        otherEnd: ({ stops, grants }) => {
          const halt = haltOn(stops, agentId);
          if (halt) return { state: 'halted', answer: { by: halt.by, reason: halt.reason, at: halt.since } };
          const grant = binding
            ? grantFor(matter, filed.request, grants.get(binding) ?? [], audit.digester)
            : undefined;
          return grant && { state: 'used', answer: { by: grant.by, at: Date.now() } };
        },
      });
    } finally {
      ended.abort();
    }
  }

  /** Even a quiet gate says this, or the agent would seem to hang. */
  async #ask(filed: Approval, timeoutMs: number, ended: AbortSignal): Promise<void> {
    const { home, mayPrompt } = this.#settings;
    const { request } = filed;
    try {
      if (mayPrompt && request.quorums.length === 0) {
        const { askInline } = await import('./inline.ts');
        const operator = { ...this.#services, by: localUser() };
        if (await askInline(operator, home, viewOf(filed, filed.createdAt), ended)) return;
      }
    } catch (error) {
      notice(messageOf(error));
    }
    if (ended.aborted) return;
    const call = printable(`${agentLabel(request)} calls ${toolLabel(request)}`);
    notice(
      `${call}, which waits up to ${formatDuration(timeoutMs)} for approval in another terminal. ${howToApprove(filed)}`,
    );
  }

  #notify({ policy }: AssessedMatter, filed: Approval): void {
    const { notify } = policy;
    if (!notify) return;
    import('./webhook.ts')
      .then(({ announce }) => announce(notify, this.#settings, viewOf(filed, filed.createdAt)))
      .catch((error: unknown) => notice(`could not announce request ${filed.token}: ${messageOf(error)}`));
  }
}

function grantFor(
  matter: AssessedMatter,
  { conversation }: ApprovalRequest,
  bound: readonly Grant[],
  digester: Digester,
) {
  return bound.find(
    (grant) => (grant.conversation ?? conversation) === conversation && covers(grant.pattern, matter, digester),
  );
}

function howToApprove({ token, request }: Approval): string {
  const key = request.quorums.length > 0 ? ' --key <private key>' : '';
  return `To allow it: governor approvals approve ${token}${key}`;
}

/** Takes the answer to an earlier, identical call. */
function redeem(answered: Approval | undefined): Approval | undefined {
  return answered && { ...answered, isOpen: false, state: answered.state === 'approved' ? 'used' : answered.state };
}

function conclude(
  ended: Approval,
  { call, assessment: { verdict } }: AssessedMatter,
  timeoutMs: number,
  digester: Digester,
): Verdict {
  const { state, answer, votes, request } = ended;
  if (state === 'halted') return haltDenial(answer ?? {}, verdict);
  if (state === 'cancelled') return cancellation(verdict);
  if (state === 'denied') return ending('deny.rejected', withReason('A reviewer denied it', answer?.reason), verdict);
  if (state !== 'used')
    return ending('deny.timeout', `Nobody approved it within ${formatDuration(timeoutMs)}.`, verdict);
  if (!hasQuorum(ended, votes))
    return ending('deny.rejected', "The approval lacks its approvers' signatures.", verdict);
  if (!digester.matches(request.argsDigest, call.args))
    return ending('deny.rejected', 'Its arguments changed while it waited.', verdict);
  const signers = new Set(tally(ended, votes).flatMap((counted) => counted.signers));
  return approval(verdict, `Approved by ${signers.size > 0 ? [...signers].join(', ') : answer?.by}.`);
}

function approval(deferral: Verdict, reason: string): Verdict {
  return { ...deferral, decision: 'permit', reasonCode: 'permit.approved', guard: 'approval', reason };
}

function ending(reasonCode: ReasonCode, reason: string, deferral: Verdict): Verdict {
  return { ...denial(reasonCode, 'approval', reason, deferral), rule: deferral.rule };
}
