import type { PackageCopy, Seam } from '../seam.ts';
import { patchExecutors } from './executors.ts';
import { patchFunctionTools, type ToolExports } from './function-tools.ts';
import { patchHostedMcp } from './hosted-mcp.ts';
import { patchHostedTools } from './hosted-tools.ts';
import { patchMcpServers } from './mcp-servers.ts';
import { patchParsers } from './parsers.ts';
import { patchRealtime } from './realtime.ts';
import { patchRunner } from './runner.ts';
import { CORE, REALTIME } from './sdk.ts';
import { patchStream } from './stream.ts';
import { patchToolSearch, type ToolSearchExports } from './tool-search.ts';
import { patchTraceProvider } from './tracing.ts';
import { patchToolChoice } from './withheld.ts';

export const OLDEST_SDK = '0.4.15';

/** A copy of the core package that loads without every one of these is not governed, and the process stops. */
export const REQUIRED_SEAMS: readonly Seam[] = [
  { name: 'tool', package: CORE, file: /^tool$/, patch: patchToolFile },
  { name: 'parsers', package: CORE, file: /^utils\/tools$/, patch: patchParsers },
  { name: 'mcp servers', package: CORE, file: /^mcp$/, patch: patchMcpServers },
  { name: 'executors', package: CORE, file: /^runner\/toolExecution$/, patch: patchExecutors },
  { name: 'hosted tools', package: CORE, file: /^runner\/modelPreparation$/, patch: patchHostedTools },
  { name: 'tool choice', package: CORE, file: /^runner\/modelSettings$/, patch: patchToolChoice },
  { name: 'hosted mcp', package: CORE, file: /^runner\/mcpApprovals$/, patch: patchHostedMcp },
  { name: 'runner', package: CORE, file: /^run$/, patch: patchRunner },
  { name: 'stream', package: CORE, file: /^result$/, patch: patchStream },
  { name: 'trace provider', package: CORE, file: /^tracing\/provider$/, patch: patchTraceProvider },
  { name: 'guardrails', package: CORE, file: /^guardrail$/ },
  { name: 'items', package: CORE, file: /^items$/ },
  { name: 'steps', package: CORE, file: /^runner\/steps$/ },
  { name: 'tracing', package: CORE, file: /^tracing\/context$/ },
];

export const AGENTS_SEAMS: readonly Seam[] = [
  ...REQUIRED_SEAMS,
  // Only in SDKs that have namespaces.
  { name: 'identity', package: CORE, file: /^toolIdentity$/ },
  { name: 'realtime', package: REALTIME, file: /^index$/, patch: patchRealtime },
];

function patchToolFile(exports: ToolExports & ToolSearchExports, copy: PackageCopy): void {
  patchFunctionTools(exports, copy);
  patchToolSearch(exports, copy);
}
