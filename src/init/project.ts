import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { messageOf } from '../errors.ts';
import { type Module, Scope } from './scope.ts';
import { childrenOf, type Node, type Program, parseSource, spelling } from './syntax.ts';
import { evaluate, member, shaped, type Value } from './values.ts';

/** Something that the scan could not settle. */
export interface Gap {
  where: string;
  problem: string;
}

const MAX_FILE_BYTES = 5 * 2 ** 20;
const SOURCE = /(?<!\.(?:d|test|spec|min))\.[cm]?[jt]sx?$/;
const SKIPPED = /^(?:\..*|node_modules|coverage|tests?|__tests__|__mocks__|venv)$/;
/** Elsewhere than beside a package.json, these may well hold source. */
const BUILT = /^(?:dist|build|out)$/;
const ENDINGS = ['', '.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

/** A project's source files, parsed when first needed. */
export class Project {
  readonly gaps: Gap[] = [];
  readonly files: string[] = [];
  private readonly root: string;
  private readonly known = new Set<string>();
  private readonly parsed = new Map<string, SourceFile | undefined>();

  constructor(root: string) {
    this.root = root;
    this.list('.');
  }

  read(file: string): string | undefined {
    return this.attempt(file, () => {
      const path = join(this.root, file);
      if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 5 MB');
      return readFileSync(path, 'utf8');
    });
  }

  parse(file: string, text?: string): SourceFile | undefined {
    if (!this.parsed.has(file)) {
      const source = text ?? this.read(file);
      const program = source === undefined ? undefined : this.attempt(file, () => parseSource(file, source));
      this.parsed.set(file, program && new SourceFile(this, file, program));
    }
    return this.parsed.get(file);
  }

  import(specifier: string, importer: string): Value {
    const aliased = /^(?:[@~]\/|#\/?)(.*)/.exec(specifier)?.[1];
    if (aliased === undefined && !specifier.startsWith('.')) return { type: 'import', from: specifier, path: [] };
    const bases = aliased === undefined ? [posix.join(importer, '..', specifier)] : [`src/${aliased}`, aliased];
    // TypeScript sources import each other by the names that they will have once built.
    const stems = bases.flatMap((base) => [base, base.replace(/\.[cm]?jsx?$/, ''), posix.join(base, 'index')]);
    const file = stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending)).find((path) => this.known.has(path));
    return file === undefined ? undefined : this.parse(file)?.exports;
  }

  /** Runs one step on one file. A file that fails is reported, and the scan goes on. */
  attempt<Result>(where: string, step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      this.gaps.push({ where, problem: `was not scanned: ${messageOf(error)}` });
      return undefined;
    }
  }

  private list(folder: string): void {
    const entries = this.attempt(folder, () => readdirSync(join(this.root, folder), { withFileTypes: true })) ?? [];
    const isPackage = folder === '.' || entries.some(({ name }) => name === 'package.json');
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!SKIPPED.test(entry.name) && !(isPackage && BUILT.test(entry.name))) this.list(path);
      } else if (entry.isFile() || entry.isSymbolicLink()) {
        this.known.add(path);
        if (SOURCE.test(entry.name)) this.files.push(path);
      }
    }
  }
}

export class SourceFile implements Module {
  readonly file: string;
  readonly program: Program;
  readonly scope: Scope;
  private readonly project: Project;
  private assigned: Set<string> | undefined;
  /** Files can export each other in a circle. */
  private readonly seeking = new Set<string>();

  readonly exports: Value = {
    type: 'object',
    field: (key) => this.export(key),
    has: (key) => this.export(key) !== undefined,
  };

  constructor(project: Project, file: string, program: Program) {
    this.project = project;
    this.file = file;
    this.program = program;
    this.scope = new Scope(this).enter(program);
  }

  import(specifier: Value): Value {
    return typeof specifier === 'string' ? this.project.import(specifier, this.file) : undefined;
  }

  reassigns(name: string): boolean {
    this.assigned ??= new Set(assignedIn(this.program));
    return this.assigned.has(name);
  }

  private export(key: string): Value {
    if (this.seeking.has(key)) return undefined;
    this.seeking.add(key);
    let value: Value;
    // `export *` yields to the file's own names, and a later `exports.a =` to an earlier one.
    const isStar = (node: Node) => Number(node.type === 'ExportAllDeclaration');
    for (const node of this.program.body.toReversed().sort((a, b) => isStar(a) - isStar(b))) {
      const found = this.exportedBy(node, key);
      // Any name at all seems to come from a package that is exported whole.
      if (value === undefined || (isStar(node) && found !== undefined && shaped(value, 'import'))) value = found;
      if (value !== undefined && !isStar(node)) break;
    }
    this.seeking.delete(key);
    return value;
  }

  private exportedBy(node: Node, key: string): Value {
    const { scope } = this;
    if (node.type === 'ExportAllDeclaration') return member(this.import(node.source.value), key);
    if (node.type === 'ExportDefaultDeclaration')
      return key === 'default' ? evaluate(node.declaration, scope) : undefined;
    if (node.type === 'ExportNamedDeclaration') {
      if (node.declaration) return scope.lookUp(key);
      const specifier = node.specifiers.find(({ exported }) => spelling(exported) === key);
      if (!specifier) return undefined;
      const local = specifier.type === 'ExportSpecifier' ? specifier.local.name : undefined;
      if (!node.source) return scope.lookUp(local ?? key);
      return local === undefined ? this.import(node.source.value) : member(this.import(node.source.value), local);
    }
    if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return undefined;
    const target = dottedName(node.expression.left).replace(/^module\./, '');
    if (target === `exports.${key}`) return evaluate(node.expression.right, scope);
    if (target !== 'exports') return undefined;
    const whole = evaluate(node.expression.right, scope);
    return key === 'default' ? whole : member(whole, key);
  }
}

function dottedName(node: Node): string {
  return node.type === 'MemberExpression'
    ? `${dottedName(node.object)}.${spelling(node.property)}`
    : (spelling(node) ?? '');
}

function assignedIn(node: Node): string[] {
  const own = node.type === 'AssignmentExpression' && node.left.type === 'Identifier' ? [node.left.name] : [];
  return [...own, ...childrenOf(node).flatMap(assignedIn)];
}
