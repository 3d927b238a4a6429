import { assess, isExcepted } from '../policy/index.ts';
import { screenValue } from '../screen/index.ts';
import { toolLabel } from '../terminal/approval.ts';
import { printable } from '../terminal/text.ts';
import { faultDenial, withheldResult } from '../verdict.ts';
import type { Conversations } from './conversations.ts';
import { harvest } from './flow/harvest.ts';
import { secretMarks } from './flow/secret-flow.ts';
import type { Matter, Services } from './ruling.ts';

/** Cuts injected passages out of a result, and remembers the secrets in it. */
export async function screenResult<Result>(
  services: Services,
  conversations: Conversations,
  matter: Matter,
  result: Result,
): Promise<Result> {
  const { call, policy } = matter;
  try {
    const { value, findings } = screenValue(result, (id) => isExcepted(policy, call, id));
    const sightings = harvest(result);
    if (sightings.length > 0) {
      const marks = secretMarks(sightings, assess(policy, call).inspection, await conversations.read(call));
      await conversations.add(call, marks);
    }
    if (findings.length === 0) return result;
    const ids = [...new Set(findings.map(({ id }) => id))].join(', ');
    report(services, matter, 'result.cut', { findings }, `cut injected text (${ids}) from the result of`);
    return services.isObserving ? result : value;
  } catch (error) {
    const verdict = faultDenial(error);
    try {
      const { reasonCode, reason } = verdict;
      verdict.receiptId = report(
        services,
        matter,
        'result.withheld',
        { reasonCode, reason },
        `withheld (${reasonCode}) the result of`,
      );
    } catch {
      // It is withheld whether or not that could be recorded.
    }
    if (services.isObserving) return result;
    throw withheldResult(verdict);
  }
}

function report(services: Services, { call, agentId }: Matter, event: string, details: object, act: string): string {
  const { isObserving } = services;
  services.say(`${isObserving ? 'would have ' : ''}${act} ${printable(toolLabel(call))}`);
  const { tool, server, callId } = call;
  const observed = isObserving || undefined;
  return services.audit.recordEvent({
    event,
    by: 'governor',
    agentId,
    details: { tool, server, callId, observed, ...details },
  });
}
