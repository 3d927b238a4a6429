// The build entry 'policy-cel'.
import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { BoundedMap, memoize } from '../../bounded-map.ts';
import { onFirstUse } from '../../dist.ts';
import { isRecord } from '../../json.ts';
import type { Test } from '../patterns/glob.ts';

interface Compiled {
  run: (variables: object) => unknown;
  type: string | undefined;
}

const loadRegex = onFirstUse<typeof import('./regex.ts')>('policy-regex');

const MAX_CACHED_REGEXES = 500;
const regexes = new BoundedMap<string, Test>(MAX_CACHED_REGEXES);

function regexFor(pattern: string): Test {
  let test = regexes.get(pattern);
  if (!test) {
    test = loadRegex().compileRegex(pattern);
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

// CEL calls values of different types unequal, so the text "true" would slip past a block on `args.force == true`.
const doubting = environment.clone();
const JSON_TYPES = ['string', 'bool', 'int', 'double', 'list', 'map'];
for (const [index, left] of JSON_TYPES.entries()) {
  for (const right of JSON_TYPES.slice(index + 1)) {
    if (left === 'int' && right === 'double') continue;
    doubting.registerOperator(`${left} == ${right}`, () => {
      throw new TypeError(`Cannot compare ${left} with ${right}.`);
    });
  }
}

/** A list written out after `in`, which doubts a value whose type none of its items has. */
class Choices {
  readonly items: unknown[];

  constructor(items: unknown[]) {
    this.items = items.map(asJson);
  }
}
const asJson = (value: unknown) => (typeof value === 'bigint' ? Number(value) : value);
doubting
  .registerType('Choices', Choices)
  .registerFunction('choices(list): Choices', (items: unknown[]) => new Choices(items))
  .registerOperator('dyn in Choices', (value: unknown, { items }: Choices) => {
    const sought = asJson(value);
    if (sought !== null && !items.some((item) => item !== null && typeof item === typeof sought))
      throw new TypeError('The list holds nothing of this type.');
    return items.includes(sought);
  });

function* nodesOf(node: unknown): Generator<ASTNode> {
  if (Array.isArray(node)) for (const each of node) yield* nodesOf(each);
  else if (isRecord(node) && 'op' in node) {
    yield node as unknown as ASTNode;
    yield* nodesOf(node.args);
  }
}

/** `x in [1, 2]` as `x in choices([1, 2])`. */
function withChoices(source: string, ast: ASTNode): string {
  const lists = [...nodesOf(ast)].flatMap(({ op, args }) => (op === 'in' ? [args[1]] : []));
  return lists
    .filter(({ op, args }) => op === 'list' && args.length > 0 && args.every((item) => item.op === 'value'))
    .sort((a, b) => b.start - a.start)
    .reduce(
      (text, { start, end }) => `${text.slice(0, start)} choices(${text.slice(start, end)})${text.slice(end)}`,
      source,
    );
}

/** The library's own `matches` backtracks, and cannot be replaced, so calls to it are renamed. */
function useLinearRegex(ast: ASTNode): void {
  for (const { op, args } of nodesOf(ast)) {
    if (op !== 'rcall' || args[0] !== 'matches') continue;
    args[0] = 'matchesRE2';
    const [pattern] = args[2];
    if (pattern?.op === 'value' && typeof pattern.args === 'string') regexFor(pattern.args);
  }
}

/**
 * Throws if the expression is malformed, names an unknown variable or holds a bad regular expression. Rules often
 * repeat an expression, and one that the parser has checked is soon run.
 */
export const compileExpression = memoize((source): Compiled => {
  // Only CEL's own rules refuse `tool == 5`, which can never hold.
  const { run, type } = checked(environment, source);
  return { run: checked(doubting, withChoices(source, run.ast)).run, type };
});

function checked(scope: Environment, source: string) {
  const run = scope.parse(source);
  useLinearRegex(run.ast);
  const { error, type } = run.check();
  if (error) throw error;
  return { run, type };
}
