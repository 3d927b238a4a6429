import type { Policy } from '../policy/index.ts';

const EXPRESSION_KEYS = new Set(['when', 'principal', 'sum', 'by']);
/** A last name that is called is a method. `context[…]` and a bare `context` have no names, so they read it all. */
const CONTEXT_READ = /\bcontext\b((?:\.\w+\b(?!\s*\())*)/g;

const known = new WeakMap<Policy, string[]>();

/** The dotted paths of the application's context that a policy can read. It errs towards more. */
export function contextPathsOf(policy: Policy): string[] {
  let paths = known.get(policy);
  if (!paths) {
    const reads = expressionsIn(policy.source.document).flatMap((text) => [...text.matchAll(CONTEXT_READ)]);
    paths = [...new Set(reads.map(([, path = '']) => path.slice(1)))].sort();
    known.set(policy, paths);
  }
  return paths;
}

export function coversContext(sent: readonly string[], needed: readonly string[]): boolean {
  return needed.every((path) => sent.some((each) => each === '' || each === path || path.startsWith(`${each}.`)));
}

function expressionsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return EXPRESSION_KEYS.has(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => expressionsIn(item, key));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, member]) => expressionsIn(member, name));
}
