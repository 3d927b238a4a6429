import type { Gate } from './types.ts';

/** What `GOVERNOR_MODE=off` leaves: it checks and records nothing. */
export const GATE_OFF: Gate = {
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
