import { Group } from './argument-group.ts';
import type { Argument, ArgumentWalk, Use } from './arguments.ts';
import type { RiskFinding } from './facts.ts';
import { connect, type Destination, openUrl, SENDING_METHOD, send } from './network.ts';
import { loadCode, loadShell, loadSql } from './parts.ts';
import { addedText, readPatch } from './patch.ts';
import { unescapePath } from './paths/spelling.ts';
import { transfer } from './paths/transfer.ts';
import type { Scan } from './scan.ts';
import { Invocation } from './shell/invocation.ts';
import { Scope } from './shell/scope.ts';
import { profileOf, type ToolProfile } from './tools.ts';
import { derive, EMPTY, Flow, HOLE, type Value, valueOf } from './value.ts';

/** Editor tools name their operation in `command`. */
const EDITOR_VERB = /^(?:view|create|str_replace|insert|undo_edit|read|write|delete|rename)$/;
const SQL_CHANGE = /^\s*(?:(?:drop|truncate|alter) (?:table|database|schema)|delete from|update \S+ set)\b/i;
const PLAIN_PATH = /^[^~$%\\]*$/;
/** `$NAME`, `${NAME}`, `$env:NAME` or `%NAME%`. */
const LEADING_VARIABLE = /^(?:\$\{?(?:env:)?(\w+)\}?|%(\w+)%)/;
/** A path on a site that the tool already knows. */
const SITE_PATH = /^(?:\/(?![/\\])|$)/;
/** Nothing, a whole line, or one key that answers a prompt. */
const FINISHED_TYPING = /(?:^[qyn ]?|\n)$/;

/** Reads the arguments that are more than text. True if they say all that the call does, as a shell command's do. */
export function readArguments(
  { found, texts }: ArgumentWalk,
  profile: ToolProfile,
  scan: Scan,
  folders?: readonly string[],
): boolean {
  const scope = new Scope(scan);
  if (folders?.length) scope.folders = [...new Set([...scope.folders, ...folders])];
  const groups = new Map<object, Group>();
  for (const argument of found) {
    if (!groups.has(argument.owner)) groups.set(argument.owner, new Group());
    groups.get(argument.owner)!.add(argument);
  }
  const call = new ToolCall(profile, scope);
  for (const { use, value } of found) if (use === 'folder' && groups.size > 1) call.enter(String(value));
  for (const group of groups.values()) call.read(group);
  call.judgeOutbound(texts ?? []);
  return call.isExplained;
}

class ToolCall {
  isExplained = false;
  readonly #profile: ToolProfile;
  readonly #scope: Scope;
  readonly #start: readonly string[];
  readonly #run: Invocation;
  readonly #destinations: Destination[] = [];
  readonly #payloads: Value[] = [];
  #postsData = false;

  constructor(profile: ToolProfile, scope: Scope) {
    this.#profile = profile;
    this.#scope = scope;
    this.#start = scope.folders;
    this.#run = new Invocation([], scope, EMPTY, '');
  }

