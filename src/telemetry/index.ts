import { onFirstUse } from '../dist.ts';
import type { Telemetry } from './queue.ts';

const loadQueue = onFirstUse<typeof import('./queue.ts')>('telemetry');
let started: Telemetry | undefined;

/** The process's exporter if the standard variables ask for one. Otherwise none of it is loaded. */
export function telemetry(env = process.env): Telemetry | undefined {
  const hasEndpoint = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const isOff = env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none';
  if (!hasEndpoint || isOff) return undefined;
  return (started ??= new (loadQueue().Telemetry)());
}
