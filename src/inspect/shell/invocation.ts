import type { CommandFact, RiskFinding } from '../facts.ts';
import type { FindingId } from '../findings.ts';
import { COST } from '../limits.ts';
import { loadShell } from '../parts.ts';
import type { Action } from '../paths/action.ts';
import { kindOnDisk } from '../paths/links.ts';
import { placeIn, tidy } from '../paths/spelling.ts';
import { TouchedPath } from '../paths/touch.ts';
import { judgePlanted } from '../planted.ts';
import type { Scan } from '../scan.ts';
import { EMPTY, Flow, isKnown, joinValues, unknown, type Value } from '../value.ts';
import type { Dialect, Scope } from './scope.ts';

const NOT_A_FILE = /^(?:\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)|\/proc\/self\/fd\/\d|-|)$/;
export const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
/** A program of this name anywhere else may be anything, so it is never green or transparent. */
const SYSTEM_PROGRAM = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\/[^/]+$/;

/** One command as a program's reader sees it, or a tool's arguments if it has no words. */
export class Invocation {
  readonly words: readonly Value[];
  readonly args: readonly Value[];
  /** The program in lower case, without its folder or `.exe`. */
  readonly name: string;
  readonly scope: Scope;
  readonly scan: Scan;
  readonly fact: CommandFact;
  input: Value;
  /** What it prints, if its reader knows. Otherwise anything that it was given or has read may come out. */
  output: Value | undefined;
  /** Where all that it has read or fetched came from. */
  flow = 0;
  #positions: Map<string, number> | undefined;
  #flagged: Map<FindingId, Set<unknown>> | undefined;

  constructor(words: readonly Value[], scope: Scope, input: Value, text?: string) {
    this.words = words;
    this.args = words.slice(1);
    this.name = programName(words[0]?.value ?? '');
    this.scope = scope;
    this.scan = scope.scan;
    this.input = input;
    this.fact = {
      words: words.map((word) => (isKnown(word) ? word.value : null)),
      text: text ?? words.map((word) => word.text).join(' '),
      transparent: false,
      wrapper: this.scan.wrapper,
    };
  }

  /** Reports a finding, and the words that earn it. */
  flag(id: FindingId, ...risky: (Value | undefined)[]): void {
    this.report(id, this.fact.text, risky);
  }

