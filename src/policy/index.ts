export { allowsHost, assess, evaluate } from './decide/assess.ts';
export type { Assessment, Quorum, Spend } from './decide/assessment.ts';
export { loadPolicy, loadPolicySync } from './load.ts';
export { PolicyError } from './parse/problems.ts';
export type { Effect } from './parse/schema.ts';
export { fallbackPolicy, idleRules, isExcepted, type LoadOptions, type Policy } from './policy.ts';
export { type WatchOptions, watchPolicy } from './watch.ts';
