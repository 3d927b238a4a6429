import { z } from 'zod';
import { halt, resume } from '../gate/halt.ts';
import type { Operator } from '../gate/operator.ts';
import { acceptPin, listPins } from '../gate/pins.ts';
import type { Credential } from '../gate/remote/protocol.ts';
import { approve, deny, listApprovals, parseScope, revokeGrant, showApproval } from '../gate/review/answers.ts';
import type { Policy } from '../policy/index.ts';
import { type Route, route } from './route.ts';
import * as schemas from './schemas.ts';
import { nextSituation, type Situation } from './situation.ts';

export interface OperatorServices extends Omit<Operator, 'by'> {
  policy: () => Policy;
  isObserving: boolean;
}

export interface Status extends Situation {
  operator: string;
  isObserving: boolean;
}

const nothing = z.strictObject({});
const reason = z.string().trim().min(1).max(2000).optional();
const agentId = z.string().min(1).max(200).optional();

export function operatorRoutes({ store, audit, policy, isObserving }: OperatorServices): Route[] {
  const as = ({ sub }: Credential): Operator => ({ store, audit, by: sub });
  const get = { method: 'GET', role: 'operator' } as const;
  const post = { method: 'POST', role: 'operator' } as const;
  return [
    route({
      ...get,
      name: 'status',
      path: '/v1/status',
      summary: 'Pending approvals, grants, halts and changed pins.',
      input: z.strictObject({
        after: z.string().optional().describe('A revision. The answer waits up to 25 seconds for another.'),
      }),
      output: schemas.status,
      handle: async ({ input: { after }, signal, credential }): Promise<Status> => ({
        ...(await nextSituation(store, policy, { after, signal })),
        operator: credential.sub,
        isObserving,
      }),
    }),
    route({
      ...get,
      name: 'listApprovals',
      path: '/v1/approvals',
      summary: 'Pending requests, oldest first.',
      input: z.strictObject({ agentId, all: z.stringbool().optional().describe("Add the last week's ended ones.") }),
      output: z.looseObject({ approvals: z.array(schemas.approval) }),
      handle: async ({ input }) => ({ approvals: await listApprovals(store, input) }),
    }),
    route({
      ...get,
      name: 'showApproval',
      path: '/v1/approvals/{id}',
      summary: 'One request, by its token.',
      input: nothing,
      output: schemas.approval,
      handle: ({ id }) => showApproval(store, id),
    }),
    route({
      ...post,
      name: 'approve',
      path: '/v1/approvals/{id}/approve',
      summary: "Approve a request. One that needs approvers' signatures takes the CLI and a private key.",
      input: z.strictObject({
        scope: z.string().default('once').describe('once, conversation, or a duration such as 1h.'),
        reason,
      }),
      output: schemas.approval,
      handle: ({ id, credential, input: { scope, reason } }) =>
        approve(as(credential), id, { scope: parseScope(scope), reason }),
    }),
    route({
      ...post,
      name: 'deny',
      path: '/v1/approvals/{id}/deny',
      summary: 'Deny a request. The reason reaches the model.',
      input: z.strictObject({ reason }),
      output: schemas.approval,
      handle: ({ id, credential, input }) => deny(as(credential), id, input),
    }),
    route({
      ...post,
      name: 'revokeGrant',
      path: '/v1/grants/{id}/revoke',
      summary: 'End a lasting approval.',
      input: nothing,
      output: schemas.grant,
      handle: ({ id, credential }) => revokeGrant(as(credential), id),
    }),
    route({
      ...post,
      name: 'halt',
      path: '/v1/halt',
      summary: 'Deny every call of one agent, or of all, and end their open requests.',
      input: z.strictObject({ agentId, reason }),
      output: schemas.halt.extend({ endedApprovals: z.int() }),
      handle: ({ credential, input }) => halt(as(credential), input),
    }),
    route({
      ...post,
      name: 'resume',
      path: '/v1/resume',
      summary: "Lift one agent's halt, or the halt on all.",
      input: z.strictObject({ agentId }),
      output: z.looseObject({ resumed: z.boolean(), halts: z.array(schemas.halt) }),
      handle: ({ credential, input }) => resume(as(credential), input),
    }),
    route({
      ...get,
      name: 'listPins',
      path: '/v1/pins',
      summary: 'Pinned MCP tools, with what has changed.',
      input: z.strictObject({ agentId, server: z.string().optional(), tool: z.string().optional() }),
      output: z.looseObject({ pins: z.array(schemas.pin) }),
      handle: async ({ input }) => ({ pins: await listPins(store, input) }),
    }),
    route({
      ...post,
      name: 'acceptPin',
      path: '/v1/pins/{id}/accept',
      summary: "Accept a tool's changed definition.",
      input: z.strictObject({ digest: z.string().describe('Of the change that was looked at.') }),
      output: z.looseObject({ digest: z.string() }),
      async handle({ id, credential, input: { digest } }) {
        await acceptPin(as(credential), id, digest);
        return { digest };
      },
    }),
  ];
}
