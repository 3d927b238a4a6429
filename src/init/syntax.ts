import { type ParserPlugin, parse } from '@babel/parser';
import type { Function as FunctionNode, Node, Program } from '@babel/types';

export type { FunctionNode, Node, Program };

export function parseSource(file: string, text: string): Program {
  // In a .ts file, `<T>x` is a cast, so JSX must be off.
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  const plugins: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'];
  if (isTypeScript) plugins.push('typescript');
  if (!isTypeScript || file.endsWith('x')) plugins.push('jsx');
  return parse(file.endsWith('.json') ? `module.exports = ${text}` : text, {
    sourceType: 'unambiguous',
    errorRecovery: true,
    attachComment: false,
    createImportExpressions: true,
    plugins,
  }).program;
}

function isNode(value: unknown): value is Node {
  return typeof (value as Node | null | undefined)?.type === 'string';
}

export function childrenOf(node: Node): Node[] {
  return Object.values(node).flat().filter(isNode);
}

export function isFunction(node: Node): node is FunctionNode {
  return /^(?:Function(?:Declaration|Expression)|ArrowFunctionExpression|(?:Object|Class|ClassPrivate)Method)$/.test(
    node.type,
  );
}

/** The name that an identifier or a literal spells, where it stands as a key. */
export function spelling(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'StringLiteral' || node.type === 'NumericLiteral' ? String(node.value) : undefined;
}
