import { z } from 'zod';
import type { Call } from '../call.ts';
import type { Credential, RemoteTraits, RemoteVerdict } from '../gate/remote/protocol.ts';
import type { Gate } from '../gate/types.ts';
import type { Policy } from '../policy/index.ts';
import { GovernorDenied } from '../verdict.ts';
import { contextPathsOf, coversContext } from './context-paths.ts';
import type { Continuations } from './continuations.ts';
import type { Metrics } from './metrics.ts';
import { type Asked, HttpError, type Route, route } from './route.ts';
import * as schemas from './schemas.ts';

export interface AgentServices {
  gate: Gate;
  policy: () => Policy;
  metrics: Metrics;
  continuations: Continuations;
  isObserving: boolean;
  deferTimeoutMs: number;
}

const LONGEST_WAIT_MS = 24 * 3_600_000;
/** For one agent on one instance. Further calls are left pending instead of held open. */
const MOST_WAITING = 200;

const name = z.string().max(16_384);
/** Many languages write null for what is absent. */
const maybe = <Type extends z.ZodType>(type: Type) => type.nullish().transform((value) => value ?? undefined);
// A server's hints are its own text: one of the wrong type is ignored, as it is by a local gate.
const hint = z.boolean().optional().catch(undefined);
const definition = z.looseObject({ name: z.string() });

const common = {
  agentId: maybe(name).describe("If given, it must be the credential's."),
  nonce: maybe(name).describe('Any text that is new for each request, so that a signed answer cannot be replayed.'),
};

const serverFields = {
  server: maybe(name).describe("The MCP server's name, as the application gave it."),
  reportedServer: maybe(name).describe('The name that the server gives itself. It never earns an allow.'),
};

const callFields = z.strictObject({
  ...common,
  ...serverFields,
  tool: name,
  args: z
    .unknown()
    .refine((args) => typeof args !== 'string', 'must be an object, not JSON text: parse it first')
    .optional()
    .describe('As the tool will receive them.'),
  kind: maybe(schemas.kind),
  aliases: maybe(z.array(name)),
  serverAddress: maybe(z.string()).describe("The MCP server's command line or URL."),
  annotations: z.object({ readOnlyHint: hint, destructiveHint: hint, openWorldHint: hint }).optional().catch(undefined),
  agent: maybe(name).describe("The name that a rule's `agent` selects on."),
  context: z.unknown().optional().describe('What conditions and `principal` see as `context`.'),
  contextPaths: maybe(z.array(name)).describe('If `context` was cut to these paths and more is needed: 412.'),
  sandboxRoot: maybe(name).describe('The folder that the agent works in, unless the policy names a workspace.'),
  folders: maybe(z.array(name)).describe('Absolute folders at which the tool may also start a relative path.'),
  conversation: maybe(
    z.strictObject({ id: name, historyKey: maybe(name), earlierKeys: maybe(z.array(name)) }),
  ).describe("What marks belong to. An agent's calls without one count as one conversation."),
  callId: maybe(name),
  traceId: maybe(name),
  spanId: maybe(name),
});

const decideInput = callFields.extend({
  capabilityToken: maybe(z.string()),
  deferTimeoutMs: maybe(z.number().min(0)).describe('0 answers `defer` at once. A day at most is waited.'),
  definition: maybe(definition).describe("The tool's definition, if /v1/tools withheld it."),
  continuation: maybe(name).describe("From the call's permit, if it goes on with input that its server asked for."),
});

const screenInput = callFields.extend({ result: z.unknown() });

