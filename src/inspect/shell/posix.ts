import type { AndOr, Assignment, Command, CompoundList, For, ParsedScript, Pipeline, PipelineNode } from 'unbash';
import type { Redirection, Select } from 'unbash';
import { tooDeep } from '../limits.ts';
import { EMPTY, flowOf, HOLE, joinValues, listOf, unknown, UNKNOWN, type Value, valueOf } from '../value.ts';
import { runCommand } from './command.ts';
import { assign, judgeSubscript } from './environment.ts';
import { Invocation } from './invocation.ts';
import { parseInPieces } from './parse.ts';
import { redirect, type Redirects } from './redirects.ts';
import type { Scope, ShellFunction } from './scope.ts';
import { Expander } from './words.ts';

/** What reading one node costs, in the budget's characters, so that loops around short commands are bounded too. */
const NODE_COST = 24;

/** After `export`, this does what `source .env` does, and shows no more. */
const LOADS_SETTINGS = /^\$\((?:cat|e?grep -v ['"]\^#['"]) \.env[\w.]*(?: ?\| ?xargs)?\)$/;

/** Follows a POSIX script's syntax tree, and gives what it prints. */
export function readPosix(source: string, scope: Scope, input: Value): Value {
  const walker = new Walker();
  const outputs: Value[] = [];
  parseInPieces(source, (script, piece) => outputs.push(walker.script(script, scope, input, piece)));
  walker.readUncalledFunctions(scope);
  return concatenate(outputs);
}

class Walker {
  #source = '';
  readonly #functions = new Map<ShellFunction['node'], ShellFunction>();
  /** The `>( )` substitutions of the present command, which wait for its output. */
  #sinks: ParsedScript[] = [];
  /** What the present command's substitutions would read. */
  #input = EMPTY;
  /** Above zero inside a pipeline or a background job. */
  #forks = 0;
  readonly #words = new Expander((script, scope, isSink) => {
    if (!script) return UNKNOWN;
    if (!isSink) return this.script(script, scope.fork(), this.#input);
    this.#sinks.push(script);
    return EMPTY;
  });

  script(script: ParsedScript, scope: Scope, input: Value, source = script.source): Value {
    const outer = this.#source;
    this.#source = source ?? outer;
    if (script.errors?.length) this.#syntaxError(script, scope);
    const output = this.#list(script, scope, input);
    this.#source = outer;
    return output;
  }

  /** A later call may use them: the shell can outlive this one. */
  readUncalledFunctions(scope: Scope): void {
    for (const definition of this.#functions.values()) {
      if (definition.state === 'defined') this.#call(definition, undefined, scope.fork(), EMPTY);
    }
  }

  #syntaxError({ errors = [], pos, end }: ParsedScript, scope: Scope): void {
    if (errors.some(({ message }) => message.includes('nesting depth'))) throw tooDeep();
    // The shell runs what it has read of a here-document that never ends, and so does the parser.
    if (errors.every(({ message }) => /here-?doc/i.test(message))) return;
    scope.scan.looksLikeWindows = true;
    const run = new Invocation([UNKNOWN], scope, EMPTY, this.#source.slice(pos, end));
    scope.scan.commands.push(run.fact);
    scope.scan.flag('program.unreadable', errors[0]!.message, { command: run.fact });
  }

  #list({ type, commands }: ParsedScript | CompoundList, scope: Scope, input: Value): Value {
    const outputs = [];
    for (const { command, background } of commands) {
      if (scope.moves.length > 0 && (outputs.length > 0 || type === 'Script')) {
        if (scope.exitsOnError) scope.moves = [];
        else scope.doubtMoves();
      }
      if (background) this.#forks++;
      outputs.push(this.#node(command, background ? scope.fork() : scope, input));
      if (background) this.#forks--;
    }
    return concatenate(outputs);
  }

  #branch(body: CompoundList, scope: Scope, input: Value): Value {
    const branch = scope.fork();
    const output = this.#node(body, branch, input);
    scope.join(branch);
    return output;
  }

  #node(node: PipelineNode | AndOr | CompoundList, scope: Scope, input: Value): Value {
    const { budget } = scope.scan;
    budget.spend(NODE_COST);
    budget.enter();
    const output = node.type === 'Command' ? this.#command(node, scope, input) : this.#compound(node, scope, input);
    budget.leave();
    return output;
  }

  #compound(node: Exclude<PipelineNode | AndOr | CompoundList, Command>, scope: Scope, input: Value): Value {
    switch (node.type) {
      case 'CompoundList':
        return this.#list(node, scope, input);
      case 'Pipeline':
        return this.#pipeline(node, scope, input);
      case 'AndOr':
        return this.#andOr(node, scope, input);
      case 'Subshell':
        return this.#list(node.body, scope.fork(), input);
      case 'BraceGroup':
        return this.#list(node.body, scope, input);
      case 'Coproc':
        return this.#node(node.body, scope.fork(), UNKNOWN);
      case 'Redirected': {
        const run = new Invocation([], scope, input, this.#source.slice(node.pos, node.end));
        const redirects = this.#redirects(node.redirects, scope);
        return redirect(run, redirects, () => this.#node(node.command, scope, run.input));
      }
      case 'If': {
        const outputs = [node, ...node.elif].flatMap(({ clause, then }, index) => {
          const tested = index === 0 ? this.#list(clause, scope, input) : this.#branch(clause, scope, input);
          const { moves } = scope;
          scope.moves = [];
          const output = this.#branch(then, scope, input);
          scope.doubtMoves([...moves, ...(scope.exitsOnError ? [] : scope.moves)]);
          return [tested, output];
        });
        return unknown(flowOf(outputs) | (node.else ? this.#branch(node.else, scope, input).flow : 0));
      }
      case 'Case': {
        this.#words.substitutionsIn(node.word, scope);
        for (const { pattern } of node.items) for (const word of pattern) this.#words.substitutionsIn(word, scope);
        return unknown(flowOf(node.items.map(({ body }) => this.#branch(body, scope, input))));
      }
      case 'For':
      case 'Select':
        return this.#loop(node, scope, input);
      case 'While':
        return this.#repeat(scope, (round) =>
          unknown(this.#list(node.clause, round, input).flow | this.#list(node.body, round, input).flow),
        );
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update])
          if (part) this.#words.substitutionsIn(part, scope);
        return this.#repeat(scope, (round) => unknown(this.#list(node.body, round, input).flow));
      case 'Function': {
        const definition = this.#functions.get(node) ?? { node, source: this.#source, state: 'defined' };
        this.#functions.set(node, definition);
        scope.define(node.name.value, definition);
        return EMPTY;
      }
      case 'TestCommand':
      case 'ArithmeticCommand': {
        const text = this.#source.slice(node.pos, node.end);
        if (/['\\]/.test(text))
          judgeSubscript(new Invocation([], scope, input, text), valueOf(text.replaceAll('\\', '')));
        this.#words.substitutionsIn(node, scope);
        return EMPTY;
      }
    }
  }

  #pipeline({ commands, prefixes }: Pipeline, scope: Scope, input: Value): Value {
    if (commands.length === 1) {
      const output = this.#node(commands[0]!, scope, input);
      if (prefixes.some(({ type }) => type === 'Negation')) scope.doubtMoves();
      return output;
    }
    this.#forks++;
    let flowing = input;
    for (const command of commands) flowing = this.#node(command, scope.fork(), flowing);
    this.#forks--;
    return flowing;
  }

  /** Along a run of `&&`, each command has seen the one before succeed. After the run, it may have stopped anywhere. */
  #andOr({ commands, operators }: AndOr, scope: Scope, input: Value): Value {
    const outputs = [this.#node(commands[0]!, scope, input)];
    let branch = scope.fork();
    for (const [index, operator] of operators.entries()) {
      const command = commands[index + 1];
      const exits = operator === '||' && isExit(command);
      if (operator === '||' || operators[index - 1] === '||') {
        scope.join(branch);
        if (!exits) scope.doubtMoves();
        branch = scope.fork();
        branch.doubtMoves(scope.moves);
        scope.moves = [];
      }
      if (command) outputs.push(this.#node(command, branch, input));
      // After `cd a || exit`, the folder is sure.
      if (exits) branch.folders = scope.folders;
    }
    scope.join(branch);
    // Even `set -e` goes on after a failure that is not the last command's.
    if (scope.exitsOnError && !isChangeOfFolder(commands.at(-1))) scope.doubtMoves();
    return operators.includes('||') ? unknown(flowOf(outputs)) : concatenate(outputs);
  }

  #loop(node: For | Select, scope: Scope, input: Value): Value {
    const values: Value[] = [];
    for (const word of node.wordlist ?? []) this.#words.fields(word, scope, values);
    if (!node.wordlist) values.push(...(scope.get('@').items?.slice(0, 1000) ?? []));
    const rounds = scope.fork();
    const outputs = (values.length > 0 ? values : [UNKNOWN]).map((value) => {
      rounds.set(node.name.value, value);
      return this.#node(node.body, rounds, input);
    });
    scope.join(rounds);
    return unknown(flowOf(outputs));
  }

  /** A loop is read again with what its first round changed. It may change folder any number of times. */
  #repeat(scope: Scope, body: (round: Scope) => Value): Value {
    const round = scope.fork();
    const output = body(round);
    if (round.hasDiverged) {
      if (round.hasMoved) round.folders = [HOLE];
      body(round);
    }
    scope.join(round);
    return output;
  }

  /** Reads the command once for each value that its variables may have. */
  #command(node: Command, scope: Scope, input: Value): Value {
    const { choice, choices, folders } = scope;
    const outerSinks = this.#sinks;
    this.#sinks = [];
    this.#input = input;
    scope.choice = 0;
    scope.choices = 1;
    let output = this.#simple(node, scope, input);
    for (let other = 1; other < scope.choices; other++) {
      const branch = scope.fork();
      branch.choice = other;
      branch.folders = folders;
      output = unknown(output.flow | this.#simple(node, branch, input).flow);
      scope.join(branch);
    }
    for (const sink of this.#sinks) this.script(sink, scope.fork(), unknown(output.flow | input.flow));
    this.#sinks = outerSinks;
    scope.choice = choice;
    scope.choices = choices;
    return output;
  }

  #simple(node: Command, scope: Scope, input: Value): Value {
    const words: Value[] = [];
    if (node.name) this.#words.fields(node.name, scope, words);
    let hasRedirects = false;
    for (const item of node.suffix) {
      if (item.type === 'Word' && node.name?.text === 'export' && LOADS_SETTINGS.test(item.text)) {
        const loaded = scope.scan.findings.length;
        this.#words.fields(item, scope, words);
        scope.scan.keep({ findings: scope.scan.findings.splice(loaded) }, ({ id }) => id !== 'credential.read');
      } else if (item.type === 'Word') this.#words.fields(item, scope, words);
      else if (item.type !== 'Assignment') hasRedirects = true;
      else {
        const value = this.#assigned(item, scope);
        words.push({ ...value, value: `${item.name}=${value.value}`, text: item.text });
      }
    }
    scope.scan.budget.spend(node.end - node.pos);
    // Assignments before a program are for that program alone.
    const own = node.prefix.length > 0 && words.length > 0 ? scope.fork() : scope;
    const run = new Invocation(words, own, input, this.#source.slice(node.pos, node.end));
    for (const item of node.prefix) {
      if (item.type === 'Assignment') assign(run, item.name, this.#assigned(item, own));
      else hasRedirects = true;
    }
    const output = hasRedirects
      ? redirect(run, this.#redirects(node.redirects, scope), () => this.#run(run))
      : this.#run(run);
    if (own !== scope) {
      scope.choices = Math.max(scope.choices, own.choices);
      if (run.name === 'read' || run.name === 'eval') scope.join(own);
      scope.folders = own.folders;
      if (own.moves.length > 0) scope.moves = own.moves;
    }
    return output;
  }

  #assigned({ name, value, append, index }: Assignment, scope: Scope): Value {
    if (index) this.#words.substitutionsIn(index, scope);
    if (value.type === 'Word') {
      const assigned = this.#words.single(value, scope);
      if (index) return unknown(assigned.flow | scope.get(name).flow);
      return append ? joinValues([scope.get(name), assigned], '') : assigned;
    }
    const items = append ? [...(scope.get(name).items ?? [UNKNOWN])] : [];
    for (const element of value.elements) this.#words.fields(element, scope, items);
    return listOf(items, flowOf(items));
  }

  #run(run: Invocation): Value {
    const [program] = run.words;
    if (!program) return run.input;
    // The program of the same name is read too, since the definition may have been in a branch that did not run.
    const output = runCommand(run);
    const definition = run.scope.functionNamed(program.value);
    if (!definition) return output;
    if (definition.state !== 'running') return this.#call(definition, run.args, run.scope, run.input);
    if (this.#forks > 0 && run.args.length === 0) run.flag('system.break');
    return output;
  }

  #call(definition: ShellFunction, args: readonly Value[] | undefined, scope: Scope, input: Value): Value {
    const [source, forks] = [this.#source, this.#forks];

    [this.#source, this.#forks] = [definition.source, 0];
    definition.state = 'running';
    // Its variables may be local, so what it sets is only a possibility afterwards.
    const inner = scope.fork();
    inner.setArguments(args);
    const output = this.#node(definition.node.body, inner, input);
    inner.dropArguments();
    scope.join(inner);
    definition.state = 'called';
    [this.#source, this.#forks] = [source, forks];
    return output;
  }

  #redirects(nodes: readonly Redirection[], scope: Scope): Redirects {
    return nodes.flatMap((node): Redirects => {
      const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : undefined;
      if (node.type === 'HereDoc') {
        const { text, parts } = node.body;
        const plain = node.delimiter?.quoted || !text.includes('\\') ? text : text.replace(/\\([$`\\])/g, '$1');
        const target = parts ? this.#words.unsplit(parts, '<<', scope) : valueOf(plain, '<<');
        return [{ operator: '<<', descriptor, target }];
      }
      if (!node.target) return [];
      if (node.type === 'HereString')
        return [{ operator: '<<', descriptor, target: this.#words.single(node.target, scope) }];
      const targets: Value[] = [];
      this.#words.fields(node.target, scope, targets);
      return targets.map((target) => ({ operator: node.operator, descriptor, target }));
    });
  }
}

/** `exit`, or a block that ends in it. */
function isExit(node: PipelineNode | AndOr | undefined): boolean {
  if (node?.type === 'BraceGroup') return isExit(node.body.commands.at(-1)?.command);
  return node?.type === 'Command' && /^(?:exit|return|continue|break)$/.test(node.name?.text ?? '');
}

function isChangeOfFolder(node: PipelineNode | undefined): boolean {
  return node?.type === 'Command' && /^(?:cd|pushd)$/.test(node.name?.text ?? '');
}

/** What several commands print in turn. */
function concatenate(outputs: readonly Value[]): Value {
  if (outputs.length === 1) return outputs[0]!;
  const printed = outputs.filter((output) => output !== EMPTY);
  return printed.length > 1 && printed.every(({ value }) => value === HOLE)
    ? unknown(flowOf(printed))
    : joinValues(printed, '');
}