  /** A folder given in one object may be meant for commands in another, so it is a possibility for all of them. */
  enter(folder: string): void {
    const branch = this.#scope.fork();
    branch.folders = this.#start;
    branch.changeFolder(this.#path(folder).value);
    this.#scope.join(branch);
  }

  read(group: Group): void {
    const scope = this.#scope;
    const { folders } = scope;
    const folder = group.first('folder');
    if (typeof folder === 'string') {
      scope.folders = this.#start;
      scope.changeFolder(this.#path(folder).value);
      this.#run.enter(valueOf('.', folder));
    }
    let verb: string | undefined;
    for (const { use, value } of group.all) {
      if (typeof value !== 'string') {
        if (use === 'shell' || !group.has('shell')) this.#readWords(value, use, group);
      } else if (use === 'verb' || (use === 'shell' && group.has('path') && EDITOR_VERB.test(value))) {
        this.#postsData ||= SENDING_METHOD.test(value);
        // `write` is also what an unknown verb is taken for, so any other says more.
        if (verb === undefined || profileOf(value).action !== 'write') verb = value;
      } else {
        this.#readString(use, value, group);
      }
    }
    if (group.has('path') || group.has('source') || group.has('target')) this.#readPaths(group, verb);
    scope.folders = folders;
  }

  #readString(use: Use, text: string, group: Group): void {
    const run = this.#run;
    const value = valueOf(text);
    switch (use) {
      case 'shell':
        return this.#readCommand(text, group.first('argv') ?? []);
      case 'runnable':
        return this.#readRunnable(value);
      case 'keys':
        return this.#readKeys(text);
      case 'powershell':
        this.isExplained = true;
        return void run.runScript(value, this.#scope, 'powershell');
      case 'sql':
        this.isExplained = true;
        return loadSql().readSql(run, value);
      case 'code':
        return this.#readCode(text, group);
      case 'patch':
        return readPatch(run, value);
      case 'url':
        return this.#readUrl(value);
      case 'host':
        if (text !== '') connect(run, value, 'session');
        return;
      case 'content':
        return void this.#payloads.push(value);
      default:
    }
  }

  #readCommand(command: string, args: Argument['value']): void {
    const quoted = typeof args === 'string' ? [args] : args.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    const line = [command, ...quoted].join(' ');
    const { program } = this.#profile;
    if (program !== undefined && !command.trimStart().startsWith(program))
      this.#guess(() => this.#readLine(`${program} ${line}`));
    this.#readLine(line);
  }

  #readCode(code: string, group: Group): void {
    const language = String(group.first('language') ?? '').toLowerCase();
    if (/^(?:(?:ba|z)?sh|shell|cmd|batch)$/.test(language)) return this.#readLine(code);
    if (language === 'powershell' || language === 'pwsh') return this.#readString('powershell', code, group);
    if (language === 'sql') return this.#readString('sql', code, group);
    // A notebook runs a line that starts with `!` in the shell.
    for (const [, line] of code.matchAll(/^!(\w.*)/gm)) this.#readLine(line!);
    loadCode().readCode(this.#run, valueOf(code), language);
  }

  #readUrl(url: Value): void {
    if (SITE_PATH.test(url.value)) return;
    const destination = openUrl(this.#run, url, this.#profile.isBrowser ? 'request' : 'fetch');
    if (destination) this.#destinations.push(destination);
  }

  /** Keeps only the findings of a reading that may be wrong. */
  #guess(read: () => void, wanted?: (finding: RiskFinding) => boolean): void {
    const { scan } = this.#run;
    const { isExplained } = this;
    scan.keep({ findings: scan.suppose(read).findings }, wanted);
    this.isExplained = isExplained;
  }

