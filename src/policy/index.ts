export { type AssessOptions, allowsHost, assess, evaluate } from './assess.ts';
export type { Assessment, Quorum, Spend } from './assessment.ts';
export { loadPolicy, loadPolicySync } from './load.ts';
export { fallbackPolicy, idleRules, isExcepted, type LoadOptions, type Policy } from './policy.ts';
export { PolicyError } from './problems.ts';
export type { Effect } from './schema.ts';
export { type WatchOptions, watchPolicy } from './watch.ts';