export function agentRoutes(services: AgentServices): Route[] {
  const { gate, policy, isObserving } = services;
  const post = { method: 'POST', role: 'agent' } as const;
  return [
    route({
      ...post,
      name: 'decide',
      path: '/v1/decide',
      summary: 'Decide and record a call, waiting out any review. Closing the connection cancels the review.',
      input: decideInput,
      output: schemas.verdict.extend({ continuation: z.string().optional().describe('On the permit of an MCP call.') }),
      handle: (asked) => decide(services, asked),
    }),
    route({
      ...post,
      name: 'screen',
      path: '/v1/screen',
      summary: "Screen a permitted call's result before the model reads it.",
      input: screenInput,
      output: z.looseObject({
        result: z.unknown().optional().describe('Only if something was cut: use this instead.'),
        refusal: schemas.verdict.optional().describe('The result could not be screened: withhold it.'),
      }),
      handle: (asked) => screen(services, asked),
    }),
    route({
      ...post,
      name: 'screenTools',
      path: '/v1/tools',
      summary: "Screen and pin an MCP server's tools, and name those to leave out.",
      input: z.strictObject({ ...common, ...serverFields, serverAddress: z.string(), tools: z.array(definition) }),
      output: z.looseObject({ withheld: z.array(z.string()) }),
      async handle({ input, credential }) {
        const { server, reportedServer, serverAddress, tools } = input;
        const caller = { agentId: agentIdOf(input, credential) };
        return { withheld: [...(await gate.withheldTools({ server, reportedServer, serverAddress }, tools, caller))] };
      },
    }),
    route({
      ...post,
      name: 'traits',
      path: '/v1/traits',
      summary: 'What a client must know of the current policy.',
      input: z.strictObject({ nonce: common.nonce }),
      output: schemas.traits,
      handle: async (): Promise<RemoteTraits> => ({
        ...gate.traits(),
        isObserving,
        contextPaths: contextPathsOf(policy()),
      }),
    }),
  ];
}

async function decide(services: AgentServices, asked: Asked<z.infer<typeof decideInput>>): Promise<RemoteVerdict> {
  const { gate, policy, metrics, continuations } = services;
  const {
    capabilityToken,
    deferTimeoutMs = services.deferTimeoutMs,
    definition,
    continuation,
    ...fields
  } = asked.input;
  const agentId = agentIdOf(fields, asked.credential);
  const call = callOf(fields, agentId, policy());
  const { server, reportedServer, serverAddress } = call;
  if (definition && serverAddress !== undefined) {
    await gate.withheldTools({ server, reportedServer, serverAddress }, [definition], { agentId });
  }
  const timing = metrics.startDecision(agentId);
  const isContinuation = continuation !== undefined && continuations.isTicketFor(agentId, call, continuation);
  const verdict = await gate.decide(call, {
    agentId,
    capabilityToken,
    isContinuation,
    deferTimeoutMs: metrics.waitingOf(agentId) < MOST_WAITING ? Math.min(deferTimeoutMs, LONGEST_WAIT_MS) : 0,
    signal: asked.signal,
    onWait() {
      timing.wait();
      asked.onWait();
    },
  });
  const isPermit = verdict.decision === 'permit';
  if (isPermit && isContinuation) return verdict;
  timing.end(verdict);
  if (!isPermit || serverAddress === undefined) return verdict;
  return { ...verdict, continuation: continuations.ticketFor(agentId, call) };
}

async function screen({ gate, policy }: AgentServices, asked: Asked<z.infer<typeof screenInput>>): Promise<object> {
  const { result, ...fields } = asked.input;
  const agentId = agentIdOf(fields, asked.credential);
  try {
    const screened = await gate.screenResult(callOf(fields, agentId, policy()), result, { agentId });
    return screened === result ? {} : { result: screened };
  } catch (error) {
    if (error instanceof GovernorDenied) return { refusal: error.verdict };
    throw error;
  }
}

function callOf(fields: z.infer<typeof callFields>, agentId: string, policy: Policy): Call {
  const { agentId: _agentId, nonce: _nonce, contextPaths, conversation, ...call } = fields;
  if (contextPaths && !coversContext(contextPaths, contextPathsOf(policy))) {
    throw new HttpError(412, 'The policy now reads more of the context. Ask /v1/traits, and send that.');
  }
  const { id = `agent:${agentId}`, historyKey, earlierKeys = [] } = conversation ?? {};
  return { ...call, conversation: { id, historyKey, earlierKeys: () => earlierKeys } };
}

/** An agent that could choose its id could step around its halt, its limits and its pins. */
function agentIdOf({ agentId }: { agentId?: string }, { sub }: Credential): string {
  if ((agentId ?? sub) === sub) return sub;
  throw new HttpError(403, `This credential is for the agent ${sub}.`);
}
