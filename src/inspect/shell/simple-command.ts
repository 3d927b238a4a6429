import type { Assignment, Command, ParsedScript, Redirection } from 'unbash';
import { EMPTY, flowOf, joinValues, listOf, UNKNOWN, unknown, type Value, valueOf } from '../value.ts';
import { assign } from './environment.ts';
import { Invocation } from './invocation.ts';
import { type Redirects, redirect } from './redirects.ts';
import type { Scope } from './scope.ts';
import { Expander } from './words.ts';

/** After `export`, this does what `source .env` does, and shows no more. */
const LOADS_SETTINGS = /^\$\((?:cat|e?grep -v ['"]\^#['"]) \.env[\w.]*(?: ?\| ?xargs)?\)$/;

/** What a command needs of the script around it. */
export interface Host {
  script(script: ParsedScript, scope: Scope, input: Value): Value;
  run(invocation: Invocation): Value;
  textOf(node: Command): string;
}

/** Turns a command's syntax into its words, variables and redirections, and has it run. */
export class SimpleCommands {
  readonly #host: Host;
  /** The `>( )` substitutions of the present command, which wait for its output. */
  #sinks: ParsedScript[] = [];
  /** What the present command's substitutions would read. */
  #input = EMPTY;
  readonly words = new Expander((script, scope, isSink) => {
    if (!script) return UNKNOWN;
    if (!isSink) return this.#host.script(script, scope.fork(), this.#input);
    this.#sinks.push(script);
    return EMPTY;
  });

  constructor(host: Host) {
    this.#host = host;
  }

  /** Reads the command once for each value that its variables may have. */
  read(node: Command, scope: Scope, input: Value): Value {
    const { choice, choices, folders } = scope;
    const outerSinks = this.#sinks;
    this.#sinks = [];
    this.#input = input;
    scope.choice = 0;
    scope.choices = 1;
    let output = this.#readOnce(node, scope, input);
    for (let other = 1; other < scope.choices; other++) {
      const branch = scope.fork();
      branch.choice = other;
      branch.folders = folders;
      output = unknown(output.flow | this.#readOnce(node, branch, input).flow);
      scope.join(branch);
    }
    for (const sink of this.#sinks) this.#host.script(sink, scope.fork(), unknown(output.flow | input.flow));
    this.#sinks = outerSinks;
    scope.choice = choice;
    scope.choices = choices;
    return output;
  }

  #readOnce(node: Command, scope: Scope, input: Value): Value {
    const words = this.#wordsOf(node, scope);
    scope.scan.budget.spend(node.end - node.pos);
    // Assignments before a program are for that program alone.
    const own = node.prefix.length > 0 && words.length > 0 ? scope.fork() : scope;
    const run = new Invocation(words, own, input, this.#host.textOf(node));
    for (const item of node.prefix) if (item.type === 'Assignment') assign(run, item.name, this.#assigned(item, own));
    const output =
      node.prefix.some(isRedirect) || node.suffix.some(isRedirect)
        ? redirect(run, this.redirects(node.redirects, scope), () => this.#host.run(run))
        : this.#host.run(run);
    if (own !== scope) {
      scope.choices = Math.max(scope.choices, own.choices);
      if (run.name === 'read' || run.name === 'eval') scope.join(own);
      scope.folders = own.folders;
      if (own.moves.length > 0) scope.moves = own.moves;
    }
    return output;
  }

  #wordsOf({ name, suffix }: Command, scope: Scope): Value[] {
    const words: Value[] = [];
    if (name) this.words.fields(name, scope, words);
    for (const item of suffix) {
      if (item.type === 'Assignment') {
        const value = this.#assigned(item, scope);
        words.push({ ...value, value: `${item.name}=${value.value}`, text: item.text });
      } else if (item.type === 'Word' && name?.text === 'export' && LOADS_SETTINGS.test(item.text)) {
        scope.scan.excuse('credential.read', () => this.words.fields(item, scope, words));
      } else if (item.type === 'Word') {
        this.words.fields(item, scope, words);
      }
    }
    return words;
  }

  #assigned({ name, value, append, index }: Assignment, scope: Scope): Value {
    if (index) this.words.substitutionsIn(index, scope);
    if (value.type === 'Word') {
      const assigned = this.words.single(value, scope);
      if (index) return unknown(assigned.flow | scope.get(name).flow);
      return append ? joinValues([scope.get(name), assigned], '') : assigned;
    }
    const items = append ? [...(scope.get(name).items ?? [UNKNOWN])] : [];
    for (const element of value.elements) this.words.fields(element, scope, items);
    return listOf(items, flowOf(items));
  }

  redirects(nodes: readonly Redirection[], scope: Scope): Redirects {
    return nodes.flatMap((node): Redirects => {
      const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : undefined;
      if (node.type === 'HereDoc') {
        const { text, parts } = node.body;
        const plain = node.delimiter?.quoted || !text.includes('\\') ? text : text.replace(/\\([$`\\])/g, '$1');
        const target = parts ? this.words.unsplit(parts, '<<', scope) : valueOf(plain, '<<');
        return [{ operator: '<<', descriptor, target }];
      }
      if (!node.target) return [];
      if (node.type === 'HereString')
        return [{ operator: '<<', descriptor, target: this.words.single(node.target, scope) }];
      const targets: Value[] = [];
      this.words.fields(node.target, scope, targets);
      return targets.map((target) => ({ operator: node.operator, descriptor, target }));
    });
  }
}

function isRedirect({ type }: { type: string }): boolean {
  return type !== 'Word' && type !== 'Assignment';
}