  report(
    id: FindingId,
    evidence: string,
    risky: readonly (Value | undefined)[],
    source?: Pick<RiskFinding, 'path' | 'host'>,
  ): void {
    const cause = source ? evidence : risky[0];
    const causes = (this.#flagged ??= new Map()).get(id) ?? new Set();
    if (causes.has(cause)) return;
    this.#flagged.set(id, causes.add(cause));
    if (this.words.length === 0) return this.scan.flag(id, evidence, source);
    const positions = (this.#positions ??= new Map(this.words.map(({ text }, index) => [text, index])));
    const indexes = risky.flatMap((word) => (word ? [positions.get(word.text)] : []));
    // What comes from a redirection or a pipe is not among the words, so no pattern of words spells it out.
    const riskyWords = indexes.every((index) => index !== undefined) ? [...new Set([0, ...indexes])] : undefined;
    this.scan.flag(id, evidence, { ...source, command: this.fact, riskyWords });
  }

  /** Notes a path, judges it, and gives the findings that it earned. */
  touch(word: Value, action: Action, recursive = false, content?: Value): FindingId[] {
    if (NOT_A_FILE.test(word.value)) return [];
    const earned: FindingId[] = [];
    for (const folder of this.scope.folders) {
      const path = new TouchedPath(
        placeIn(folder, this.#slashed(word.value)),
        folder.includes('*') ? { ...word, isGlob: true } : word,
        action,
        recursive,
      );
      this.scan.budget.spend(path.cost);
      this.scan.paths.push(path);
      if (path.access === 'write') this.scan.baseTier = 'yellow';
      for (const found of path.judge(this.scan)) {
        const id = content ? judgePlanted(found, path.path ?? '', content, this) : found;
        earned.push(id);
        this.report(id, word.isGlob || path.path === null ? word.text : path.path, [word], { path });
      }
    }
    return earned;
  }

  /** Going to a folder touches nothing in it, but governor's home is not to be entered. */
  enter(folder: Value): void {
    this.scan.keep({ findings: this.scan.suppose(() => this.touch(folder, 'list')).findings });
  }

  /** Gives the file's content, as far as it is known. */
  read(word: Value, recursive = false): Value {
    if (STANDARD_INPUT.test(word.value)) return this.input;
    const isSecret = this.touch(word, 'read', recursive).some((id) => id.startsWith('credential.'));
    const content =
      this.contentOf(word) ?? unknown(NOT_A_FILE.test(word.value) ? 0 : Flow.file | (isSecret ? Flow.secret : 0));
    this.flow |= content.flow;
    return content;
  }

  /** What this call has put in a file. */
  contentOf(word: Value): Value | undefined {
    const content = this.scan.files?.get(this.resolve(word));
    if (content) this.scan.budget.spend(content.value.length);
    return content;
  }

  write(word: Value, content: Value = unknown(this.flow), { appends = false, recursive = false } = {}): void {
    this.touch(word, 'write', recursive, content);
    if (NOT_A_FILE.test(word.value)) return;
    const files = (this.scan.files ??= new Map());
    const path = this.resolve(word);
    const before = appends ? files.get(path) : undefined;
    files.set(
      path,
      before ? { ...content, value: before.value + content.value, flow: before.flow | content.flow } : content,
    );
  }

  kindOnDisk(word: Value): 'file' | 'folder' | undefined {
    this.scan.budget.spend(2 * COST.lookUp);
    return kindOnDisk(this.resolve(word));
  }

  resolve(word: Value): string {
    return tidy(placeIn(this.scope.folders[0]!, this.#slashed(word.value)));
  }

  /** Reads the command that this one runs. */
  run(words: readonly Value[], scope = this.scope.fork(), input = this.input): Value {
    if (words.length === 0) return EMPTY;
    return this.#wrap(() => loadShell().runCommand(new Invocation(words, scope, input)));
  }

  /** Reads the script that this one runs. */
  runScript(source: Value | readonly Value[], scope = this.scope.fork(), dialect: Dialect = 'posix'): Value {
    const script = 'value' in source ? source : joinValues(source);
    return this.#wrap(() => loadShell().readScript(dialect, script, scope, script === this.input ? EMPTY : this.input));
  }

  #wrap(read: () => Value): Value {
    const outer = this.scan.wrapper;
    if (this.words.length > 0) this.scan.wrapper = this.fact;
    const output = read();
    this.scan.wrapper = outer;
    this.flow |= output.flow;
    return output;
  }

  /** Flags code that came from where code should not, and says whether it did. */
  refusesCode({ flow }: Value): boolean {
    if (flow & Flow.socket) this.flag('shell.remote');
    else if (flow & Flow.downloaded) this.flag('code.downloaded');
    else if (flow & Flow.decoded) this.flag('code.decoded');
    else return false;
    return true;
  }

  /** It adds nothing to the command that it runs, and needs no allow of its own. */
  passThrough(): void {
    this.fact.transparent = isTrusted(this.words[0]!.value);
  }

  #slashed(path: string): string {
    return this.scope.dialect === 'posix'
      ? path
      : path
          .replace(/^\\(?!\\)/, 'C:/')
          .replaceAll('\\', '/')
          .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '');
  }
}

export function isTrusted(program: string): boolean {
  return !program.includes('/') || SYSTEM_PROGRAM.test(program);
}

function programName(word: string): string {
  if (/^[a-z0-9_-]*$/.test(word)) return word;
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase();
  return name.replace(/\.(?:exe|com|cmd|bat)$/, '');
}
