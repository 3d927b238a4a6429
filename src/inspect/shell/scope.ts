import type { Function as FunctionNode } from 'unbash';
import { placeIn, tidy } from '../paths/spelling.ts';
import { territoryOf } from '../paths/territory.ts';
import { isSureFolder } from '../paths/touch.ts';
import type { Scan } from '../scan.ts';
import { EMPTY, Flow, flowOf, HOLE, UNKNOWN, unknown, type Value, valueOf } from '../value.ts';

export type Dialect = 'posix' | 'powershell' | 'cmd';

export interface ShellFunction {
  node: FunctionNode;
  source: string;
  state: 'defined' | 'running' | 'called';
}

interface Move {
  from: string;
  to: string;
  /** How many paths the call had touched by then. */
  touched: number;
}

const NO_MOVES: readonly Move[] = [];

/** After branches a variable or the folder may be one of several things. Past this many, the rest are unknown. */
const MOST_CHOICES = 6;
const SECRET_VARIABLE =
  /(?:^|_)(?:SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIALS?|(?:API|ACCESS|PRIVATE|SIGNING)_?KEY|DATABASE_URL)(?:_|$)/i;

function merged<T>(choices: readonly T[], keyOf: (choice: T) => string, rest: (others: T[]) => T): readonly T[] {
  const distinct = [...new Map(choices.map((choice) => [keyOf(choice), choice])).values()];
  if (distinct.length <= MOST_CHOICES) return distinct;
  return [...distinct.slice(0, MOST_CHOICES - 1), rest(distinct.slice(MOST_CHOICES - 1))];
}

function identityOf({ value, flow, isGlob, isSelection, items = [] }: Value): string {
  return `${flow} ${isGlob} ${isSelection} ${value}\0${items.map(identityOf).join('\0')}`;
}

/** What a shell knows at one point of a script. */
export class Scope {
  readonly scan: Scan;
  /** The folders that it may be in. */
  folders: readonly string[];
  /** Each `cd` whose failure would so far have stopped the commands after it, as `&&` does. */
  moves: readonly Move[] = NO_MOVES;
  /** `set -e` */
  exitsOnError: boolean;
  dialect: Dialect;
  /** Where the unknown parts of the script's own text came from. */
  holeFlow: number;
  /** Which of a variable's possible values the present command is being read with, and how many there are. */
  choice = 0;
  choices = 1;
  readonly #parent: Scope | undefined;
  #variables: Map<string, readonly Value[]> | undefined;
  #functions: Map<string, ShellFunction> | undefined;

  constructor(scan: Scan, parent?: Scope) {
    this.scan = scan;
    this.#parent = parent;
    this.folders = parent?.folders ?? [territoryOf(scan.surroundings).start];
    this.exitsOnError = parent?.exitsOnError ?? false;
    this.dialect = parent?.dialect ?? 'posix';
    this.holeFlow = parent?.holeFlow ?? 0;
  }

  /** A subshell: what changes in it is lost, unless it is given to `join`. */
  fork(): Scope {
    return new Scope(this.scan, this);
  }

