import { isFunction, type Node, spelling } from './syntax.ts';
import { evaluate, keyOf, member, shaped, type Value } from './values.ts';

/** The file that a scope is in. */
export interface Module {
  /** Relative to the project, with forward slashes. */
  file: string;
  import(specifier: Value): Value;
  /** Whether anything in the file assigns to this name. */
  reassigns(name: string): boolean;
}

/** The names that a block or a function declares. Their values are worked out when asked for, and once. */
export class Scope {
  readonly module: Module;
  private readonly parent: Scope | undefined;
  private readonly bindings = new Map<string, () => Value>();

  constructor(module: Module, parent?: Scope) {
    this.module = module;
    this.parent = parent;
  }

  lookUp(name: string): Value {
    const binding = this.bindings.get(name);
    if (!binding) return this.parent?.lookUp(name);
    const value = binding();
    this.bindings.set(name, () => value);
    return value;
  }

  /** The scope inside `node`. A function's parameters are unknown unless `args` gives them. */
  enter(node: Node, args?: readonly Value[]): Scope {
    if (isFunction(node)) {
      const scope = new Scope(this.module, this);
      node.params.forEach((parameter, index) => {
        const isLeftOut = args && index >= args.length && parameter.type === 'AssignmentPattern';
        scope.bind(parameter, () => (isLeftOut ? evaluate(parameter.right, scope) : args?.[index]));
      });
      return scope;
    }
    const statements = declarationsIn(node);
    if (!statements) return this;
    const scope = new Scope(this.module, this);
    for (const statement of statements) scope.declare(statement, node.type.startsWith('For') ? args : undefined);
    return scope;
  }

  private declare(node: Node | null | undefined, loopItem?: readonly Value[]): void {
    switch (node?.type) {
      case 'ExportNamedDeclaration':
      case 'ExportDefaultDeclaration':
        return this.declare(node.declaration);
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) {
          this.bind(id, () => (loopItem ? loopItem[0] : evaluate(init, this)), node.kind === 'const');
        }
        return;
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
        return node.id ? this.bind(node.id, () => evaluate(node, this)) : undefined;
      case 'TSImportEqualsDeclaration':
        return this.bind(node.id, () => evaluate(node.moduleReference, this), true);
      case 'TSEnumDeclaration': {
        const find = (key: string) => node.members.find(({ id }) => spelling(id) === key);
        const field = (key: string) => evaluate(find(key)?.initializer, this);
        return this.bind(node.id, () => ({ type: 'object', field, has: (key) => find(key) !== undefined }), true);
      }
      case 'ImportDeclaration':
        for (const specifier of node.specifiers) {
          const key = specifier.type === 'ImportSpecifier' ? spelling(specifier.imported) : 'default';
          const whole = () => this.module.import(node.source.value);
          const isWhole = specifier.type === 'ImportNamespaceSpecifier';
          this.bind(specifier.local, isWhole ? whole : () => member(whole(), key), true);
        }
    }
  }

  private bind(pattern: Node | null, value: () => Value, isConstant = false): void {
    switch (pattern?.type) {
      case 'Identifier': {
        const { name } = pattern;
        this.bindings.set(name, () => (isConstant || !this.module.reassigns(name) ? named(value(), name) : undefined));
        return;
      }
      case 'AssignmentPattern':
        return this.bind(pattern.left, value, isConstant);
      case 'RestElement':
        return this.bind(pattern.argument, () => undefined);
      case 'ArrayPattern':
        return pattern.elements.forEach((item, index) =>
          this.bind(item, () => member(value(), `${index}`), isConstant),
        );
      case 'ObjectPattern':
        for (const property of pattern.properties) {
          if (property.type === 'RestElement') this.bind(property.argument, value, isConstant);
          else
            this.bind(property.value, () => member(value(), keyOf(property.key, property.computed, this)), isConstant);
        }
    }
  }
}

/** A function takes the name of the variable that first holds it. */
function named(value: Value, name: string): Value {
  const unnamed = shaped(value, 'function');
  return unnamed && !unnamed.name ? { ...unnamed, name } : value;
}

function declarationsIn(node: Node): readonly (Node | null | undefined)[] | undefined {
  switch (node.type) {
    case 'Program':
    case 'BlockStatement':
    case 'StaticBlock':
    case 'TSModuleBlock':
      return node.body;
    case 'SwitchStatement':
      return node.cases.flatMap(({ consequent }) => consequent);
    case 'ForStatement':
      return [node.init];
    case 'ForOfStatement':
    case 'ForInStatement':
      return [node.left];
    default:
      return undefined;
  }
}
