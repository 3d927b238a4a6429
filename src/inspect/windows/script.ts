import { COST, checkWords, LIMITS } from '../limits.ts';
import { loadShell } from '../parts.ts';
import { runCommand } from '../shell/command.ts';
import { assign } from '../shell/environment.ts';
import { Invocation } from '../shell/invocation.ts';
import { type Redirects, redirect } from '../shell/redirects.ts';
import type { Scope } from '../shell/scope.ts';
import { derive, EMPTY, flowOf, HOLE, joinValues, listOf, UNKNOWN, unknown, type Value, valueOf } from '../value.ts';
import { callMethod, judgeExpression } from './dotnet.ts';
import { type Token, Tokenizer } from './tokens.ts';

const KEYWORD =
  /^(?:if|elseif|else|foreach|for|while|do|until|switch|try|catch|finally|function|filter|param|begin|process|end|rem|::.*)$/i;
const METHOD = /(?:\.|::)(\w+)$/;
const CONSTANTS = new Map(
  Object.entries({
    TRUE: '$true',
    FALSE: '$false',
    NULL: '/dev/null',
    PSSCRIPTROOT: '.',
    CD: '.',
    TMP: '~/AppData/Local/Temp',
    PROFILE: '~/Documents/PowerShell/profile.ps1',
  }),
);

/** Follows a PowerShell or cmd script, by the scope's dialect, and gives what it prints. */
export function readWindows(source: string, scope: Scope, input: Value): Value {
  const reader = new Reader(source, scope);
  let flow = 0;
  // A stray closing bracket ends a block, but not the script.
  for (;;) {
    const output = reader.block(input);
    if (reader.isDone) return flow === 0 ? output : unknown(flow | output.flow);
    flow |= output.flow;
  }
}

class Reader {
  readonly #source: string;
  readonly #scope: Scope;
  readonly #tokens: Tokenizer;
  #token: Token | undefined;

  constructor(source: string, scope: Scope) {
    this.#source = source;
    this.#scope = scope;
    this.#tokens = new Tokenizer(source, scope.dialect === 'cmd');
    this.#token = this.#tokens.next();
  }

  get isDone(): boolean {
    return this.#token === undefined;
  }

