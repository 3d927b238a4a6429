import { z } from 'zod';
import { parseDuration } from '../duration.ts';
import { Counter, WINDOWS, type Window } from './reading/counts.ts';
import { CURSOR, positionOf } from './reading/cursor.ts';
import type { Verification } from './reading/jobs.ts';
import type { Readers } from './reading/readers.ts';
import { HttpError, type Route, route } from './route.ts';
import * as schemas from './schemas.ts';

const VERIFICATION_KEPT_MS = 15 * 60_000;
const TIME_FORMS = 'expected a time such as 2027-01-31T09:00:00Z, or how long ago, such as 1h';

const text = z.string().max(1000).optional();
const ago = z.string().regex(/^\d+(ms|s|m|h|d)$/, TIME_FORMS);
const time = z
  .union([z.iso.datetime({ offset: true }).transform(Date.parse), ago.transform(timeAgo)], TIME_FORMS)
  .optional()
  .describe('A time, or how long ago, such as 1h.');

const filter = z.strictObject({
  search: text.describe('Text anywhere in the record, in any letter case.'),
  type: z.enum(['decision', 'event']).optional(),
  decision: schemas.decision.optional(),
  tier: schemas.tier.optional(),
  kind: schemas.kind.optional(),
  agentId: text,
  tool: text.describe('* matches any text.'),
  reasonCode: text,
  server: text,
  principal: text,
  runId: text,
  traceId: text,
  observed: z.stringbool().optional().describe('Only calls that enforcing would have refused.'),
});

const cursor = z.string().regex(CURSOR, 'expected the `next` of the page before').transform(positionOf);

function timeAgo(duration: string): number {
  return Math.max(0, Date.now() - parseDuration(duration));
}

export function auditRoutes(readers: Readers): Route[] {
  const counter = new Counter(readers);
  let latest: Verification | undefined;
  let running: Promise<Verification> | undefined;
  const verify = () =>
    (running ??= readers
      .run('verify', [])
      .then((verification) => (latest = verification))
      .finally(() => (running = undefined)));

  const get = { method: 'GET', role: 'operator' } as const;
  return [
    route({
      ...get,
      name: 'listRecords',
      path: '/v1/audit',
      summary: 'Audit records, newest first.',
      input: filter.extend({
        since: time,
        until: time,
        limit: z.coerce.number().int().min(1).max(500).default(50),
        before: cursor.optional().describe('The `next` of the page before.'),
      }),
      output: z.looseObject({ records: z.array(schemas.record), next: z.string().optional() }),
      handle: ({ input: { limit, before, ...chosen }, signal }) =>
        readers.run('page', [chosen, { limit, after: before }], signal),
    }),
    route({
      ...get,
      name: 'countDecisions',
      path: '/v1/audit/counts',
      summary: 'Decisions over time.',
      input: filter.extend({ window: z.enum(Object.keys(WINDOWS) as Window[]).default('24h') }),
      output: schemas.counts,
      handle: ({ input: { window, ...chosen }, signal }) => counter.count(chosen, window, signal),
    }),
    route({
      ...get,
      name: 'verify',
      path: '/v1/audit/verification',
      summary: 'Whether every chain is whole and signed by a trusted key. The answer is kept for 15 minutes.',
      input: z.strictObject({ fresh: z.stringbool().optional().describe('Verify again now.') }),
      output: schemas.verification,
      handle: async ({ input: { fresh } }) =>
        latest && !fresh && Date.now() - Date.parse(latest.checkedAt) < VERIFICATION_KEPT_MS ? latest : verify(),
    }),
    route({
      ...get,
      name: 'showReceipt',
      path: '/v1/receipts/{id}',
      summary: 'One audit record.',
      input: z.strictObject({}),
      output: schemas.record,
      async handle({ id, signal }) {
        const record = await readers.run('find', [id], signal);
        if (!record) throw new HttpError(404, `There is no record ${id}. It may have been pruned, or not yet shipped.`);
        return record;
      },
    }),
  ];
}
