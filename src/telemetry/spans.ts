// Decisions and the Agents SDK's spans, named as OpenTelemetry's GenAI conventions have it.
import { hash, randomBytes } from 'node:crypto';
import { redact } from '../audit/redact/redact.ts';
import { type Call, kindOf } from '../call.ts';
import { isRecord } from '../json.ts';
import type { Verdict } from '../verdict.ts';

type Attributes = Record<string, unknown>;

/** Plain data, so that it can be handed to another process at exit. Times are milliseconds since the epoch. */
export interface SpanData {
  name: string;
  isClient?: boolean;
  traceId: string;
  spanId: string;
  parentId: string | undefined;
  start: number;
  end: number;
  failed: boolean;
  attributes: Attributes;
}

export interface SdkSpan {
  traceId: string;
  spanId: string;
  parentId: string | null;
  startedAt: string | null;
  endedAt: string | null;
  error: unknown;
  spanData: { type: string } & Record<string, unknown>;
}

type Description = Pick<SpanData, 'name' | 'isClient' | 'attributes'>;

const TRACE_ID_LENGTH = 32;
const SPAN_ID_LENGTH = 16;
const MAX_CONTENT_LENGTH = 16_384;

export function decisionSpan(agentId: string, call: Call, verdict: Verdict, start: number): SpanData {
  return {
    name: `governor.decide ${call.tool}`,
    traceId: call.traceId ? idOf(call.traceId, TRACE_ID_LENGTH) : randomBytes(TRACE_ID_LENGTH / 2).toString('hex'),
    spanId: randomBytes(SPAN_ID_LENGTH / 2).toString('hex'),
    parentId: call.spanId && idOf(call.spanId, SPAN_ID_LENGTH),
    start,
    end: Date.now(),
    failed: verdict.reasonCode === 'deny.error',
    attributes: {
      'gen_ai.tool.name': call.tool,
      'gen_ai.tool.call.id': call.callId,
      'gen_ai.tool.call.arguments': contentOf(call.args),
      'gen_ai.agent.name': call.agent,
      'governor.agent_id': agentId,
      'governor.kind': kindOf(call),
      'governor.server': call.server && redact(call.server),
      'governor.decision': verdict.decision,
      'governor.reason_code': verdict.reasonCode,
      'governor.observed.reason_code': verdict.observed?.reasonCode,
      'governor.tier': verdict.tier,
      'governor.rule': verdict.rule?.name,
      'governor.findings': verdict.findings.map(({ id }) => id),
      'governor.receipt_id': verdict.receiptId,
    },
  };
}

export function sdkSpan(span: SdkSpan): SpanData {
  const { attributes, ...description } = describe(span.spanData);
  return {
    ...description,
    traceId: idOf(span.traceId, TRACE_ID_LENGTH),
    spanId: idOf(span.spanId, SPAN_ID_LENGTH),
    parentId: span.parentId ? idOf(span.parentId, SPAN_ID_LENGTH) : undefined,
    start: Date.parse(span.startedAt ?? '') || Date.now(),
    end: Date.parse(span.endedAt ?? '') || Date.now(),
    failed: Boolean(span.error),
    attributes: { ...attributes, 'error.type': span.error ? '_OTHER' : undefined },
  };
}

function describe(data: SdkSpan['spanData']): Description {
  switch (data.type) {
    case 'agent':
      return operation('invoke_agent', data.name, { 'gen_ai.agent.name': data.name });
    case 'function':
      return operation('execute_tool', data.name, {
        'gen_ai.tool.name': data.name,
        'gen_ai.tool.call.arguments': contentOf(data.input),
        'gen_ai.tool.call.result': contentOf(data.output),
      });
    case 'generation':
      return chat({ model: data.model, usage: data.usage });
    case 'response':
      return chat({ ...(isRecord(data._response) && data._response), id: data.response_id, provider: 'openai' });
    case 'handoff':
      return {
        name: named('handoff', data.to_agent),
        attributes: { 'gen_ai.agent.name': data.from_agent, 'governor.handoff.to': data.to_agent },
      };
    case 'guardrail':
      return { name: named('guardrail', data.name), attributes: { 'governor.guardrail.triggered': data.triggered } };
    default:
      // Kept, because other spans hang from it.
      return { name: named(data.type, data.name), attributes: {} };
  }
}

function chat({ model, usage, id, provider }: Attributes): Description {
  const tokens = isRecord(usage) ? usage : {};
  const description = operation('chat', model, {
    'gen_ai.provider.name': provider,
    'gen_ai.request.model': model,
    'gen_ai.response.id': id,
    'gen_ai.usage.input_tokens': tokens.input_tokens,
    'gen_ai.usage.output_tokens': tokens.output_tokens,
  });
  return { ...description, isClient: true };
}

function operation(name: string, subject: unknown, attributes: Attributes): Description {
  return { name: named(name, subject), attributes: { 'gen_ai.operation.name': name, ...attributes } };
}

function named(operation: string, subject: unknown): string {
  return typeof subject === 'string' && subject ? `${operation} ${subject}` : operation;
}

/** The SDK's ids are hex behind a prefix, so a receipt's trace id finds its trace. Others are hashed to fit. */
function idOf(sdkId: string, length: number): string {
  const digits = sdkId.replace(/^(trace|span)_/, '');
  return (digits.length >= length && /^[0-9a-f]+$/.test(digits) ? digits : hash('sha256', sdkId)).slice(0, length);
}

function contentOf(value: unknown): string | undefined {
  if (process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() !== 'true') return undefined;
  const redacted = redact(value);
  return (typeof redacted === 'string' ? redacted : JSON.stringify(redacted))?.slice(0, MAX_CONTENT_LENGTH);
}
