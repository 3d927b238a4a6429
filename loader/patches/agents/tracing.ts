import { telemetry } from '../../../src/telemetry/index.ts';
import type { SdkSpan } from '../../../src/telemetry/spans.ts';
import { rebind } from '../seam.ts';

interface TraceProvider {
  registerProcessor(processor: object): void;
  setProcessors(this: TraceProvider, processors: object[]): void;
}

// Every copy of the SDK shares one provider.
const exporting = new WeakSet<TraceProvider>();

export function patchTraceProvider(exports: { getGlobalTraceProvider(this: void): TraceProvider }): void {
  // The SDK asks for it with every span, and each read of its global costs the attachment check a stack trace.
  let provider: TraceProvider | undefined;
  rebind(exports, 'getGlobalTraceProvider', (original) => () => {
    if (!provider) exportSpansOf((provider = original()));
    return provider;
  });
}

/** Keeps our processor beside the application's, even when it replaces them all, as `@openai/agents` itself does. */
function exportSpansOf(provider: TraceProvider): void {
  const exporter = telemetry();
  if (!exporter || exporting.has(provider)) return;
  exporting.add(provider);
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