  #accept(kind: Token['kind']): Token | undefined {
    const token = this.#token;
    if (token?.kind !== kind) return undefined;
    this.#scope.scan.budget.spend(COST.word + token.pieces.length);
    this.#token = this.#tokens.next();
    return token;
  }

  /** Statements up to a closing bracket or the end. */
  block(input: Value): Value {
    let outputs: Value[] = [];
    while (this.#token && !this.#accept('close')) {
      const end = this.#accept('end');
      if (end && end.text !== '&&') this.#scope.doubtMoves();
      if (end) continue;
      const output = this.#pipeline(input);
      if (output !== EMPTY) outputs.push(output);
      if (outputs.length > LIMITS.statementWords) outputs = [unknown(flowOf(outputs))];
    }
    return outputs.length > 1 ? listOf(outputs, flowOf(outputs)) : (outputs[0] ?? EMPTY);
  }

  #pipeline(input: Value): Value {
    const { budget } = this.#scope.scan;
    budget.enter();
    let flowing = this.#statement(input);
    while (this.#accept('pipe')) {
      while (this.#token?.text.trim() === '') this.#accept('end');
      flowing = this.#statement(flowing);
    }
    budget.leave();
    return flowing;
  }

  #statement(input: Value): Value {
    const scope = this.#scope;
    scope.scan.budget.spend(COST.node);
    const start = this.#token?.start;
    const isCalled = this.#accept('call') !== undefined;
    const first = this.#token;
    const words: Value[] = [];
    const redirects: Redirects = [];
    const here = () => new Invocation([], scope, input, this.#source.slice(start, this.#token?.start).trim());
    for (let token; (token = this.#token) && /^(?:word|open|redirect|assign)$/.test(token.kind); ) {
      this.#accept(token.kind);
      checkWords(words.length + redirects.length);
      if (token.kind === 'redirect') {
        redirects.push(...this.#redirect(token));
      } else if (token.kind === 'assign') {
        if (words.length === 1) return this.#assignment(first!, here, input);
      } else if (words.length === 1 && first!.text[0] === '$' && token.text.toLowerCase() === 'in') {
        return this.#assignment(first!, here, input, true);
      } else if (token.kind === 'open') {
        this.#group(token, words, input, here);
      } else if (token.isGlued && words.length > 0 && /^[.\\/]|^::/.test(token.text)) {
        words.push(this.#extend(words.pop()!, token));
      } else {
        words.push(this.#expand(token));
      }
    }
    const text = this.#source.slice(start, this.#token?.start).trim();
    const command = this.#unaliased(this.#commandOf(words, first, isCalled) ?? []);
    const run = new Invocation(command, scope, input, text);
    return redirect(run, redirects, () => (command.length > 0 ? runCommand(run) : evaluate(run, words)));
  }

  #unaliased(command: readonly Value[]): readonly Value[] {
    const alias = command[0] && this.#scope.get(`alias ${command[0].value.toLowerCase()}`);
    return alias && alias.value !== HOLE ? command.with(0, alias) : command;
  }

  #redirect({ text }: Token): Redirects {
    const word = text.includes('&') ? undefined : this.#accept('word');
    const target = word && this.#expand(word);
    if (!target || target.value.toLowerCase() === 'nul') return [];
    return [{ operator: text.replace(/^[\d*]/, ''), descriptor: text[0] === '2' ? 2 : undefined, target }];
  }

  /** Adds a member to what came before, or the rest of a path that began with `$( )`. */
  #extend(owner: Value, token: Token): Value {
    const rest = /^[\\/]/.test(token.text) ? this.#expand(token).value : '';
    return { ...owner, value: owner.value + rest, text: owner.text.slice(-200) + token.text };
  }

  #assignment(target: Token, here: () => Invocation, input: Value, isLoop = false): Value {
    const all = this.#pipeline(input);
    const value = isLoop && all.items?.length === 1 ? all.items[0]! : all;
    const variable = target.pieces.find((piece) => typeof piece === 'object' && 'variable' in piece)?.variable;
    if (variable === undefined) return value;
    assign(here(), variable, value);
    return EMPTY;
  }

  #group(open: Token, words: Value[], input: Value, here: () => Invocation): void {
    // A block after a pipe sees each item as `$_`.
    if (open.text === '{') this.#scope.set('_', input.items?.[0] ?? input);
    const inner = this.block(open.text === '{' ? input : EMPTY);
    const owner = open.isGlued && open.text === '(' ? words.at(-1) : undefined;
    const method = owner && METHOD.exec(owner.text)?.[1];
    if (owner && method)
      words[words.length - 1] = callMethod(here(), owner, method.toLowerCase(), inner.items ?? [inner]);
    else words.push({ ...inner, text: open.text === '{' ? '{…}' : '(…)' });
  }

  /** The words of the command, or undefined if the statement is an expression or a keyword's. */
  #commandOf(words: readonly Value[], first: Token | undefined, isCalled: boolean): readonly Value[] | undefined {
    const [head] = words;
    if (!head || !first) return undefined;
    if (head.value === '.' || isCalled) {
      const called = head.value === '.' ? words.slice(1) : words;
      return called[0]?.text === '{…}' ? undefined : called;
    }
    if (KEYWORD.test(head.value)) return bodyOf(words);
    if (first.kind === 'open') return undefined;
    const isQuotedProgram = /\.(?:exe|bat|cmd)$/i.test(head.value) && words.length > 1;
    return this.#scope.dialect === 'cmd' || isQuotedProgram || !/^(?:[$'"[@!-]|\d+(?:$|\.))/.test(first.text)
      ? words
      : undefined;
  }

  #expand({ pieces, text }: Token): Value {
    const scope = this.#scope;
    const parts = pieces.map((piece) => {
      if (typeof piece === 'string') return valueOf(piece, piece, piece.includes(HOLE) ? scope.holeFlow : 0);
      if ('script' in piece) return loadShell().readScript('powershell', valueOf(piece.script), scope, EMPTY);
      const constant = CONSTANTS.get(piece.variable);
      return constant === undefined ? scope.get(piece.variable) : valueOf(constant);
    });
    // `$file.FullName` is the file, as far as this reading goes.
    const isMember = parts.length === 2 && text[0] === '$' && /^\.[\w.]+$/.test(parts[1]!.value);
    const joined = isMember ? parts[0]! : joinValues(parts, '');
    const value = joined.value[0] === '~' ? scope.expandTilde(joined.value) : joined.value;
    return { ...joined, value, text, isGlob: joined.isGlob || value.includes('*') };
  }
}

/** The command in cmd's `for … do command` and `if [not] exist path command`. */
function bodyOf(words: readonly Value[]): readonly Value[] | undefined {
  const lower = words.map(({ value }) => value.toLowerCase());
  const test = lower.findIndex((word) => /^(?:exist|defined|errorlevel|equ|neq)$|==/.test(word));
  let start = 0;
  if (lower[0] === 'for') start = lower.indexOf('do') + 1;
  else if (lower[0] === 'if' && test > 0) start = test + (lower[test]!.includes('==') ? 1 : 2);
  return start > 0 && words[start]?.text !== '(…)' ? words.slice(start) : undefined;
}

/** The value of a statement that is no command: one term, terms joined by `+`, or a list of them. */
function evaluate(run: Invocation, words: readonly Value[]): Value {
  judgeExpression(run, words);
  if (words.length <= 1) return words[0] ?? EMPTY;
  const terms = words.filter(({ text }) => text !== '+');
  if (terms.length < words.length) return joinValues(terms, '');
  if (!words.some(({ text }) => /^-[a-z]+$/i.test(text))) return listOf(words, flowOf(words));
  return derive(words.find(({ flow }) => flow !== 0) ?? UNKNOWN, HOLE);
}
