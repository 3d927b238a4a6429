import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../errors.ts';
import type { Store } from '../store/index.ts';
import type { Halt } from '../store/stops.ts';
import type { Operator } from './operator.ts';
import { isLive } from './review/state.ts';
import { freshnessMs } from './standing.ts';

/**
 * Halts one agent, or all, and ends their open approvals. By the time it resolves, no gate that can reach the
 * store permits them another call.
 */
export async function halt(
  { store, audit, by }: Operator,
  { agentId, reason }: { agentId?: string; reason?: string },
): Promise<Halt & { endedApprovals: number }> {
  if (agentId === '') throw new UserError('The agent id is empty. Leave it out to halt every agent.');
  // Unlike other acts this one comes before its record, so that a full disk cannot keep an agent running.
  const stored = await store.stops.halt({ agentId, by, reason });
  const cachesExpired = sleep(freshnessMs(store));
  try {
    const endedApprovals = await endApprovals(store, stored);
    audit.recordEvent({ event: 'halt', by, agentId, details: { reason, endedApprovals } });
    return { ...stored, endedApprovals };
  } catch (cause) {
    throw new UserError(`The halt is in force, but is not recorded. ${messageOf(cause)}`, { cause });
  } finally {
    await cachesExpired;
  }
}

async function endApprovals(store: Store, { agentId, by, reason, since }: Halt): Promise<number> {
  const open = (await store.approvals.list()).filter(
    (approval) => isLive(approval, since) && (agentId ?? approval.request.agentId) === approval.request.agentId,
  );
  for (const approval of open) {
    await store.approvals.update(approval, ({ isOpen }, at) =>
      isOpen ? { state: 'halted', isOpen: false, answer: { by, reason, at } } : {},
    );
  }
  return open.length;
}

/** Lifts one agent's halt, or without an id the halt on all. Gives the halts that remain. */
export async function resume(
  { store, audit, by }: Operator,
  { agentId }: { agentId?: string },
): Promise<{ resumed: boolean; halts: readonly Halt[] }> {
  const resumed = (await store.stops.read()).halts.some((halt) => halt.agentId === agentId);
  if (resumed) {
    audit.recordEvent({ event: 'resume', by, agentId, details: {} });
    await store.stops.resume(agentId);
    await sleep(freshnessMs(store));
  }
  return { resumed, halts: (await store.stops.read()).halts };
}
