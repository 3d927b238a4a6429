import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { isRunning } from '../../process.ts';
import type { ApprovalState, Progress } from '../../store/approvals.ts';

export const HEARTBEAT_MS = 10_000;
/** A waiter that cannot be looked up by its process id is taken for dead after this much silence. */
const SILENCE_MS = 30_000;

let machine: string | undefined;

/** Names the space in which this process's id means something. Containers can share a host name but not that. */
export function thisMachine(): string {
  try {
    return (machine ??= `${hostname()} ${readlinkSync('/proc/self/ns/pid')}`);
  } catch {
    return (machine = hostname());
  }
}

/** The stored state, corrected for what nobody was there to write: expiry, and the agent's death. */
export function stateOf({ state, isOpen, waiter, expiresAt }: Progress, now: number): ApprovalState {
  if (!isOpen || state === 'denied') return state;
  if (!waiter) return now < expiresAt ? state : 'expired';
  const isAlive = waiter.machine === thisMachine() ? isRunning(waiter.pid) : now - waiter.seenAt < SILENCE_MS;
  if (!isAlive) return 'abandoned';
  return state === 'pending' && now >= expiresAt ? 'timeout' : state;
}

/** It could still lead to a call running. */
export function isLive(progress: Progress, now: number): boolean {
  const state = stateOf(progress, now);
  return state === 'pending' || state === 'approved';
}
