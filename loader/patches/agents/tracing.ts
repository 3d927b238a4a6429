import { telemetry } from '../../../src/telemetry/index.ts';
import type { SdkSpan } from '../../../src/telemetry/spans.ts';
import { rebind } from '../seam.ts';

export interface TraceProvider {
  registerProcessor(processor: object): void;
  setProcessors(this: TraceProvider, processors: object[]): void;
}

/** Keeps our processor beside the application's, even when it replaces them all, as `@openai/agents` itself does. */
export function exportSpansOf(provider: TraceProvider): void {
  const exporter = telemetry();
  if (!exporter) return;
  const idle = async () => {};
  const processor = {
    onSpanEnd: async (span: SdkSpan) => exporter.noteSdkSpan(span),
    onSpanStart: idle,
    onTraceStart: idle,
    onTraceEnd: idle,
    forceFlush: idle,
    shutdown: idle,
  };
  provider.registerProcessor(processor);
  rebind(provider, 'setProcessors', (original) => (processors) => original.call(provider, [...processors, processor]));
}