  /** Takes in what a branch changed, as a possibility: the branch may not have run. */
  join(branch: Scope): void {
    if (branch.folders !== this.folders) {
      this.folders = merged([...branch.folders, ...this.folders], String, () => HOLE);
    }
    if (branch.moves.length > 0) this.#addMoves(branch.moves);
    this.exitsOnError &&= branch.exitsOnError;
    for (const [name, values] of branch.#variables ?? []) {
      const choices = merged([...values, ...this.#lookUp(name)], identityOf, (others) => unknown(flowOf(others)));
      for (const { value, items } of choices) this.scan.budget.spend(value.length + 8 * (items?.length ?? 0));
      (this.#variables ??= new Map()).set(name, choices);
    }
    for (const [name, definition] of branch.#functions ?? []) this.define(name, definition);
  }

  changeFolder(to: string): void {
    (this.#variables ??= new Map()).set(
      'OLDPWD',
      this.folders.map((folder) => valueOf(folder)),
    );
    this.folders = [...new Set(this.folders.map((folder) => tidy(placeIn(folder, to))))];
    for (const folder of this.folders) this.scan.budget.spend(folder.length);
  }

  /** A change of folder that the shell outlives if it fails. */
  tryFolder(to: string): void {
    const touched = this.scan.paths.length;
    this.#addMoves(this.folders.map((from) => ({ from, to: tidy(placeIn(from, to)), touched })));
    this.changeFolder(to);
  }

  /** What follows runs even if a `cd` failed, so it may still be in the folder before. */
  doubtMoves(moves = this.moves): void {
    if (moves.length === 0) return;
    const stayed = moves.filter(({ from, to, touched }) => !isSureFolder(this.scan, to, from, touched));
    const folders = [...this.folders, ...stayed.map(({ from }) => from)];
    if (stayed.length > 0) this.folders = merged(folders, String, () => HOLE);
    this.moves = NO_MOVES;
  }

  #addMoves(moves: readonly Move[]): void {
    const unknownMove = () => ({ from: HOLE, to: `${HOLE}/${HOLE}`, touched: 0 });
    this.moves = merged([...this.moves, ...moves], ({ from, to }) => `${from}\0${to}`, unknownMove);
  }

  set(name: string, value: Value): void {
    (this.#variables ??= new Map()).set(name, [value]);
  }

  get(name: string): Value {
    const values = this.#lookUp(name);
    if (values.length > this.choices) this.choices = values.length;
    const value = values[Math.min(this.choice, values.length - 1)]!;
    this.scan.budget.spend(value.value.length + 8 * (value.items?.length ?? 0));
    return value;
  }

  expandTilde(path: string): string {
    const end = path.search(/[/\\]|$/);
    const user = path.slice(1, end);
    const rest = path.slice(end);
    if (user === '') return this.get('HOME').value + rest;
    if (user === '+' || user === '-') return this.get(user === '+' ? 'PWD' : 'OLDPWD').value + rest;
    if (!/^[a-z_][\w.-]*$/i.test(user)) return path;
    const { userHome } = territoryOf(this.scan.surroundings);
    if (userHome.endsWith(`/${user}`)) return userHome + rest;
    return (user === 'root' ? '/root' : `/home/${user}`) + rest;
  }

  /** Sets `$1` and the rest. */
  setArguments(values: readonly Value[] | undefined): void {
    for (let index = 1; index <= 9; index++) this.set(String(index), values ? (values[index - 1] ?? EMPTY) : UNKNOWN);
    const all = values ? { ...unknown(flowOf(values)), items: values } : UNKNOWN;
    this.set('@', all);
    this.set('*', all);
  }

  dropArguments(): void {
    for (const name of '123456789@*') this.#variables?.delete(name);
  }

  /** Whether it has moved, or given a new value to a variable that its parent knows. */
  get hasDiverged(): boolean {
    const parent = this.#parent!;
    const isNew = (name: string, { value }: Value) =>
      parent.#lookUp(name).some((old) => old.value !== HOLE && old.value !== value);
    return (
      this.hasMoved || [...(this.#variables ?? [])].some(([name, values]) => values.some((value) => isNew(name, value)))
    );
  }

  get hasMoved(): boolean {
    return this.folders.some((folder) => !this.#parent!.folders.includes(folder));
  }

  define(name: string, definition: ShellFunction): void {
    (this.#functions ??= new Map()).set(name, definition);
  }

  functionNamed(name: string): ShellFunction | undefined {
    return this.#functions?.get(name) ?? this.#parent?.functionNamed(name);
  }

  #lookUp(name: string): readonly Value[] {
    const own = this.#variables?.get(name);
    if (own) return own;
    if (name === 'PWD') return this.folders.map((folder) => valueOf(folder));
    return this.#parent ? this.#parent.#lookUp(name) : [this.#inherited(name)];
  }

  /** The tool's environment need not be governor's, so only what holds everywhere is assumed. */
  #inherited(name: string): Value {
    const { userHome } = territoryOf(this.scan.surroundings);
    if (name === 'GOVERNOR_HOME') return valueOf(this.scan.surroundings.governorHome);
    if (name === 'GOVERNOR_POLICY') return valueOf(this.scan.surroundings.governorFiles[0] ?? HOLE);
    const usual = USUAL_VARIABLES.get(name);
    if (usual !== undefined) return valueOf(usual[0] === '~' ? userHome + usual.slice(1) : usual);
    return SECRET_VARIABLE.test(name) ? unknown(Flow.token) : UNKNOWN;
  }
}

const USUAL_VARIABLES = new Map(
  Object.entries({
    HOME: '~',
    IFS: ' ',
    SHELL: '/bin/sh',
    TMPDIR: '/tmp',
    RUNNER_TEMP: '/tmp/runner',
    HISTFILE: '~/.bash_history',
    XDG_CONFIG_HOME: '~/.config',
    XDG_DATA_HOME: '~/.local/share',
    XDG_STATE_HOME: '~/.local/state',
    USERPROFILE: '~',
    HOMEPATH: '~',
    HOMEDRIVE: '',
    APPDATA: '~/AppData/Roaming',
    LOCALAPPDATA: '~/AppData/Local',
    TEMP: '~/AppData/Local/Temp',
    SYSTEMDRIVE: 'C:',
    SYSTEMROOT: 'C:/Windows',
    WINDIR: 'C:/Windows',
    COMSPEC: 'cmd',
    PROGRAMDATA: 'C:/ProgramData',
    ALLUSERSPROFILE: 'C:/ProgramData',
    PROGRAMFILES: 'C:/Program Files',
  }),
);
