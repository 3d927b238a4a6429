import { moveAway } from '../../paths/transfer.ts';
import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { derive, Flow, unknown, type Value } from '../../value.ts';
import type { Family } from '../family.ts';
import { HERE } from './files.ts';

const tarOptions =
  optionParser(`f C T X I F b H N file directory files-from exclude-from exclude use-compress-program to-command
  checkpoint-action rsh-command info-script new-volume-script format transform owner group mode mtime`);
const zipOptions = optionParser('x i P d b');
const compressOptions = optionParser('S o T suffix');

function tar(run: Invocation): void {
  const [first, ...rest] = run.args;
  if (!first) return;
  // In the old style, `tar czf a b`, the first word is a cluster whose values follow in order.
  const cluster =
    first.value[0] === '-'
      ? [first]
      : first.value
          .slice(0, 40)
          .split('')
          .flatMap((letter) => [derive(first, `-${letter}`), ...('fCTXIb'.includes(letter) ? rest.splice(0, 1) : [])]);
  const options = tarOptions([...cluster, ...rest]);
  for (const helper of options.values(
    'I',
    'F',
    'use-compress-program',
    'to-command',
    'rsh-command',
    'info-script',
    'new-volume-script',
  ))
    judgeHelper(run, helper);
  for (const action of options.values('checkpoint-action'))
    if (action.value.startsWith('exec')) run.flag('program.hidden', action);
  const archive = options.value('f', 'file');
  const folder = options.value('C', 'directory');
  if (options.has('c', 'r', 'u', 'create', 'append', 'update')) {
    for (const member of options.operands) {
      const path = folder && !member.value.startsWith('/') ? derive(member, `${folder.value}/${member.value}`) : member;
      run.read(path, true);
      if (options.has('remove-files')) run.touch(path, 'delete', true);
    }
    if (archive) run.write(archive);
    return;
  }
  if (archive) run.read(archive);
  if (!options.has('x', 'extract', 'get') || options.has('O', 'to-stdout')) return;
  unpack(run, folder ?? HERE, options.operands);
}

function unpack(run: Invocation, folder: Value, members: readonly Value[]): void {
  run.touch(folder, 'write');
  for (const member of members) run.touch(derive(member, `${folder.value}/${member.value}`), 'write');
}

function zip(run: Invocation): void {
  const options = zipOptions(run.args);
  const isSevenZip = run.name.startsWith('7z');
  const [archive, ...members] = options.operands.slice(isSevenZip ? 1 : 0);
  const helper = run.args[run.args.findIndex(({ value }) => /^(?:-TT|--unzip-command)$/.test(value)) + 1 || -1];
  if (helper || options.has('unzip-command')) run.flag('program.hidden', helper);
  if (!archive) return;
  if (run.name === 'unzip' || (isSevenZip && options.operands[0]?.value !== 'a')) {
    run.read(archive);
    if (!options.has('l', 'p', 'Z')) unpack(run, options.value('d') ?? HERE, members);
    return;
  }
  for (const member of members) run.read(member, true);
  if (options.has('m', 'move')) for (const member of members) run.touch(member, 'delete', true);
  run.write(archive);
}

function compress(run: Invocation): void {
  const options = compressOptions(run.args);
  const expands = /un|cat/.test(run.name) || options.has('d', 'decompress');
  for (const file of options.operands) {
    const content = run.read(file, !!options.has('r', 'recursive'));
    if (run.name.endsWith('cat') || options.has('c', 'l', 't', 'stdout', 'list', 'test')) continue;
    if (!options.has('k', 'keep')) moveAway(run, file, !!options.has('r', 'recursive'));
    if (file.isGlob) continue;
    run.write(derive(file, expands ? file.value.replace(/\.\w{1,4}$/, '') : `${file.value}.gz`), unknown(content.flow));
  }
  if (expands && options.operands.length === 0) run.flow |= Flow.decoded;
}

export const ARCHIVES: Family = {
  readOnly: 'zcat bzcat xzcat',
  readers: {
    'tar gtar bsdtar': tar,
    'zip unzip 7z 7za': zip,
    'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd pigz zcat bzcat xzcat': compress,
  },
};
