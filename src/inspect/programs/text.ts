import { loadCode } from '../parts.ts';
import { readPatch } from '../patch.ts';
import { kindOnDisk } from '../paths/links.ts';
import { judgeHelper } from '../shell/environment.ts';
import type { Invocation } from '../shell/invocation.ts';
import { type Options, optionParser, plainOptions } from '../shell/options.ts';
import { derive, Flow, HOLE, joinValues, listOf, unknown, UNKNOWN, type Value } from '../value.ts';
import type { Family, Reader } from './family.ts';
import { HERE, narrowed, someOf } from './files.ts';

const grepOptions =
  optionParser(`e f m A B C d D regexp file max-count after-context before-context context include exclude
  exclude-dir directories`);
const ripgrepOptions =
  optionParser(`e f m A B C g t T j M r E regexp file max-count after-context before-context context glob iglob
  type type-not max-depth replace pre sort hostname-bin`);
const diffOptions = optionParser('x U I exclude label');
const sedOptions = optionParser('e f l expression file');
const awkOptions = optionParser('F v f e i field-separator assign file source include');
const jqOptions = optionParser('f L indent from-file');
const sortOptions = optionParser('k t o S T key field-separator output compress-program');
const patchOptions = optionParser('p i o d r F input output directory strip');
const codecOptions = optionParser('w i o l s c wrap');

/** GNU sed's `e` runs a command and its `w` writes a file, as a command or as a flag of `s`. */
const SED_ADDRESS = String.raw`(?:\d{1,9}(?:~\d{1,9})?|\$|/(?:[^/\\\n]|\\.){0,500}/I?)`;
const SED_COMMAND = new RegExp(
  String.raw`[\s;{}]*(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?)? ?!?[ {]{0,4}(.?)`,
  'sy',
);
const SED_PRINT = /^[\d,$]+[pdq]$/;

/** A reader for a program that prints what is in its files, or else its input. */
function filter(valued = '', { keepsLines = false } = {}): Reader {
  const parse = optionParser(valued);
  return (run) => {
    const { operands, list } = parse(run.args);
    // Several programs share one list of options, and a letter that takes a value in one may take none in another.
    for (const { value } of list) if (value && /[./]\w/.test(value.value)) operands.push(value);
    for (const file of operands) run.read(file);
    // Some of a list of files is still a list of files.
    if (keepsLines && operands.length === 0 && run.input.items) run.output = narrowed(run.input);
  };
}

function search(run: Invocation, options: Options, recursive: boolean): void {
  const hasPattern = options.list.some(({ name }) => /^(?:e|f|regexp|file|files)$/.test(name));
  const files = options.operands.slice(hasPattern ? 0 : 1);
  for (const file of options.values('f', 'file')) run.read(file);
  const listsNames = options.list.some(({ name }) => /^(?:l|L|files|files-with-matches)$/.test(name));
  const showsLines = !options.list.some(({ name }) => name === 'q' || name === 'quiet');
  if (files.length === 0 && recursive) files.push(HERE);
  for (const file of files) {
    if (showsLines) run.read(file, recursive);
    else run.touch(file, 'use', recursive);
  }
  const name = options.value('include', 'g', 'glob')?.value;
  if (recursive && showsLines && !listsNames && name === undefined) readSettingsFile(run, options, files);
  if (name !== undefined && !name.startsWith('!')) for (const file of files) run.read(someOf(file, name));
  if (listsNames) run.output = listOf(files.map((file) => (recursive ? someOf(file, name) : file)));
  else if (files.length === 0 && run.input.items) run.output = narrowed(run.input);
  // The secret comes from the pipe, so no pattern of this command's words spells the risk out.
  if (run.input.flow & Flow.secret && run.args.some(({ value }) => /secret|token|passw|key/i.test(value)))
    run.flag('credential.read', UNKNOWN);
}

/** A search through a folder passes its `.env`. That matters when it is after secrets, or after every line. */
function readSettingsFile(run: Invocation, options: Options, folders: readonly Value[]): void {
  const pattern = options.value('e', 'regexp') ?? options.operands[0];
  if (!pattern || !/^[.*^$=]*$|secret|token|passw|api.?key/i.test(pattern.value)) return;
  if (!run.name.endsWith('grep') && !options.has('hidden', 'u', '.')) return;
  if (options.values('exclude').some(({ value }) => value.startsWith('.env'))) return;
  for (const folder of folders) {
    const file = derive(folder, `${folder.value}/.env`);
    if (kindOnDisk(run.resolve(file)) === 'file') run.read(file);
  }
}

