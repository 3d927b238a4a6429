import { canonicalJson } from '../../audit/digest.ts';
import type { Approval, ApprovalRequest } from '../../store/approvals.ts';
import { approvalBinding, PENDING_MS } from './request.ts';
import { thisMachine } from './state.ts';

/**
 * What becomes of a call, given the open requests of its binding: it takes the answer to an earlier, identical call,
 * joins one that is still pending, or is a new request. A call that waits joins none.
 */
export function file(
  asking: Pick<Approval, 'token' | 'binding' | 'request'>,
  timeoutMs: number,
  open: readonly Approval[],
  now: number,
): Approval {
  const earlier = open.filter(
    ({ waiter, expiresAt, createdAt, request }) =>
      !waiter && now < Math.min(expiresAt, createdAt + PENDING_MS) && showsSameCall(request, asking.request),
  );
  const answered = redeem(earlier.find(({ state }) => state === 'approved' || state === 'denied'));
  if (answered) return answered;
  const fresh = { ...asking, state: 'pending', isOpen: true, votes: [], createdAt: now } as const;
  if (timeoutMs > 0) {
    return { ...fresh, expiresAt: now + timeoutMs, waiter: { machine: thisMachine(), pid: process.pid, seenAt: now } };
  }
  return earlier.find(({ state }) => state === 'pending') ?? { ...fresh, expiresAt: now + PENDING_MS };
}

/** Takes an answer, so that no other call can. */
export function redeem(answered: Approval | undefined): Approval | undefined {
  return answered && { ...answered, isOpen: false, state: answered.state === 'approved' ? 'used' : answered.state };
}

/** Anyone who can file a request could show a person one call under the binding of another. */
function showsSameCall(stored: ApprovalRequest, own: ApprovalRequest): boolean {
  return approvalBinding(stored) === approvalBinding(own) && canonicalJson(stored.args) === canonicalJson(own.args);
}
