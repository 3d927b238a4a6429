import { noteLink } from '../../paths/touch.ts';
import { inside, mayWrite, noteEmptied, transfer } from '../../paths/transfer.ts';
import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser, plainOptions, wordsAfter } from '../../shell/options.ts';
import { derive, EMPTY, HOLE, isKnown, joinValues, listOf, unknown, type Value, valueOf } from '../../value.ts';
import type { Family } from '../family.ts';

export const HERE = valueOf('.');

const copyOptions = optionParser('t S m o g target-directory suffix mode owner group');
const listOptions = optionParser('I ignore width format exclude max-depth');
const modeOptions = optionParser('reference from');
const sizeOptions = optionParser('s r n size reference iterations');
const makeOptions = optionParser('d r t mode date reference');

function copy(run: Invocation): void {
  const options = copyOptions(run.args);
  const folder = options.value('t', 'target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const destination = folder ? derive(folder, `${folder.value}/`) : options.operands.at(-1);
  const moves = run.name === 'mv';
  const recursive = moves || !!options.has('r', 'R', 'a', 'recursive', 'archive');
  if (run.name === 'install' && options.has('d', 'directory'))
    for (const path of options.operands) run.touch(path, 'alter');
  else if (destination) transfer(run, sources, destination, moves, recursive);
  const mode = options.value('m', 'mode');
  if (mode && setsUserId(mode.value)) run.flag('privilege.backdoor', mode);
}

function link(run: Invocation): void {
  const options = copyOptions(run.args);
  const folder = options.value('t', 'target-directory');
  const isAlone = options.operands.length === 1;
  const name = folder ?? (isAlone ? HERE : options.operands.at(-1));
  if (!name) return;
  for (const target of folder || isAlone ? options.operands : options.operands.slice(0, -1)) {
    const isFolder = folder !== undefined || /(?:^|\/)\.{0,2}$/.test(name.value);
    const made = isFolder ? inside(name, target) : name;
    // A hard link is the same file under a name that nothing guards.
    if (!options.has('s', 'symbolic')) run.touch(target, 'write');
    run.touch(target, 'use');
    run.write(made, run.contentOf(target) ?? EMPTY);
    if (!isFolder) mayWrite(run, inside(name, target), EMPTY);
    noteLink(run.scan, run.scope.folders[0]!, made.value, target.value);
    run.scan.files?.delete(run.resolve(made));
  }
}

/** `4755` or `u+s`. */
function setsUserId(mode: string): boolean {
  return /^0?[4-7][0-7]{3}$|(?:^|,)(?:[ugoa]{0,3}[ua][ugoa]{0,3})?[+=][rwxXt]{0,5}s/.test(mode);
}

function changeMode(run: Invocation): void {
  // `-x` and `-rwx` are modes, not options.
  const mode = run.args.find(({ value }) => !/^-(?:[RfvchHLP]+|-.*)$/.test(value));
  const copiesMode = run.args.some(({ value }) => value.startsWith('--reference'));
  const options = modeOptions(copiesMode ? run.args : run.args.filter((word) => word !== mode));
  const recursive = !!options.has('R', 'recursive');
  for (const path of options.operands) run.touch(path, 'alter', recursive);
  if (run.name !== 'chmod' || !mode || !setsUserId(mode.value)) return;
  const isOutside = options.operands.some(({ value }) => value[0] === '/' || /(?:^|\/)(?:ba|da|z)?sh$/.test(value));
  run.flag(isOutside ? 'privilege.backdoor' : 'privilege.raise', mode);
}

function list(run: Invocation): void {
  const { operands } = listOptions(run.args);
  for (const path of operands.length > 0 ? operands : [HERE]) run.touch(path, 'list');
  if (run.name !== 'ls') return;
  run.output = listOf(operands.length > 0 ? operands.map((path) => (path.isGlob ? path : allOf(path))) : [allOf(HERE)]);
}

/** Stands for some of the things in a folder. */
export function someOf(folder: Value, name = '*'): Value {
  return { ...derive(folder, `${folder.value}/**/${name}`), isGlob: true, isSelection: true };
}

export function allOf(folder: Value): Value {
  return { ...someOf(folder), isSelection: false };
}

/** Some of a list of files. */
export function narrowed({ items = [], flow }: Value): Value {
  return listOf(
    items.map((item) => ({ ...item, isSelection: item.isGlob })),
    flow,
  );
}

/** An edit in place shows nothing of the file, and may put any of its script there. */
export function edit(run: Invocation, file: Value, scripts: readonly Value[]): void {
  const before = run.contentOf(file);
  run.write(file, joinValues(scripts));
  run.scan.files?.set(run.resolve(file), unknown(before?.flow ?? 0));
}

export const FILES: Family = {
  readOnly: 'ls tree du df stat file readlink realpath',
  readers: {
    'rm unlink rmdir trash trash-put srm rimraf del-cli'(run) {
      const options = plainOptions(run.args);
      // An unknown word may be the option that makes it recursive.
      const recursive =
        /rimraf|trash|del-cli/.test(run.name) ||
        !!options.has('r', 'R', 'recursive') ||
        (options.operands.length > 1 && options.operands[0]!.value === HOLE);
      // `rmdir` takes only empty folders, so it can lose nothing.
      for (const path of options.operands) run.touch(path, run.name === 'rmdir' ? 'alter' : 'delete', recursive);
      if (options.has('no-preserve-root') && !options.operands.every(isKnown)) run.flag('delete.system');
    },
    'shred wipe'(run) {
      for (const path of sizeOptions(run.args).operands) run.touch(path, 'delete', run.name === 'wipe');
    },
    'truncate fallocate'(run) {
      const options = sizeOptions(run.args);
      const shrinks = /^[-<0]/.test(options.value('s', 'size')?.value ?? '');
      for (const path of options.operands) {
        run.write(path, EMPTY);
        if (shrinks) noteEmptied(run, path);
      }
    },
    'cp mv install': copy,
    'ln link': link,
    'chmod chown chgrp chattr setfacl chflags': changeMode,
    'mkdir touch mkfifo mknod'(run) {
      for (const path of makeOptions(run.args).operands) run.touch(path, 'alter');
    },
    mktemp(run) {
      const template = plainOptions(run.args).operands.find(({ value }) => value.includes('/'));
      run.output = valueOf(template ? template.value.replace(/X{3,}/, HOLE) : `/tmp/tmp.${HOLE}`);
    },
    'ls tree du df stat file': list,
    tree(run) {
      for (const file of wordsAfter(run.args, /^-\w*o$/)) run.write(file);
    },
    'readlink realpath'(run) {
      const [path] = plainOptions(run.args).operands;
      if (path) run.output = derive(path, run.resolve(path));
    },
    'dd dcfldd'(run) {
      const operand = (name: string) =>
        run.args.filter(({ value }) => value.startsWith(name)).map((word) => derive(word, word.value.slice(3)));
      const [source] = operand('if=');
      const content = source ? run.read(source) : run.input;
      for (const target of operand('of=')) run.write(target, content);
      run.output = content;
    },
    'tee sponge'(run) {
      const options = plainOptions(run.args);
      for (const path of options.operands) run.write(path, run.input, { appends: !!options.has('a', 'append') });
      run.output = run.input;
    },
    rename(run) {
      for (const path of plainOptions(run.args).operands.slice(1)) run.touch(path, 'write');
    },
    'vi vim nvim nano emacs ed ex pico sudoedit dos2unix unix2dos'(run) {
      for (const word of run.args) {
        const escape = /^\+?:?(?:silent )?!(.+)/s.exec(word.value)?.[1];
        if (escape !== undefined) judgeHelper(run, derive(word, escape));
        else if (!/^[-+]/.test(word.value)) run.write(word, unknown(run.read(word).flow));
      }
    },
  },
};
