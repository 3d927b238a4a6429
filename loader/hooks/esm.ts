// Serves each seam's file through an import-in-the-middle facade, whose exports can be rebound. The facades have
// URLs of their own because the stock hooks, run beside OpenTelemetry's copy of them, silently never fire.
// The same pair serves `module.registerHooks` and, from its own thread, `module.register`.
import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from 'node:module';
import { distFile } from '../../src/dist.ts';
import { attachment, INSTALLED_MODULE, packageFileOf } from './packages.ts';

type Eventually<T> = T | Promise<T>;

const FACADE = 'governor:';
const RUNTIME = `${FACADE}runtime`;

/** What each facade's placeholder imports stand for. */
const importsByFacade = new Map<string, Map<string, string>>();

/**
 * Two thirds of the SDK's imports name a file that has been resolved before, and answering those here wins back
 * what the hooks cost. An answer is kept only if it is the file as written, which no other hook has changed.
 */
const resolvedSiblings = new Map<string, ResolveFnOutput>();

export function resolve<Result extends Eventually<ResolveFnOutput>>(
  specifier: string,
  context: ResolveHookContext,
  nextResolve: (specifier: string, context: ResolveHookContext) => Result,
): Result {
  const target = importsByFacade.get(context.parentURL ?? '')?.get(specifier);
  if (target) return { url: target, format: 'module', shortCircuit: true } as Result;
  const sibling = siblingUrlOf(specifier, context);
  const known = sibling && resolvedSiblings.get(sibling);
  if (known) return known as Result;

  const resolved = nextResolve(specifier, context);
  const redirect = (result: ResolveFnOutput) => {
    const final = toFacade(result, context);
    if (result.url === sibling)
      resolvedSiblings.set(sibling, { url: final.url, format: final.format, shortCircuit: true });
    return final;
  };
  return (resolved instanceof Promise ? resolved.then(redirect) : redirect(resolved)) as Result;
}

export function load<Result extends Eventually<LoadFnOutput>, Context>(
  url: string,
  context: Context,
  nextLoad: (url: string, context: Context) => Result,
): Result {
  if (!url.startsWith(FACADE)) return nextLoad(url, context);
  return {
    format: 'module',
    source: url === RUNTIME ? runtimeSource() : facadeSource(url),
    shortCircuit: true,
  } as Result;
}

/** The file that an installed module imports by a relative path. */
function siblingUrlOf(specifier: string, { parentURL = '', conditions }: ResolveHookContext): string | undefined {
  const isSibling = specifier.startsWith('.') && INSTALLED_MODULE.test(parentURL) && !isRequire(conditions);
  return isSibling ? new URL(specifier, parentURL).href : undefined;
}

function isRequire(conditions: Iterable<string>): boolean {
  return [...conditions].includes('require');
}

function toFacade(result: ResolveFnOutput, { parentURL = '', conditions }: ResolveHookContext): ResolveFnOutput {
  // Another hook's mark on the URL is dropped, so that the file stays one module.
  const url = withoutQuery(result.url);
  const found = url.startsWith('file:') && packageFileOf(url);
  if (!found || !isModule(url) || withoutQuery(parentURL) === url) return result;
  if (isRequire(conditions) || !attachment().seamFor(found)) return result;
  return { url: FACADE + url, format: 'module', shortCircuit: true };
}

function isModule(url: string): boolean {
  return url.endsWith('.mjs') || url.includes('/dist/esm/');
}

function withoutQuery(url: string): string {
  const start = url.indexOf('?');
  return start < 0 ? url : url.slice(0, start);
}

function facadeSource(facadeUrl: string): string {
  const { code, imports } = attachment().facadeOf(facadeUrl.slice(FACADE.length));
  const targets = imports.map(({ specifier, kind, url }) => [specifier, kind === 'runtime' ? RUNTIME : url] as const);
  importsByFacade.set(facadeUrl, new Map(targets));
  return code;
}

function runtimeSource(): string {
  return `export const { register, ModuleBinder } = ${requireAttachment()};`;
}

/** An expression for generated code, in either module format. */
export function requireAttachment(): string {
  const file = JSON.stringify(distFile('attach.cjs'));
  return `process.getBuiltinModule('node:module').createRequire(${file})(${file})`;
}
