// Every copy of the Agents SDK, even a bundled and minified one, reads this global as it loads.
// Whoever reads it has therefore named a copy, which must by then be patched.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import { rebind } from '../patches/seam.ts';
import { attachment } from './packages.ts';

const KEY = 'openai.agents.core.traceProvider';
const TRACE_PROVIDER = Symbol.for(KEY);

export function isSdkLoaded(): boolean {
  return TRACE_PROVIDER in globalThis;
}

export function detectSdkCopies(): void {
  watchReaders(globalThis, (path) => {
    // Code with no file gets no benefit of the doubt.
    if (namesTheGlobal(path) ?? true) attachment().checkAttached(path);
  });

  // Jest loads modules itself, past every hook, into a context that has globals of its own.
  rebind(vm, 'createContext', (original) => (globals, options) => {
    const context = original(globals, options);
    if (TRACE_PROVIDER in context) return context;
    watchReaders(context, (path) => {
      if (namesTheGlobal(path)) attachment().stopForVmContext(path);
    });
    return context;
  });
}

function watchReaders(globals: object, onReader: (path: string) => void): void {
  const checked = new Set<string>();
  let provider: unknown;

  function get(): unknown {
    const file = callerOf(get);
    if (!checked.has(file)) {
      checked.add(file);
      onReader(file.startsWith('file:') ? fileURLToPath(file) : file);
    }
    return provider;
  }

  function set(value: unknown): void {
    provider = value;
  }

  Reflect.defineProperty(globals, TRACE_PROVIDER, { get, set, configurable: true });
}

/** Test runners and sandboxes read every global in turn, without naming any. Undefined for code with no file. */
function namesTheGlobal(path: string): boolean | undefined {
  if (path.startsWith('node:')) return false;
  try {
    return readFileSync(path).includes(KEY);
  } catch {
    return undefined;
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
