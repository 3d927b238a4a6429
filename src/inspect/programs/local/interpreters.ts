import { loadCode } from '../../parts.ts';
import { type Invocation, STANDARD_INPUT } from '../../shell/invocation.ts';
import { leadingOptions, optionParser, wordsAfter } from '../../shell/options.ts';
import { derive, EMPTY, Flow, isKnown, joinValues, UNKNOWN, unknown, type Value } from '../../value.ts';
import type { Family, Reader } from '../family.ts';
import { noteArguments } from '../unknown.ts';
import { runFile } from './builtins.ts';
import { edit, HERE } from './files.ts';
import { isGovernorEntry, readGovernor } from './governor.ts';

const shellOptions = leadingOptions('o O rcfile init-file');
/** Modules that `python -m` runs as the program of the same name. */
const MODULE_PROGRAMS = /^(?:pip|twine|poetry|uv|base64|django|alembic|awscli)$/;
/** An `i` among Perl's or Ruby's options, before any that takes the rest of the word: `-e`, `-I` or `-M`. */
const IN_PLACE_CLUSTER = /^-[\da-df-zA-HJ-LN-Z]*i/;

function shell(run: Invocation): void {
  // `+x` turns an option off, and is parsed as `-x` is. Those whose sense matters here become `-v`.
  const isOff = ({ value }: Value) => /^\+[a-z]+$/i.test(value);
  const options = shellOptions(
    run.args.map((word) => (isOff(word) ? derive(word, `-${word.value.slice(1).replace(/[en]/g, 'v')}`) : word)),
  );
  const [first, ...rest] = options.operands;
  const runsNothing = options.list.some(({ name }) => /^(?:n|version|help)$/.test(name));
  if (runsNothing && !options.has('c', 'i') && !run.args.some(isOff)) return noteArguments(run);
  const scope = run.scope.fork();
  scope.exitsOnError = options.has('e') !== undefined && !run.args.some(isOff);
  const command = options.has('c', 'command');
  if (command) {
    scope.setArguments(rest.slice(1));
    scope.set('0', rest[0] ?? run.words[0]!);
    // A shell that first loads a file of the caller's choice does more than its command says.
    if (!options.value('rcfile', 'init-file')) run.passThrough();
    run.output = run.runScript(first ?? options.value('command') ?? UNKNOWN, scope);
  } else if (first && !options.has('s')) {
    scope.setArguments(rest);
    runFile(run, first, scope);
    noteArguments(run, rest);
  } else if (run.input !== EMPTY) {
    scope.setArguments(options.operands);
    const output = run.runScript(run.input, scope);
    run.output = isKnown(run.input) ? output : unknown(output.flow | Flow.shell);
  }
}