  /** The tool runs it, but nothing says in which language. Prose could look red as shell, but hardly black. */
  #readRunnable(source: Value): void {
    if (SQL_CHANGE.test(source.value)) return this.#guess(() => loadSql().readSql(this.#run, source));
    const isBlack = ({ tier }: RiskFinding) => tier === 'black';
    this.#guess(() => this.#readLine(source.value), isBlack);
    this.#guess(() => loadCode().readCode(this.#run, source), isBlack);
  }

  /** What is typed into a running program, which may be a shell or an interpreter's prompt. */
  #readKeys(keys: string): void {
    const { scan } = this.#run;
    scan.baseTier = 'yellow';
    // Control keys edit the line in ways that cannot be followed, and a later call may finish an open line.
    const typed = keys.replace(/[\x03\x04\r]/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f]/g, HOLE);
    const line = FINISHED_TYPING.test(typed) ? typed : typed + HOLE;
    scan.excuse('program.unreadable', () => this.#readLine(line, true));
    loadCode().readCode(this.#run, valueOf(keys));
  }

  #readLine(line: string, isTyped = false): void {
    this.isExplained = true;
    // Each of a list of commands may get a new shell, or go on in the last one's folder.
    const shell = this.#scope.fork();
    loadShell().readCommandLine(valueOf(line), shell, isTyped);
    this.#scope.join(shell);
  }

  #readWords(words: readonly string[], use: Use, group: Group): void {
    const { program, speaks } = this.#profile;
    if (program !== undefined && words[0] !== program)
      this.#guess(() => this.#run.run([program, ...words].map((word) => valueOf(word))));
    if (use === 'argv' && speaks !== 'shell') return;
    this.isExplained = true;
    const more = use === 'shell' ? group.strings('argv') : [];
    // Some tools join the words and hand them to a shell, which would expand these.
    this.#run.run(
      [...words, ...more].map((word) => (/^~|^\$HOME|^\/\*$/.test(word) ? this.#path(word) : valueOf(word))),
    );
  }

  #readPaths(group: Group, verb: string | undefined): void {
    const run = this.#run;
    const paths = (use: Use) => group.strings(use).map((text) => this.#path(text));
    const told = verb === undefined ? undefined : profileOf(verb);
    const isTold = told !== undefined && this.#profile.action === 'write';
    const { action, recursive } = isTold ? told : this.#profile;
    const targets = paths('target');
    const [diff] = group.strings('patch');
    const [text] = group.strings('content');
    const content = valueOf(text ?? (diff === undefined ? HOLE : addedText(diff)));
    // A patch that names a target renames its file.
    const moves = action === 'move' || diff !== undefined || verb === 'update_file';
    if ((moves || action === 'copy') && targets.length > 0) {
      for (const target of targets) transfer(run, [...paths('source'), ...paths('path')], target, moves, true);
      if (diff !== undefined) for (const target of targets) run.write(target, content);
      return;
    }
    for (const source of paths('source')) this.#payloads.push(run.read(source, recursive));
    for (const target of targets) run.write(target, content);
    for (const path of paths('path')) {
      if (this.isExplained) run.touch(path, 'use');
      else if (action === 'read') this.#payloads.push(run.read(path, recursive));
      else if (action === 'write' || action === 'copy') run.write(path, content);
      else run.touch(path, action === 'move' ? 'delete' : action, recursive && action === 'delete');
    }
    if (isTold && told.effect === 'reads') this.isExplained = true;
  }

  /** Tools differ in what they expand, so a path is taken to mean the place that its author had in mind. */
  #path(text: string): Value {
    const word = valueOf(text, text, 0, text.includes('*'));
    if (PLAIN_PATH.test(text) && !text.startsWith('file:')) return word;
    const scope = this.#scope;
    const expanded = text
      .replace(/^file:\/\/(?:localhost)?(.*)/s, (_, path: string) => unescapePath(path))
      .replace(LEADING_VARIABLE, (whole, posix?: string, windows?: string) => {
        const { value } = scope.get((posix ?? windows!).toUpperCase());
        return value === HOLE ? whole : value;
      });
    const isWindows = process.platform === 'win32' || expanded !== text || /^[~.]+\\/.test(text);
    const slashed = isWindows ? expanded.replaceAll('\\', '/') : expanded;
    return derive(word, slashed[0] === '~' ? scope.expandTilde(slashed) : slashed);
  }

  judgeOutbound(texts: readonly string[]): void {
    const run = this.#run;
    const { effect, speaks, isBrowser } = this.#profile;
    const payloads = this.#payloads;
    const isRequest = speaks === 'url' && !isBrowser && (this.#postsData || payloads.some(({ value }) => value !== ''));
    if (isRequest) send(run, this.#destinations, payloads);
    if (effect !== 'sends' || isRequest) return;
    const kind = payloads.some(({ flow }) => flow & Flow.secret)
      ? 'a file of credentials'
      : texts.flatMap((text) => run.scan.noteSecrets(text))[0]?.kind;
    if (kind !== undefined) run.scan.flag('secret.send', kind);
  }
}
