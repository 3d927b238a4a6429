import { formatDuration } from '../../duration.ts';
import { messageOf } from '../../errors.ts';
import type { Approval, ApprovalRequest } from '../../store/approvals.ts';
import type { Grant } from '../../store/grants.ts';
import { agentLabel } from '../../terminal/approval.ts';
import { notice, printable } from '../../terminal/text.ts';
import { denial, type ReasonCode, type Verdict } from '../../verdict.ts';
import { localUser } from '../operator.ts';
import { type AssessedMatter, callLabel, cancellation, type Services, withReason } from '../ruling.ts';
import { haltDenial, haltOn, type Standing } from '../standing.ts';
import type { DecideOptions } from '../types.ts';
import { detailsOf, viewOf } from './answers.ts';
import { file, redeem } from './filing.ts';
import { covers } from './pattern.ts';
import { approvalBinding, grantBinding, newToken, requestFor, signersKey } from './request.ts';
import { spendOnce } from './spent.ts';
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

type ReviewOptions = DecideOptions & { signal: AbortSignal };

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

  async attend(matter: AssessedMatter, conversation: string, options: ReviewOptions): Promise<Outcome> {
    const deferral = matter.assessment.verdict;
    if (options.signal.aborted) return { verdict: cancellation(deferral) };
    const { store, audit } = this.#services;
    const request = requestFor(matter, conversation, audit.digester);
    const binding = approvalBinding(request);

    const grant = request.pattern && this.#grantFor(matter, request, await store.grants.list(grantBinding(request)));
    if (grant) {
      // The approval that came with the grant is spent by this call, and must not outlive a revocation.
      await store.approvals.claim(binding, (open) =>
        redeem(open.find(({ state, waiter }) => state === 'approved' && !waiter)),
      );
      return { verdict: approval(deferral, `Approved by ${grant.by} for: ${grant.pattern.text}.`) };
    }

    const timeoutMs = options.deferTimeoutMs ?? this.#settings.timeoutMs;
    const asking = { token: newToken(), binding, request };
    const filed = await store.approvals.claim(binding, (open, now) => file(asking, timeoutMs, open, now));
    if (filed.token === asking.token) this.#notify(matter, filed);
    if (filed.state === 'pending' && !filed.waiter) return { verdict: deferral, hint: howToApprove(filed) };
    const ended = filed.state === 'pending' ? await this.#wait(matter, filed, timeoutMs, options) : filed;
    // What the votes must have signed comes from this process, not back from the store.
    return { verdict: this.#conclude({ ...ended, request, createdAt: filed.createdAt }, matter, timeoutMs) };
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

  async #wait(matter: AssessedMatter, filed: Approval, timeoutMs: number, options: ReviewOptions) {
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
    void this.#ask(matter, filed, timeoutMs, ended.signal);
    const binding = filed.request.pattern && grantBinding(filed.request);
    try {
      return await this.#waits.waitOut(filed, {
        timeoutMs,
        signal: options.signal,
        otherEnd: ({ stops, grants }) => {
          const halt = haltOn(stops, agentId);
          if (halt) return { state: 'halted', answer: { by: halt.by, reason: halt.reason, at: halt.since } };
          const grant = binding ? this.#grantFor(matter, filed.request, grants.get(binding)) : undefined;
          return grant && { state: 'used', answer: { by: grant.by, at: Date.now() } };
        },
      });
    } finally {
      ended.abort();
    }
  }

  /** Even a quiet gate says this, or the agent would seem to hang. */
  async #ask(matter: AssessedMatter, filed: Approval, timeoutMs: number, ended: AbortSignal): Promise<void> {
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
    const call = printable(`${agentLabel(request)} calls ${callLabel(matter)}`);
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

  #grantFor(matter: AssessedMatter, { conversation }: ApprovalRequest, bound: readonly Grant[]): Grant | undefined {
    const { digester } = this.#services.audit;
    return bound.find(
      (grant) => (grant.conversation ?? conversation) === conversation && covers(grant.pattern, matter, digester),
    );
  }

  #conclude(ended: Approval, { call, assessment: { verdict } }: AssessedMatter, timeoutMs: number): Verdict {
    const { token, state, answer, votes, request } = ended;
    const rejection = (reason: string) => ending('deny.rejected', reason, verdict);
    if (state === 'halted') return haltDenial(answer ?? {}, verdict);
    if (state === 'cancelled') return cancellation(verdict);
    if (state === 'denied') return rejection(withReason('A reviewer denied it', answer?.reason));
    if (state !== 'used') {
      return ending('deny.timeout', `Nobody approved it within ${formatDuration(timeoutMs)}.`, verdict);
    }
    if (!hasQuorum(ended, votes)) return rejection("The approval lacks its approvers' signatures.");
    if (!this.#services.audit.digester.matches(request.argsDigest, call.args)) {
      return rejection('Its arguments changed while it waited.');
    }
    if (request.quorums.length === 0) return approval(verdict, `Approved by ${answer?.by}.`);
    if (!spendOnce(this.#settings.home, token)) return rejection('Its approval has been used before.');
    const signers = new Set(tally(ended, votes).flatMap((counted) => counted.signers));
    return approval(verdict, `Approved by ${[...signers].join(', ')}.`);
  }
}

function howToApprove({ token, request }: Approval): string {
  const key = request.quorums.length > 0 ? ' --key <private key>' : '';
  return `To allow it: governor approvals approve ${token}${key}`;
}

function approval(deferral: Verdict, reason: string): Verdict {
  return { ...deferral, decision: 'permit', reasonCode: 'permit.approved', guard: 'approval', reason };
}

function ending(reasonCode: ReasonCode, reason: string, deferral: Verdict): Verdict {
  return { ...denial(reasonCode, 'approval', reason, deferral), rule: deferral.rule };
}
