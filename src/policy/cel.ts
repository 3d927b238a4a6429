// The build entry 'policy-cel'.
import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { requireDist } from '../dist.ts';
import { isRecord } from '../json.ts';
import type { Test } from './glob.ts';

const MAX_CACHED_REGEXES = 500;
const regexes = new Map<string, Test>();

function regexFor(pattern: string): Test {
  let test = regexes.get(pattern);
  if (!test) {
    if (regexes.size >= MAX_CACHED_REGEXES) regexes.clear();
    test = (requireDist('policy-regex') as typeof import('./regex.ts')).compileRegex(pattern);
    regexes.set(pattern, test);
  }
  return test;
}

const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
  .registerVariable('args', 'dyn')
  .registerVariable('context', 'dyn')
  .registerFunction('string.matchesRE2(string): bool', (text: string, pattern: string) => regexFor(pattern)(text));
for (const name of ['tool', 'server', 'agent', 'kind', 'tier', 'principal'])
  environment.registerVariable(name, 'string');

// JSON's numbers are doubles and CEL's literals are ints, which CEL itself refuses to mix.
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};
for (const [operator, apply] of Object.entries(ARITHMETIC)) {
  for (const signature of [`double ${operator} int: double`, `int ${operator} double: double`]) {
    environment.registerOperator(signature, (left, right) => apply(Number(left), Number(right)));
  }
}
environment.registerOperator('double == int', (left, right) => Number(left) === Number(right));

/** The library's own `matches` backtracks, and cannot be replaced, so calls to it are renamed. */
function useLinearRegex(node: unknown): void {
  if (Array.isArray(node)) return node.forEach(useLinearRegex);
  if (!isRecord(node) || !('op' in node)) return;
  const { op, args } = node as unknown as ASTNode;
  if (op === 'rcall' && args[0] === 'matches') {
    args[0] = 'matchesRE2';
    const [pattern] = args[2];
    if (pattern?.op === 'value' && typeof pattern.args === 'string') regexFor(pattern.args);
  }
  useLinearRegex(args);
}

/** Throws if the expression is malformed, names an unknown variable or holds a bad regular expression. */
export function compileExpression(source: string): { run: (variables: object) => unknown; type: string | undefined } {
  const run = environment.parse(source);
  useLinearRegex(run.ast);
  const { error, type } = run.check();
  if (error) throw error;
  return { run, type };
}
