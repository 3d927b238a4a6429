import { baseName, parentOf } from '../../paths/spelling.ts';
import { assign, judgeHelper, judgeRemoval, judgeSubscript, takeAssignments } from '../../shell/environment.ts';
import { type Invocation, STANDARD_INPUT } from '../../shell/invocation.ts';
import { optionParser, plainOptions } from '../../shell/options.ts';
import type { Dialect } from '../../shell/scope.ts';
import {
  derive,
  EMPTY,
  Flow,
  flowOf,
  HOLE,
  isKnown,
  joinValues,
  UNKNOWN,
  unknown,
  type Value,
  valueOf,
} from '../../value.ts';
import { type Family, short } from '../family.ts';

const readOptions = optionParser('a d n N p t u i');
const pagerOptions = optionParser('P pager');
const ESCAPE = /\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|([nt\\]))/gi;
/** A few characters of a secret, a setting about one, or a CI runner being told to hide it. */
const SHOWS_NO_SECRET = /\$\{\w+: ?(?:0?:\d|-\d)\}|_(?:FILE|PATH|DIR|NAME|ID|COUNT|LIMIT|URI)\b|::add-mask::/i;

function unescape(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, octal?: string, letter?: string) => {
    if (letter) return letter === 'n' ? '\n' : letter === 't' ? '\t' : letter;
    return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal!, 8));
  });
}

/** Letters spelled as numbers are an encoding. */
function escapeFlow(text: string): number {
  return /(?:\\x[67][\da-f]|\\0?1[4-7][0-7]){2}/i.test(text) ? Flow.decoded : 0;
}

function printedFlow(words: readonly Value[]): number {
  return words.some(({ flow, text }) => flow & Flow.token && !SHOWS_NO_SECRET.test(text)) ? Flow.printed : 0;
}

function echo(run: Invocation): void {
  const start = run.args.findIndex(({ value }) => !/^-[neE]+$/.test(value));
  const words = start < 0 ? [] : run.args.slice(start);
  const line = joinValues(words);
  const flags = run.args
    .slice(0, start)
    .map(({ value }) => value)
    .join('');
  const text = flags.includes('e') ? unescape(line.value) : line.value;
  const hasGlob = words.some(({ isGlob }) => isGlob);
  run.output = {
    ...line,
    flow: line.flow | printedFlow(words) | (text === line.value ? 0 : escapeFlow(line.value)),
    value: flags.includes('n') ? text : `${text}\n`,
    items: hasGlob ? words : line.items,
  };
  // A glob lists a folder.
  if (hasGlob) for (const word of words) if (word.isGlob) run.touch(word, 'list');
}

function printf(run: Invocation): void {
  const variable = run.args[0]?.value === '-v' ? run.args[1] : undefined;
  const [format = EMPTY, ...args] = run.args.slice(variable ? 2 : run.args[0]?.value === '--' ? 1 : 0);
  let text = '';
  let next = 0;
  do {
    run.scan.budget.spend(format.value.length);
    text += unescape(format.value).replace(/%[-\d.]{0,8}([a-z%])/gi, (_, kind: string) => {
      if (kind === '%') return '%';
      const { value } = args[next++] ?? EMPTY;
      return kind === 'b' ? unescape(value) : kind === 's' ? value : HOLE;
    });
  } while (next > 0 && next < args.length);
  const printed = valueOf(text, format.text, flowOf(run.args) | printedFlow(args) | escapeFlow(format.value));
  if (variable) {
    judgeSubscript(run, variable);
    assign(run, variable.value, printed);
  }
  run.output = variable ? EMPTY : printed;
}

export function changeFolder(run: Invocation, to: Value | undefined): void {
  const { scope } = run;
  const folder = to === undefined ? scope.get('HOME') : to.value === '-' ? scope.get('OLDPWD') : to;
  run.enter(folder);
  scope.tryFolder(scope.dialect === 'posix' ? folder.value : folder.value.replaceAll('\\', '/'));
  run.passThrough();
  run.output = EMPTY;
}

/** Runs a file as a script of the given shell, if this call has shown what is in it. */
export function runFile(run: Invocation, file: Value, scope = run.scope.fork(), dialect: Dialect = 'posix'): void {
  const isInput = STANDARD_INPUT.test(file.value);
  const content = isInput ? run.input : run.contentOf(file);
  run.touch(file, 'use');
  if (!content) return;
  if (content.value === HOLE && !isInput && !file.value.startsWith('/dev/fd/')) run.refusesCode(content);
  else run.output = run.runScript(content, scope, dialect);
}

function declare(run: Invocation): void {
  const options = plainOptions(run.args);
  const unexports = run.name === 'export' ? options.has('n') : run.args[0]?.value === '+x';
  for (const word of options.operands) {
    if (unexports) judgeRemoval(run, word, word.value.split('=')[0]);
    if (options.has('n') && run.name !== 'export') run.scope.set(word.value.split('=')[0]!, UNKNOWN);
    else if (word.items && word.value.endsWith(`=${HOLE}`)) run.scope.set(word.value.slice(0, -2), derive(word, HOLE));
    else takeAssignments(run, [word]);
  }
  run.output = options.operands.length === 0 ? unknown(Flow.secret) : EMPTY;
}

