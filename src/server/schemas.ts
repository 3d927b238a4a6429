// What the API answers, for its description. Clients must ignore members that a later release adds.
import { z } from 'zod';
import { KINDS } from '../call.ts';
import { TIERS } from '../verdict.ts';

const text = z.string();
const time = z.iso.datetime();

export const decision = z.enum(['permit', 'defer', 'deny']);
export const tier = z.enum(TIERS);
export const kind = z.enum(KINDS);

const rule = z.looseObject({ name: text, file: text, line: z.int() }).nullable();
const findings = z.array(z.looseObject({ id: text, tier, detail: text }));
const explanation = { reasonCode: text, reason: text, rule, tier, findings };

export const verdict = z.looseObject({
  decision: decision.describe('Run the tool only on permit.'),
  ...explanation,
  guard: text,
  observed: z.looseObject({ decision, reasonCode: text, reason: text, rule }).optional(),
  receiptId: text.optional(),
});

export const traits = z.looseObject({
  onDeny: z.enum(['result', 'throw']),
  guardsInput: z.boolean(),
  guardsOutput: z.boolean(),
  isObserving: z.boolean(),
  contextPaths: z.array(text).describe('The dotted paths of `context` that the policy reads. "" is all of it.'),
});

export const approval = z.looseObject({
  token: text,
  state: z.enum(['pending', 'approved', 'denied', 'used', 'timeout', 'cancelled', 'halted', 'abandoned', 'expired']),
  isWaiting: z.boolean(),
  createdAt: time,
  expiresAt: time,
  agentId: text,
  agent: text.optional(),
  principal: text.optional(),
  tool: text,
  kind,
  server: text.optional(),
  args: z.unknown().describe('Whole, with secrets masked.'),
  argsDigest: text,
  ...explanation,
  otherRules: z.array(rule.unwrap()).optional().describe('The review rules that match besides `rule`.'),
  quorums: z.array(z.looseObject({ approvers: z.array(text), needed: z.int(), signed: z.array(text) })),
  pattern: text.optional().describe('What a lasting approval would cover.'),
  answer: z.looseObject({ by: text, reason: text.optional(), at: time }).optional(),
});

export const grant = z.looseObject({
  id: text,
  agentId: text,
  principal: text.optional(),
  pattern: text,
  scope: z.enum(['conversation', 'time']),
  by: text,
  expiresAt: time,
});

export const halt = z.looseObject({
  agentId: text.optional().describe('Absent if every agent is halted.'),
  by: text,
  reason: text.optional(),
  since: z.int().describe('Milliseconds since 1970.'),
});

export const pin = z.looseObject({
  id: text,
  agentId: text,
  server: text.optional(),
  address: text,
  tool: text,
  state: z.enum(['pinned', 'changed']),
  digest: text,
  pinnedAt: time,
  change: z
    .looseObject({
      digest: text,
      seenAt: time,
      differences: z.array(
        z.looseObject({ path: text, before: z.unknown().optional(), after: z.unknown().optional() }),
      ),
    })
    .optional(),
});

export const status = z.looseObject({
  revision: text,
  operator: text,
  now: time,
  store: text,
  isObserving: z.boolean(),
  policy: z.looseObject({ file: text.optional(), digest: text }),
  approvals: z.array(approval),
  grants: z.array(grant),
  halts: z.array(halt),
  changedPins: z.array(pin),
});

export const record = z
  .looseObject({ v: z.int(), type: z.enum(['decision', 'event']), seq: z.int(), receiptId: text, time, hash: text })
  .describe('As docs/audit-format.md specifies it.');

export const counts = z.looseObject({
  bucketMs: z.int(),
  buckets: z.array(z.looseObject({ start: time, permit: z.int(), defer: z.int(), deny: z.int() })),
});

export const verification = z.looseObject({
  checkedAt: time,
  chains: z.int(),
  keys: z.array(text).describe('The ids of the trusted keys.'),
  result: z.union([
    z.looseObject({ ok: z.literal(true), entries: z.int(), signed: z.int(), notes: z.array(text).optional() }),
    z.looseObject({ ok: z.literal(false), file: text, at: z.int(), problem: text }),
  ]),
});

export const failure = z.looseObject({ error: text });