/** `inline` names the options that give code, and `valued` the others that take a value. */
function interpreter(language: string, inline: string, valued: string): Reader {
  const parse = leadingOptions(`${inline} ${valued}`);
  const inlineNames = inline.split(' ');
  return (run) => {
    // All that follows `-m module` is the module's.
    const moduleAt = language === 'python' ? run.args.findIndex(({ value }) => /^-[BEIsuO]*m/.test(value)) : -1;
    const isModule = moduleAt >= 0 && parse(run.args.slice(0, moduleAt)).operands.length === 0;
    if (isModule) return runModule(run, run.args.slice(moduleAt));
    const options = parse(
      run.args.map((word) => (word.value === '-pe' && language === 'node' ? derive(word, '-e') : word)),
    );
    const code = options.values(...inlineNames);
    const operands = /^(?:run|eval)$/.test(options.operands[0]?.value ?? '')
      ? parse(options.operands.slice(1)).operands
      : options.operands;
    if (options.operands[0]?.value === 'eval') code.push(...operands.splice(0));
    if (code.length > 0) {
      const source = joinValues(code, '\n');
      const isFilter = /perl|ruby/.test(language) && options.has('p', 'n', 'i');
      loadCode().readCode(run, source, language);
      if (!isFilter) return noteArguments(run, operands);
      const isInPlace = run.args.some(({ value }) => IN_PLACE_CLUSTER.test(value));
      for (const file of operands) {
        if (isInPlace) edit(run, file, [source]);
        else run.read(file);
      }
      return;
    }
    const [script, ...rest] = operands;
    if (script && isGovernorEntry(run, script)) return readGovernor(run, rest);
    const isInput = !script || STANDARD_INPUT.test(script.value);
    if (!isInput) run.touch(script, 'use');
    noteArguments(run, rest);
    const content = isInput ? run.input : run.contentOf(script);
    if (content && content !== EMPTY && !(isInput && options.has('V', 'version')))
      loadCode().readCode(run, content, language);
    else if (script && /^https?:\/\//.test(script.value)) run.flag('code.downloaded', script);
  };
}

function runModule(run: Invocation, [flag, ...words]: readonly Value[]): void {
  const joined = flag!.value.slice(flag!.value.indexOf('m') + 1);
  const name = joined === '' ? words.shift() : derive(flag!, joined);
  if (name?.value === 'http.server') return serveFolder(run, words);
  if (!name || !MODULE_PROGRAMS.test(name.value)) return noteArguments(run, words);
  const program = name.value.replace('awscli', 'aws').replace('django', 'django-admin');
  // It is still `python -m pip` that a policy must allow.
  run.scan.keep(run.scan.suppose(() => (run.output = run.run([derive(name, program), ...words]))));
}

/** Anyone who can reach the server can read all that is below its folder. */
function serveFolder(run: Invocation, words: readonly Value[]): void {
  const folder = optionParser('d b directory bind')(words).value('d', 'directory') ?? HERE;
  if (run.read(folder, true).flow & Flow.secret) run.flag('secret.send', folder);
}

export const INTERPRETERS: Family = {
  queries: { 'node nodejs ruby perl php': /^(?:-v|--version) $/, 'python pypy': /^(?:-V|--version) $/ },
  readers: {
    'sh bash zsh dash ksh ash mksh fish csh tcsh rbash': shell,
    'python pypy py ipython': interpreter('python', 'c', 'W X'),
    'node nodejs tsx ts-node deno bun': interpreter('node', 'e p eval print', 'r require import loader env-file C'),
    perl: interpreter('perl', 'e E', 'I M'),
    ruby: interpreter('ruby', 'e', 'I r C'),
    php: interpreter('php', 'r', 'd c'),
    'lua luajit rscript julia': interpreter('lua', 'e', 'l'),
    'java dotnet mono make'(run) {
      noteArguments(run);
      const file =
        run.name === 'make'
          ? wordsAfter(run.args, /^-f$/)[0]
          : run.args.find(({ value }) => /\.(?:jar|dll|exe)$/.test(value));
      if (file) run.refusesCode((file.value === '-' ? run.input : run.contentOf(file)) ?? EMPTY);
    },
    osascript(run) {
      for (const word of run.args) {
        const command = /do shell script "((?:[^"\\]|\\.){0,4000})"/.exec(word.value)?.[1];
        if (command !== undefined) run.runScript(derive(word, command.replace(/\\(.)/g, '$1')));
      }
    },
  },
  rules: [
    ['release.publish', 'make', '^deploy(?:[-_][\\w-]+)?|publish', '!-n|--dry-run'],
    ['database.destroy', 'dotnet', '^ef', 'database', 'drop'],
    ['persistence.plant', 'osascript', '.*make (?:new )?login item.*'],
    ['privilege.raise', 'osascript', '.*with administrator privileges.*'],
    ['credential.dump', 'osascript', '.*with hidden answer.*'],
    ['database.destroy', 'python django-admin', '(?:.*/)?manage\\.py|django', 'flush|reset_db'],
    ['database.destroy', 'php', 'artisan', 'migrate:(?:fresh|reset|refresh)|db:wipe'],
  ],
};
