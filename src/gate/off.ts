import { announceOff } from '../terminal/text.ts';
import type { Gate } from './types.ts';

const GATE_OFF: Gate = {
  traits: () => ({ onDeny: 'result', guardsInput: false, guardsOutput: false }),
  decide: async () => ({
    decision: 'permit',
    reasonCode: 'permit.default',
    guard: 'gate',
    reason: 'GOVERNOR_MODE is off.',
    rule: null,
    tier: 'yellow',
    findings: [],
  }),
  screenResult: async (_call, result) => result,
  withheldTools: async () => new Set(),
  close: async () => {},
};

/** What `GOVERNOR_MODE=off` leaves: a gate that says so, and then checks and records nothing. */
export function gateOff(): Gate {
  announceOff();
  return GATE_OFF;
}