/** The end of a part of `s/…/…/`. */
function partEnd(script: string, from: number, delimiter: string): number {
  let at = from;
  while (at < script.length && script[at] !== delimiter) at += script[at] === '\\' ? 2 : 1;
  return at;
}

function readSedScript(run: Invocation, script: Value): void {
  const text = script.value;
  if (SED_PRINT.test(text)) return;
  // After a letter that is no command, either sed refuses the script or this reading has lost its place.
  let isLost = false;
  for (let at = 0; at < text.length; ) {
    SED_COMMAND.lastIndex = at;
    let command = SED_COMMAND.exec(text)![1]!;
    at = SED_COMMAND.lastIndex;
    isLost ||= /[^aicewWrR#:btTsydDgGhHlnNpPqQxzFv=\d]/.test(command);
    if (isLost && !(/[ewW]/.test(command) && text[at] === ' ' && /[;\n/\d]/.test(text[at - 2] ?? ''))) continue;
    if (command === 's' || command === 'y') {
      const middle = partEnd(text, at + 1, text[at]!);
      const end = partEnd(text, middle + 1, text[at]!);
      const flags = /^[gpiImMe\d]*w?/.exec(text.slice(end + 1, end + 20))![0];
      if (flags.includes('e')) run.flag('program.hidden', script);
      at = end + 1 + flags.length;
      command = flags.endsWith('w') ? 'w' : 's';
    }
    if (!/[aicewWrR#:btT]/.test(command)) continue;
    const end = /[:btT]/.test(command) ? at + text.slice(at, at + 200).search(/[;\n]|$/) : partEnd(text, at, '\n');
    const argument = derive(script, text.slice(at, end).trim());
    if (command === 'e') run.flag('program.hidden', script);
    else if (command === 'w' || command === 'W') run.write(argument);
    else if (command === 'r' || command === 'R') run.read(argument);
    at = end;
  }
}

function sed(run: Invocation): void {
  // In `-i.bak`, what follows the `i` is a suffix and no cluster. BSD's sed takes an empty one as the next word.
  const args = run.args.flatMap((word, index) => {
    if (word.value === '' && run.args[index - 1]?.value === '-i') return [];
    return word.value[0] === '-' ? derive(word, word.value.replace(/^(-[nErsuz]*i).+/, '$1')) : word;
  });
  const options = sedOptions(args);
  const scripts = options.values('e', 'expression');
  const files = options.operands;
  const scriptFile = options.value('f', 'file');
  if (scriptFile) scripts.push(run.read(scriptFile));
  else if (scripts.length === 0) scripts.push(...files.splice(0, 1));
  for (const script of scripts) readSedScript(run, script);
  if (!options.has('i', 'in-place')) for (const file of files) run.read(file);
  else for (const file of files) edit(run, file, scripts);
}

/** An edit in place shows nothing of the file, and may put any of its script there. */
export function edit(run: Invocation, file: Value, scripts: readonly Value[]): void {
  const before = run.contentOf(file);
  run.write(file, joinValues(scripts));
  run.scan.files?.set(run.resolve(file), unknown(before?.flow ?? 0));
}

function awk(run: Invocation): void {
  const options = awkOptions(run.args);
  const files = options.operands;
  const scriptFile = options.value('f', 'file');
  const script = scriptFile ? run.read(scriptFile) : (options.value('e', 'source') ?? files.shift());
  if (scriptFile) {
    run.scan.baseTier = 'yellow';
    run.refusesCode(script!);
  }
  if (script && /system|getline|\/inet\/|print[^;}]{0,200}[|>]/.test(script.value)) {
    loadCode().readCode(run, script, 'awk');
    if (/system ?\(\s*[^"\s]/.test(script.value) && !run.refusesCode(run.input)) run.flag('program.unknown');
    for (const [, sign, target, source] of script.value.matchAll(/([|<>]) ?"([^"]+)"|"([^"]+)" ?\| ?getline/g)) {
      const word = derive(script, target ?? source!);
      if (sign === '>') run.write(word);
      else if (sign === '<') run.read(word);
      else run.runScript(word);
    }
  }
  for (const file of files) {
    if (/^\w+=/.test(file.value)) continue;
    if (options.value('i', 'include')?.value === 'inplace') edit(run, file, [script ?? file]);
    else run.read(file);
  }
}

function query(run: Invocation): void {
  const named = (index: number) => /^--(?:arg|argjson)$/.test(run.args[index]?.value ?? '');
  const options = jqOptions(run.args.filter((_, index) => !named(index) && !named(index - 1) && !named(index - 2)));
  const [script, ...files] = options.operands.filter(({ value }) => !/^(?:e|eval|w|write)$/.test(value));
  if (script && /^\$?env$/i.test(script.value)) run.flow |= Flow.secret;
  for (const file of files) {
    if (options.has('i', 'inplace', 'in-place')) edit(run, file, [script!]);
    else run.read(file);
  }
}

function codec(run: Invocation): void {
  const options = codecOptions(run.args);
  const [file] = [...options.operands, ...options.values('i')];
  const { flow } = file ? run.read(file) : run.input;
  const decodes = run.name === 'uudecode' || options.has('d', 'D', 'r', 'decode');
  run.output = unknown(flow | (decodes ? Flow.decoded : 0));
  for (const target of [...options.values('o'), ...options.operands.slice(1)]) run.write(target, run.output);
}

function patch(run: Invocation): void {
  const options = patchOptions(run.args);
  if (options.has('dry-run')) return;
  const [target, patchFile = options.value('i', 'input')] = options.operands;
  for (const file of [...(target ? [target] : []), ...options.values('o', 'output')]) run.write(file);
  const folder = options.value('d', 'directory');
  const before = run.scope.folders;
  const text = patchFile ? run.read(patchFile) : run.input;
  if (folder) run.scope.changeFolder(folder.value);
  readPatch(run, text);
  run.scope.folders = before;
}

export const TEXT: Family = {
  readOnly: `cat nl head tail less more tac rev wc cut paste join comm cmp diff column fold fmt expand od hexdump strings uniq sort
    shuf tr grep egrep fgrep zgrep rg ag ack sed gsed awk gawk mawk nawk jq yq base64 base32 basenc xxd md5sum sha1sum sha256sum
    sha512sum shasum cksum bat`,
  readers: {
    cat(run) {
      const { operands, list } = plainOptions(run.args);
      const contents = operands.length > 0 ? operands.map((file) => run.read(file)) : [run.input];
      if (list.every(({ name }) => name === 'u' || name === 's')) run.output = joinValues(contents, '');
    },
    'head tail shuf': filter('n c lines bytes', { keepsLines: true }),
    'less more bat paste join comm cmp fold fmt expand od hexdump strings': filter('d n t N w'),
    tac: filter('s', { keepsLines: true }),
    nl: filter('b w s v i n'),
    'cut column': filter('d f c b s delimiter fields characters'),
    diff(run) {
      const options = diffOptions(run.args);
      for (const file of options.operands) run.read(file, !!options.has('r', 'recursive'));
    },
    'wc md5sum sha1sum sha256sum sha512sum shasum cksum'(run) {
      for (const file of run.args) if (file.value[0] !== '-') run.touch(file, 'list');
      run.output = unknown(0);
    },
    'sort uniq'(run) {
      const options = sortOptions(run.args);
      const targets = run.name === 'uniq' ? options.operands.splice(1) : options.values('o', 'output');
      for (const file of options.operands) run.read(file);
      for (const target of targets) if (!/^\d+$/.test(target.value)) run.write(target);
      for (const helper of options.values('compress-program')) judgeHelper(run, helper);
      if (options.operands.length === 0 && run.input.items) run.output = run.input;
    },
    'rev tr'(run) {
      if (run.name === 'rev') for (const file of run.args) run.read(file);
      // Scrambling a literal, only to unscramble it, is an encoding like any other.
      const isLiteral = run.input.value !== '' && !run.input.value.includes(HOLE);
      if (isLiteral && (run.name === 'rev' || /[nN]-[zZ]/.test(joinValues(run.args).value))) run.flow |= Flow.decoded;
      else if (run.input.items) run.output = run.input;
    },
    'grep egrep fgrep zgrep'(run) {
      const options = grepOptions(run.args);
      search(
        run,
        options,
        !!options.has('r', 'R', 'recursive', 'dereference-recursive') ||
          options.value('d', 'directories')?.value === 'recurse',
      );
    },
    'rg ag ack'(run) {
      const options = ripgrepOptions(run.args);
      for (const helper of options.values('pre', 'hostname-bin')) judgeHelper(run, helper);
      search(run, options, run.input.value === '' || options.operands.length > 1);
    },
    'sed gsed': sed,
    sd(run) {
      const { operands } = plainOptions(run.args);
      for (const file of operands.slice(2)) edit(run, file, operands.slice(1, 2));
    },
    'awk gawk mawk nawk': awk,
    'jq yq': query,
    'base64 base32 basenc xxd uudecode uuencode': codec,
    patch,
    'apply_patch applypatch': (run) => readPatch(run, run.args[0] ?? run.input),
  },
};
