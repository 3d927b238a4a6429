import { loadCode } from '../../parts.ts';
import { readPatch } from '../../patch.ts';
import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser, plainOptions } from '../../shell/options.ts';
import { derive, Flow, HOLE, joinValues, unknown } from '../../value.ts';
import type { Family, Reader } from '../family.ts';
import { edit, narrowed } from './files.ts';
import { sed } from './sed.ts';

const diffOptions = optionParser('x U I exclude label');
const awkOptions = optionParser('F v f e i field-separator assign file source include');
const jqOptions = optionParser('f L indent from-file');
const sortOptions = optionParser('k t o S T key field-separator output compress-program');
const patchOptions = optionParser('p i o d r F input output directory strip');
const outputOptions = optionParser('o O output log-file');
const pagerOptions = optionParser('pager');
const codecOptions = optionParser('w i o l s c wrap');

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
    shuf tr sed gsed awk gawk mawk nawk jq yq base64 base32 basenc xxd md5sum sha1sum sha256sum
    sha512sum shasum cksum bat`,
  readers: {
    cat(run) {
      const { operands, list } = plainOptions(run.args);
      const contents = operands.length > 0 ? operands.map((file) => run.read(file)) : [run.input];
      if (list.every(({ name }) => name === 'u' || name === 's')) run.output = joinValues(contents, '');
    },
    'shuf less'(run) {
      for (const file of outputOptions(run.args).values('o', 'O', 'output', 'log-file')) run.write(file);
    },
    'head tail shuf': filter('n c lines bytes', { keepsLines: true }),
    'less more bat paste join comm cmp fold fmt expand od hexdump strings': filter('d n t N w'),
    bat(run) {
      for (const pager of pagerOptions(run.args).values('pager')) judgeHelper(run, pager);
    },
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
