import { z } from 'zod';
import type { Call } from '../call.ts';
import type { Credential, RemoteTraits } from '../gate/remote/protocol.ts';
import type { Gate } from '../gate/types.ts';
import type { Policy } from '../policy/index.ts';
import { GovernorDenied } from '../verdict.ts';
import { contextPathsOf, coversContext } from './context-paths.ts';
import type { Metrics } from './metrics.ts';
import { HttpError, type Route, route } from './route.ts';
import * as schemas from './schemas.ts';

export interface AgentServices {
  gate: Gate;
  policy: () => Policy;
  metrics: Metrics;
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

export function agentRoutes(services: AgentServices): Route[] {
  const { gate, policy, metrics, isObserving } = services;

  function callOf(fields: z.infer<typeof callFields>, agentId: string): Call {
    const { agentId: _agentId, nonce: _nonce, contextPaths, conversation, ...call } = fields;
    if (contextPaths && !coversContext(contextPaths, contextPathsOf(policy()))) {
      throw new HttpError(412, 'The policy now reads more of the context. Ask /v1/traits, and send that.');
    }
    const { id = `agent:${agentId}`, historyKey, earlierKeys = [] } = conversation ?? {};
    return { ...call, conversation: { id, historyKey, earlierKeys: () => earlierKeys } };
  }

  return [
    route({
      name: 'decide',
      method: 'POST',
      path: '/v1/decide',
      role: 'agent',
      summary: 'Decide and record a call, waiting out any review. Closing the connection cancels the review.',
      input: callFields.extend({
        capabilityToken: maybe(z.string()),
        deferTimeoutMs: maybe(z.number().min(0)).describe('0 answers `defer` at once. A day at most is waited.'),
        definition: maybe(definition).describe("The tool's definition, if /v1/tools withheld it."),
      }),
      output: schemas.verdict,
      async handle({ input, credential, signal, onWait }) {
        const { capabilityToken, deferTimeoutMs = services.deferTimeoutMs, definition, ...fields } = input;
        const agentId = agentIdOf(input, credential);
        const call = callOf(fields, agentId);
        const { server, reportedServer, serverAddress } = call;
        if (definition && serverAddress !== undefined) {
          await gate.withheldTools({ server, reportedServer, serverAddress }, [definition], { agentId });
        }
        const timing = metrics.startDecision(agentId);
        const verdict = await gate.decide(call, {
          agentId,
          capabilityToken,
          deferTimeoutMs: metrics.waitingOf(agentId) < MOST_WAITING ? Math.min(deferTimeoutMs, LONGEST_WAIT_MS) : 0,
          signal,
          onWait() {
            timing.wait();
            onWait();
          },
        });
        timing.end(verdict);
        return verdict;
      },
    }),
    route({
      name: 'screen',
      method: 'POST',
      path: '/v1/screen',
      role: 'agent',
      summary: "Screen a permitted call's result before the model reads it.",
      input: callFields.extend({ result: z.unknown() }),
      output: z.looseObject({
        result: z.unknown().optional().describe('Only if something was cut: use this instead.'),
        refusal: schemas.verdict.optional().describe('The result could not be screened: withhold it.'),
      }),
      async handle({ input: { result, ...fields }, credential }) {
        const agentId = agentIdOf(fields, credential);
        try {
          const screened = await gate.screenResult(callOf(fields, agentId), result, { agentId });
          return screened === result ? {} : { result: screened };
        } catch (error) {
          if (error instanceof GovernorDenied) return { refusal: error.verdict };
          throw error;
        }
      },
    }),
    route({
      name: 'screenTools',
      method: 'POST',
      path: '/v1/tools',
      role: 'agent',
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
      name: 'traits',
      method: 'POST',
      path: '/v1/traits',
      role: 'agent',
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

/** An agent that could choose its id could step around its halt, its limits and its pins. */
function agentIdOf({ agentId }: { agentId?: string }, { sub }: Credential): string {
  if ((agentId ?? sub) === sub) return sub;
  throw new HttpError(403, `This credential is for the agent ${sub}.`);
}
