// Every copy of the Agents SDK, even a bundled and minified one, reads this global as it loads.
// Whoever reads it has therefore named a copy, which must by then be patched.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { attachment } from './packages.ts';

const KEY = 'openai.agents.core.traceProvider';
const TRACE_PROVIDER = Symbol.for(KEY);

export function isSdkLoaded(): boolean {
  return TRACE_PROVIDER in globalThis;
}

export function detectSdkCopies(): void {
  const checked = new Set<string>();
  let provider: unknown;

  function get(): unknown {
    const file = callerOf(get);
    if (!checked.has(file)) {
      checked.add(file);
      const path = file.startsWith('file:') ? fileURLToPath(file) : file;
      if (namesTheGlobal(path)) attachment().checkAttached(path);
    }
    return provider;
  }

  function set(value: unknown): void {
    provider = value;
  }

  Object.defineProperty(globalThis, TRACE_PROVIDER, { get, set, configurable: true });
}

/** Test runners and sandboxes read every global in turn, without naming any. Code with no file gets no such doubt. */
function namesTheGlobal(path: string): boolean {
  if (path.startsWith('node:')) return false;
  try {
    return readFileSync(path).includes(KEY);
  } catch {
    return true;
  }
}

function callerOf(callee: () => unknown): string {
  // oxlint-disable-next-line typescript/unbound-method -- only kept to be put back
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: string } = {};
  Error.prepareStackTrace = (_, [frame]) => frame?.getFileName() ?? (frame?.isEval() ? 'Evaluated code' : 'node:');
  Error.stackTraceLimit = 1;
  Error.captureStackTrace(holder, callee);
  const file = String(holder.stack);
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return file;
}