export const BUILTINS: Family = {
  readOnly: `echo printf pwd cd pushd popd dirs true false : test [ exit return break continue wait sleep shift set read type which
    whereis whatis apropos man info help basename dirname seq expr let date cal uname whoami id groups who w last uptime nproc arch
    tty clear locale free ps pgrep pidof pstree top lsof lscpu lsblk vmstat printenv export declare typeset local readonly unset
    shopt umask ulimit jobs hostname getconf yes history getent netstat ss`,
  readers: {
    echo,
    printf,
    'test [ let read unset declare typeset local wait'(run) {
      for (const word of run.args) judgeSubscript(run, word);
    },
    'cd chdir pushd': (run) => changeFolder(run, plainOptions(run.args).operands[0]),
    popd: (run) => changeFolder(run, valueOf('-')),
    pwd(run) {
      run.output = run.scope.get('PWD');
    },
    'true false : sleep test [ exit return wait'(run) {
      run.output = EMPTY;
    },
    'basename dirname'(run) {
      const [path] = run.args;
      if (!path || run.args.length > 1) return;
      if (run.name === 'basename') run.output = derive(path, baseName(path.value));
      else if (path.value.includes('/') || isKnown(path)) run.output = derive(path, parentOf(path.value));
      // A script's own folder is in the project, as far as anyone can tell.
      else if (/\$\{?(?:0|BASH_SOURCE)/.test(path.text)) run.output = valueOf(`./${HOLE}`);
    },
    type(run) {
      // In cmd it prints a file.
      if (run.args.some(({ value }) => value.includes('.'))) run.scan.looksLikeWindows = true;
    },
    history(run) {
      const options = plainOptions(run.args);
      if (options.has('w', 'a')) for (const file of options.operands) run.write(file);
    },
    man(run) {
      for (const pager of pagerOptions(run.args).values('P', 'pager', 'html')) judgeHelper(run, pager);
    },
    'which whereis'(run) {
      if (run.args.length === 1) run.output = derive(run.args[0]!, `/usr/bin/${run.args[0]!.value}`);
    },
    'export declare typeset local readonly': declare,
    unset(run) {
      for (const name of plainOptions(run.args).operands) {
        judgeRemoval(run, name);
        run.scope.set(name.value, EMPTY);
      }
    },
    set(run) {
      // In cmd it sets a variable.
      if (/^\w+=/.test(run.args[0]?.value ?? '')) run.scan.looksLikeWindows = true;
      const start = run.args.findIndex(({ value }) => value === '--');
      if (start >= 0) run.scope.setArguments(run.args.slice(start + 1));
      else if (run.args[0] && !/^[-+]/.test(run.args[0].value)) run.scope.setArguments(run.args);
      const flags = joinValues(start < 0 ? run.args : run.args.slice(0, start)).value;
      const sign = [...flags.matchAll(/(?:^| )([-+])(?:[a-zA-Z]{0,9}e|[a-zA-Z]{0,9}o errexit)/g)].at(-1)?.[1];
      if (sign) run.scope.exitsOnError = sign === '-';
      run.output = run.args.length === 0 ? unknown(Flow.secret) : EMPTY;
    },
    shift(run) {
      run.scope.setArguments(run.scope.get('@').items?.slice(Number(run.args[0]?.value ?? 1)));
    },
    'read mapfile readarray getopts'(run) {
      const { input } = run;
      const options = readOptions(run.args);
      const isOneLine =
        options.operands.length <= 1 && isKnown(input) && input.value !== '' && !input.value.trimEnd().includes('\n');
      const line =
        input.items?.length === 1
          ? input.items[0]!
          : isOneLine
            ? derive(input, input.value.trim())
            : unknown(input.flow);
      for (const { value } of [valueOf('REPLY'), ...options.operands, ...options.values('a')])
        run.scope.set(value, line);
      run.output = EMPTY;
    },
    printenv(run) {
      const [name] = plainOptions(run.args).operands;
      run.output = name ? { ...run.scope.get(name.value), text: `$${name.value}` } : unknown(Flow.secret);
      if (run.output.flow & Flow.token) run.flag('credential.read', name);
    },
    eval(run) {
      run.passThrough();
      run.output = run.runScript(run.args, run.scope);
    },
    'source .'(run) {
      if (run.args[0]) runFile(run, run.args[0], run.scope);
    },
    trap(run) {
      const [action] = plainOptions(run.args).operands;
      if (action && run.args.length > 1 && action.value !== '-')
        (run.scan.traps ??= []).push(() => run.runScript(action));
    },
    alias(run) {
      for (const word of run.args) {
        const equals = word.value.indexOf('=');
        // Whatever later follows the alias is added to it.
        if (equals > 0 && !/^[\w-]+=\w+=\w*$/.test(word.value))
          run.runScript(derive(word, `${word.value.slice(equals + 1).replace(/[;&\s]{1,9}$/, '')} ${HOLE}`));
      }
    },
    // These two print shell code that only sets up the environment, and is made to be given to `eval`.
    'kubectl gh npm docker'(run) {
      if (run.args[0]?.value === 'completion') run.output = EMPTY;
    },
    'ssh-agent dircolors pyenv rbenv nodenv direnv fnm starship zoxide mise opam brew conda minikube'(run) {
      const prints =
        /^(?:ssh-agent|dircolors)$/.test(run.name) ||
        run.args.some(({ value }) => /^(?:(?:virtualenv-)?init|hook|env|shellenv|activate|docker-env)$/.test(value));
      if (prints) run.output = EMPTY;
    },
  },
  rules: [
    ['log.erase', 'history', short('c')],
    ['log.erase', 'set', '\\+o', 'history'],
    ['program.hidden', 'hash', '-p'],
    ['program.hidden', 'enable', '-f'],
    ['credential.dump', 'getent', 'g?shadow'],
    ['system.change', 'date', '-s|--set(?:=.*)?'],
  ],
};
