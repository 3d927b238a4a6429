// The exporters read the endpoint, headers, compression, certificates and timeout from the standard variables.
import { type HrTime, SpanKind, SpanStatusCode, TraceFlags } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import manifest from '../../package.json' with { type: 'json' };
import type { SpanData } from './spans.ts';

type ReadableSpan = Parameters<JsonExporter['export']>[0][number];

const BATCH_SIZE = 512;

const instrumentationScope = { name: manifest.name, version: manifest.version };
const resource = resourceFromAttributes({ 'service.name': 'governor' }).merge(
  detectResources({ detectors: [envDetector] }),
);

let exporter: JsonExporter | undefined;

export async function exportSpans(spans: readonly SpanData[]): Promise<void> {
  const sender = (exporter ??= createExporter());
  for (let start = 0; start < spans.length; start += BATCH_SIZE) {
    const batch = spans.slice(start, start + BATCH_SIZE).map(readable);
    await new Promise<void>((resolve, reject) =>
      sender.export(batch, ({ error }) => (error ? reject(error) : resolve())),
    );
  }
}

function createExporter(): JsonExporter {
  const protocol =
    process.env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || process.env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf';
  if (protocol === 'http/protobuf') return new ProtobufExporter();
  if (protocol === 'http/json') return new JsonExporter();
  throw new Error(`the OTLP protocol "${protocol}" is not supported. Use http/protobuf or http/json.`);
}

function readable(span: SpanData): ReadableSpan {
  const contextOf = (spanId: string) => ({ traceId: span.traceId, spanId, traceFlags: TraceFlags.SAMPLED });
  return {
    name: span.name,
    kind: span.isClient ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => contextOf(span.spanId),
    parentSpanContext: span.parentId ? contextOf(span.parentId) : undefined,
    startTime: timeOf(span.start),
    endTime: timeOf(span.end),
    duration: timeOf(span.end - span.start),
    status: { code: span.failed ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
    attributes: Object.fromEntries(
      Object.entries(span.attributes).filter(([, value]) => value != null),
    ) as ReadableSpan['attributes'],
    links: [],
    events: [],
    ended: true,
    resource,
    instrumentationScope,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

function timeOf(milliseconds: number): HrTime {
  return [Math.floor(milliseconds / 1000), (milliseconds % 1000) * 1e6];
}
