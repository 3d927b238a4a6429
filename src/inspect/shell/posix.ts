import type { AndOr, Command, CompoundList, For, If, ParsedScript, Pipeline, PipelineNode, Select } from 'unbash';
import { COST, tooDeep } from '../limits.ts';
import { EMPTY, flowOf, HOLE, joinValues, UNKNOWN, unknown, type Value, valueOf } from '../value.ts';
import { runCommand } from './command.ts';
import { judgeSubscript } from './environment.ts';
import { Invocation } from './invocation.ts';
import { parseInPieces } from './parse.ts';
import { redirect } from './redirects.ts';
import type { Scope, ShellFunction } from './scope.ts';
import { type Host, SimpleCommands } from './simple-command.ts';

/** Follows a POSIX script's syntax tree, and gives what it prints. */
export function readPosix(source: string, scope: Scope, input: Value): Value {
  const walker = new Walker();
  const outputs: Value[] = [];
  parseInPieces(source, scope.scan.budget, (script, piece) => outputs.push(walker.script(script, scope, input, piece)));
  walker.readUncalledFunctions(scope);
  return concatenate(outputs);
}

class Walker implements Host {
  #source = '';
  readonly #functions = new Map<ShellFunction['node'], ShellFunction>();
  /** Above zero inside a pipeline or a background job. */
  #forks = 0;
  readonly #simple: SimpleCommands = new SimpleCommands(this);
  readonly #words = this.#simple.words;

  script(script: ParsedScript, scope: Scope, input: Value, source = script.source): Value {
    scope.scan.budget.spend(COST.script);
    const outer = this.#source;
    this.#source = source ?? outer;
    if (script.errors?.length) this.#syntaxError(script, scope);
    const output = this.#list(script, scope, input);
    this.#source = outer;
    return output;
  }

  textOf({ pos, end }: { pos: number; end: number }): string {
    return this.#source.slice(pos, end);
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
    budget.spend(COST.node);
    budget.enter();
    const output = node.type === 'Command' ? this.#simple.read(node, scope, input) : this.#compound(node, scope, input);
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
        const run = new Invocation([], scope, input, this.textOf(node));
        const redirects = this.#simple.redirects(node.redirects, scope);
        return redirect(run, redirects, () => this.#node(node.command, scope, run.input));
      }
      case 'If':
        return this.#conditional(node, scope, input);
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
        scope.scan.budget.spend(2 * COST.script);
        const definition = this.#functions.get(node) ?? { node, source: this.#source, state: 'defined' };
        this.#functions.set(node, definition);
        scope.define(node.name.value, definition);
        return EMPTY;
      }
      case 'TestCommand':
      case 'ArithmeticCommand': {
        const text = this.textOf(node);
        if (/['\\]/.test(text))
          judgeSubscript(new Invocation([], scope, input, text), valueOf(text.replaceAll('\\', '')));
        this.#words.substitutionsIn(node, scope);
        return EMPTY;
      }
    }
  }

  #conditional(node: If, scope: Scope, input: Value): Value {
    const outputs = [node, ...node.elif].flatMap(({ clause, then }, index) => {
      const tested = index === 0 ? this.#list(clause, scope, input) : this.#branch(clause, scope, input);
      // The body runs only if a `cd` in its test succeeded.
      const { moves } = scope;
      scope.moves = [];
      const output = this.#branch(then, scope, input);
      scope.doubtMoves([...moves, ...(scope.exitsOnError ? [] : scope.moves)]);
      return [tested, output];
    });
    return unknown(flowOf(outputs) | (node.else ? this.#branch(node.else, scope, input).flow : 0));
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

  run(run: Invocation): Value {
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
