import type { DecisionEntry } from '../src/audit/write/fields.ts';

const rule = { name: 'read-only', file: '/srv/agent/security.yaml', line: 5 };
const reason = 'Allowed by rule read-only.';
const policyDigest = 'ab'.repeat(32);

/** What the gate hands the audit for a small permitted call. */
export function smallDecision(index: number): DecisionEntry {
  return {
    agentId: 'bench',
    call: { tool: 'search_docs', args: { query: `refund policy ${index}` } },
    verdict: {
      decision: 'permit',
      reasonCode: 'permit.rule',
      guard: 'policy',
      reason,
      rule,
      tier: 'green',
      findings: [],
    },
    policyDigest,
  };
}
