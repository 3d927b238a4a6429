// What an expression stands for, as far as the source alone can tell. Nothing here runs the project's code.
import type { Scope } from './scope.ts';
import { type FunctionNode, isFunction, type Node, spelling } from './syntax.ts';

export type CallNode = Extract<Node, { type: 'CallExpression' | 'OptionalCallExpression' | 'NewExpression' }>;

/** Undefined is anything that only running the code would tell. */
export type Value =
  | string
  | boolean
  | { type: 'import'; from: string; path: readonly string[] }
  | {
      type: 'object';
      field: (key: string) => Value;
      has: (key: string) => boolean;
      keys?: () => (string | undefined)[];
    }
  | { type: 'list'; items: Value[] }
  | { type: 'function'; node: FunctionNode; scope: Scope; name?: string }
  | { type: 'call'; node: CallNode; scope: Scope }
  | undefined;

type Shaped = Extract<Value, object>;

export function shaped<Type extends Shaped['type']>(value: Value, type: Type) {
  return typeof value === 'object' && value.type === type ? (value as Extract<Shaped, { type: Type }>) : undefined;
}

export function textOf(value: Value): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function isCall(node: Node): node is CallNode {
  return node.type === 'CallExpression' || node.type === 'OptionalCallExpression' || node.type === 'NewExpression';
}

export function member(value: Value, key: string | undefined): Value {
  if (typeof value !== 'object' || key === undefined) return undefined;
  if (value.type === 'import') return key === 'default' ? value : { ...value, path: [...value.path, key] };
  if (value.type === 'list') return value.items[Number(key)];
  return value.type === 'object' ? value.field(key) : undefined;
}

/** Whether a key is there, or might be. */
export function mayHave(value: Value, key: string): boolean {
  return shaped(value, 'object')?.has(key) ?? true;
}

export function argumentOf({ node, scope }: { node: CallNode; scope: Scope }, index: number): Value {
  return evaluate(node.arguments[index], scope);
}

/** `a.b()` as `a` and `b`. */
export function methodOf({ callee }: CallNode): { receiver: Node; name: string | undefined } | undefined {
  if (callee.type !== 'MemberExpression' && callee.type !== 'OptionalMemberExpression') return undefined;
  return { receiver: callee.object, name: spelling(callee.property) };
}

export function keyOf(key: Node, computed: boolean | undefined, scope: Scope): string | undefined {
  return computed && key.type !== 'NumericLiteral' ? textOf(evaluate(key, scope)) : spelling(key);
}

/** Constants can refer to each other in a circle. */
const underway = new Set<Node>();

export function evaluate(node: Node | null | undefined, scope: Scope): Value {
  if (!node || underway.has(node)) return undefined;
  underway.add(node);
  try {
    return valueOf(node, scope);
  } finally {
    underway.delete(node);
  }
}

function valueOf(node: Node, scope: Scope): Value {
  if (isFunction(node)) return { type: 'function', node, scope, name: 'id' in node ? node.id?.name : undefined };
  if (isCall(node)) return resultOf(node, scope);
  switch (node.type) {
    case 'StringLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'Identifier':
      return scope.lookUp(node.name);
    case 'TemplateLiteral': {
      const holes = node.expressions.map((expression) => evaluate(expression, scope));
      return joined(node.quasis.flatMap(({ value, tail }, index) => [value.cooked, tail ? '' : holes[index]]));
    }
    case 'BinaryExpression':
      return node.operator === '+' ? joined([evaluate(node.left, scope), evaluate(node.right, scope)]) : undefined;
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return member(evaluate(node.object, scope), keyOf(node.property, node.computed, scope));
    case 'ObjectExpression':
      return objectOf(node, scope);
    case 'ArrayExpression':
      return { type: 'list', items: node.elements.flatMap((element) => itemsOf(element, scope)) };
    case 'ImportExpression':
      return scope.module.import(evaluate(node.source, scope));
    case 'TSExternalModuleReference':
      return scope.module.import(node.expression.value);
    case 'SequenceExpression':
      return evaluate(node.expressions.at(-1), scope);
    case 'AwaitExpression':
      return evaluate(node.argument, scope);
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
      return evaluate(node.expression, scope);
    default:
      return undefined;
  }
}

function joined(parts: readonly unknown[]): Value {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}

function itemsOf(element: Node | null, scope: Scope): Value[] {
  if (element?.type !== 'SpreadElement') return [evaluate(element, scope)];
  const spread = evaluate(element.argument, scope);
  return shaped(spread, 'list')?.items ?? [spread];
}

function objectOf(node: Extract<Node, { type: 'ObjectExpression' }>, scope: Scope): Value {
  const find = (key: string): { value: () => Value } | undefined => {
    if (underway.has(node)) return undefined;
    let isOpen = false;
    for (const property of node.properties.toReversed()) {
      if (property.type !== 'SpreadElement') {
        if (keyOf(property.key, property.computed, scope) !== key) continue;
        return { value: () => evaluate(property.type === 'ObjectMethod' ? property : property.value, scope) };
      }
      const spread = shaped(evaluate(property.argument, scope), 'object');
      underway.add(node);
      const isThere = spread?.has(key);
      underway.delete(node);
      if (spread && isThere) return { value: () => spread.field(key) };
      isOpen ||= !spread;
    }
    return isOpen ? { value: () => undefined } : undefined;
  };
  const keys = () =>
    node.properties.flatMap((property) =>
      property.type === 'SpreadElement'
        ? (shaped(evaluate(property.argument, scope), 'object')?.keys?.() ?? [undefined])
        : [keyOf(property.key, property.computed, scope)],
    );
  return { type: 'object', field: (key) => find(key)?.value(), has: (key) => find(key) !== undefined, keys };
}

function resultOf(node: CallNode, scope: Scope): Value {
  const call = { type: 'call', node, scope } as const;
  const name = methodOf(node)?.name ?? spelling(node.callee) ?? '';
  if (name === 'require') return scope.module.import(argumentOf(call, 0));
  // `Object.freeze`, and what compilers wrap an import in.
  if (/^(?:freeze|__import(?:Star|Default)|__toESM)$/.test(name)) return argumentOf(call, 0);
  const table = /^(?:keys|values|entries)$/.test(name) ? shaped(argumentOf(call, 0), 'object') : undefined;
  if (table?.keys) {
    const items = table.keys().map((key): Value => {
      if (name === 'keys') return key;
      return name === 'values' ? member(table, key) : { type: 'list', items: [key, member(table, key)] };
    });
    return { type: 'list', items };
  }

  const callee = shaped(evaluate(node.callee, scope), 'function');
  if (!callee) return call;
  const inner = callee.scope.enter(
    callee.node,
    node.arguments.map((argument) => evaluate(argument, scope)),
  );
  const { body } = callee.node;
  if (body.type !== 'BlockStatement') return evaluate(body, inner);
  const last = body.body.at(-1);
  const branches = body.body.some(({ type }) => /^(?:If|Switch|Try|For\w*|While)Statement$/.test(type));
  return last?.type === 'ReturnStatement' && !branches ? evaluate(last.argument, inner.enter(body)) : undefined;
}
