import type { Call } from '../call.ts';
import type { Assessment } from '../policy/decide/assessment.ts';
import { assess, type Policy } from '../policy/index.ts';
import type { Conversations } from './conversations.ts';

/** Marks only grow, so the store is asked again only when a rule looked for one that this process has not seen. */
export async function assessWithMarks(policy: Policy, call: Call, conversations: Conversations): Promise<Assessment> {
  const cached = conversations.cached(call);
  if (cached) {
    const marks = new WatchedSet(cached.policy);
    const assessment = assess(policy, call, { marks });
    if (!marks.hasMissed || (await conversations.read(call)).policy.size === marks.size) return assessment;
  }
  return assess(policy, call, { marks: (cached ?? (await conversations.read(call))).policy });
}

class WatchedSet extends Set<string> {
  hasMissed = false;

  override has(mark: string): boolean {
    const isThere = super.has(mark);
    this.hasMissed ||= !isThere;
    return isThere;
  }
}
