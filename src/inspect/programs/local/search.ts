import { fixedFolder } from '../../paths/glob.ts';
import { settingsFilesIn } from '../../paths/settings-files.ts';
import { placeIn, tidy } from '../../paths/spelling.ts';
import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { type Options, optionParser } from '../../shell/options.ts';
import { derive, Flow, listOf, UNKNOWN, type Value } from '../../value.ts';
import type { Family } from '../family.ts';
import { HERE, narrowed, someOf } from './files.ts';

const grepOptions =
  optionParser(`e f m A B C d D regexp file max-count after-context before-context context include exclude
  exclude-dir directories`);
const ripgrepOptions =
  optionParser(`e f m A B C g t T j M r E regexp file max-count after-context before-context context glob iglob
  type type-not max-depth replace pre sort hostname-bin pager`);

const SEEKS_SECRETS = /secret|token|passw|key/i;
/** Reading every folder of a project would cost more than the rest of a decision, so only such a search looks deeper. */
const DEPTH_FOR_SECRETS = 2;
/** A class, a group's flags, an escape, or a letter that may be left out, with any count. */
const NOT_LITERAL = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\(\?\w*|\\(?:x\w\w|\d+|p\{\w+\}|\w)|\w?\\?(?:[?*]|\{[\d,\\]*\})/gs;
const LONGEST_PATTERN = 1000;

function search(run: Invocation, options: Options, recursive: boolean): void {
  const isGiven = (names: RegExp) => options.list.some(({ name }) => names.test(name));
  const hasPattern = isGiven(/^(?:e|f|regexp|file|files)$/);
  const files = options.operands.slice(hasPattern ? 0 : 1);
  const patterns = hasPattern ? options.values('e', 'regexp') : options.operands.slice(0, 1);
  for (const file of options.values('f', 'file')) patterns.push(run.read(file));
  const listsNames = isGiven(/^(?:l|L|files|files-with-matches)$/);
  const showsLines = !isGiven(/^(?:q|c|quiet|count)$/);
  if (files.length === 0 && recursive) files.push(HERE);
  for (const file of files) {
    if (showsLines) run.read(file, recursive);
    else run.touch(file, 'use', recursive);
  }
  const name = options.value('include', 'g', 'glob')?.value;
  if (name !== undefined && !name.startsWith('!')) for (const file of files) run.read(someOf(file, name));
  else if (showsLines && !listsNames && seesHiddenFiles(run, options)) {
    const context = isGiven(/^(?:[ABCz\d]|(?:after-|before-)?context)$/) ? 'neighbours' : 'matches';
    const shown = isGiven(/^(?:v|invert-match|passthru)$/) ? 'others' : context;
    for (const file of files) readShownSecrets(run, file, recursive, patterns, shown);
  }
  if (!showsLines) run.output = UNKNOWN;
  else if (listsNames) run.output = listOf(files.map((file) => (recursive ? someOf(file, name) : file)));
  else if (files.length === 0 && run.input.items) run.output = narrowed(run.input);
  // The secret comes from the pipe, so no pattern of this command's words spells the risk out.
  if (run.input.flow & Flow.secret && showsLines && run.args.some(({ value }) => SEEKS_SECRETS.test(value)))
    run.flag('credential.read', UNKNOWN);
}

function seesHiddenFiles(run: Invocation, options: Options): boolean {
  if (options.values('exclude').some(({ value }) => /^\*?\.env|^\.\*$/.test(value))) return false;
  return run.name.endsWith('grep') || options.has('hidden', 'u', '.') !== undefined;
}

/** A search through a folder passes its `.env` files, and counts as reading one if it would print a secret from it. */
function readShownSecrets(
  run: Invocation,
  file: Value,
  recursive: boolean,
  patterns: readonly Value[],
  shown: Shown,
): void {
  // All that `find` lists is the whole folder too.
  const isTree = file.isGlob ? file.value.endsWith('/**/*') : recursive;
  if (!isTree) return;
  const depth = patterns.some(({ value }) => SEEKS_SECRETS.test(value)) ? DEPTH_FOR_SECRETS : 0;
  for (const folder of run.scope.folders) {
    const root = fixedFolder(tidy(placeIn(folder, file.value)));
    for (const { path, text, secretLines } of settingsFilesIn(root, depth, run.scan.budget)) {
      const searched = (shown === 'neighbours' ? text : secretLines).toLowerCase();
      run.scan.budget.spend(searched.length * patterns.length);
      if (shown === 'others' || patterns.some(({ value }) => mayMatch(value, searched)))
        run.read({ ...derive(file, path), isGlob: false, isSelection: false });
    }
  }
}

/** Which lines a search prints: those that match, those around them too, or those that do not match. */
type Shown = 'matches' | 'neighbours' | 'others';

/**
 * Whether the text holds the plain words of one of a pattern's alternatives. That errs towards a match in any dialect
 * of regular expression, and runs none of the caller's.
 */
function mayMatch(pattern: string, text: string): boolean {
  const hasOptionalGroup = /\)\\?[?*{]|\(\?<?!/.test(pattern);
  if (hasOptionalGroup || pattern.length > LONGEST_PATTERN) return true;
  const required = pattern.toLowerCase().replace(NOT_LITERAL, ' ');
  return required.split(/[|\n]/).some((choice) => (choice.match(/\w+/g) ?? []).every((word) => text.includes(word)));
}

export const SEARCH: Family = {
  readOnly: 'grep egrep fgrep zgrep rg ag ack',
  readers: {
    'grep egrep fgrep zgrep'(run) {
      const options = grepOptions(run.args);
      const recurses = options.value('d', 'directories')?.value === 'recurse';
      search(run, options, recurses || !!options.has('r', 'R', 'recursive', 'dereference-recursive'));
    },
    'rg ag ack'(run) {
      const options = ripgrepOptions(run.args);
      for (const helper of options.values('pre', 'hostname-bin', 'pager')) judgeHelper(run, helper);
      search(run, options, run.input.value === '' || options.operands.length > 1);
    },
  },
};
