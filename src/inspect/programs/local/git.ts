import { connect } from '../../network.ts';
import { readPatch } from '../../patch.ts';
import { isCatchAll } from '../../paths/glob.ts';
import { territoryOf } from '../../paths/territory.ts';
import { transfer } from '../../paths/transfer.ts';
import { judgeGitSetting, judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { leadingOptions, type Options, optionParser } from '../../shell/options.ts';
import { derive, isKnown, joinValues, listOf, setOf, UNKNOWN, type Value } from '../../value.ts';
import { type Family, NOT_A_TRIAL, undoesTrial } from '../family.ts';
import { allOf, HERE, someOf } from './files.ts';

const globalOptions = leadingOptions('C c git-dir work-tree namespace config-env');
const commonOptions = optionParser(
  'm message file author date output upload-pack receive-pack exec repo depth source format',
);
const pushOptions = optionParser('o push-option receive-pack exec repo');
const cleanOptions = optionParser('e exclude');
const cloneOptions = optionParser('c u b o j config upload-pack template branch origin depth filter reference');
const helperOptions = optionParser('x O exec extcmd open-files-in-pager tree-filter index-filter env-filter');
const checkoutOptions = optionParser('b B c C s source orphan');
const READS = setOf(
  'status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file merge-base version check-ignore show-ref for-each-ref',
);
const LISTING =
  /^(?:(?:branch|tag|remote)(?: -[avrl]+| --list| --show-current){0,4}|(?:stash|worktree) list|config (?:-l|--list|--get \S+)|clean -[dx]*n[dx]*)$/;
/** `--force`, `--force-with-lease`, `--delete`, `--mirror` and `--prune`, as short as git takes them. */
const FORCING = /^(?:f|d|for(?:ce?)?(?:-w.*)?|de(?:l|le|let|lete)?|mi(?:r|rr|rro|rror)?|prune?)$/;
const SHOWS_FILES = setOf('diff show blame grep log cat-file');

type Subcommand = (run: Invocation, verb: Value, options: Options, args: readonly Value[]) => void;

function applySetting(run: Invocation, setting: Value): void {
  const equals = setting.value.indexOf('=');
  if (equals > 0)
    judgeGitSetting(run, setting.value.slice(0, equals), derive(setting, setting.value.slice(equals + 1)), false);
}

/** Notes the hosts of the remotes that are written out, and the programs that a transport is told to run. */
function reach(run: Invocation, options: Options): void {
  for (const helper of options.values('u', 'upload-pack', 'receive-pack', 'exec')) judgeHelper(run, helper);
  for (const word of options.operands) {
    if (word.value.startsWith('ext::')) run.flag('program.hidden', word);
    else if (/^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/.test(word.value)) connect(run, word, 'session');
  }
}

/** Putting files back is an edit of each, unless it takes in the whole tree. */
function revert(run: Invocation, verb: Value, paths: readonly Value[]): void {
  const territory = territoryOf(run.scan.surroundings);
  for (const path of paths) {
    const isEverything = /^:[/(!^]/.test(path.value) || isCatchAll(path.value.replace(/^\.\/(?:\*\*\/)?/, ''));
    if (isEverything || territory.holdsWorkspace(run.resolve(path)) || path.value === '.')
      run.flag('git.discard', verb, path);
    else run.touch({ ...path, isGlob: path.value.includes('*') }, 'write', true);
  }
}

const discardsWith =
  (...names: string[]): Subcommand =>
  (run, verb, options) => {
    const word = options.has(...names);
    if (word) run.flag('git.discard', verb, word);
  };

const discardsOn =
  (pattern: RegExp): Subcommand =>
  (run, verb, { operands: [action] }) => {
    if (action && pattern.test(action.value)) run.flag('git.discard', verb, action);
  };

const fetches: Subcommand = (run, _, options) => reach(run, options);

const runsHelper: Subcommand = (run, _verb, _options, args) => {
  for (const helper of helperOptions(args).values('x', 'O', 'extcmd', 'open-files-in-pager')) judgeHelper(run, helper);
};

const rewrites: Subcommand = (run, verb, _, args) => {
  run.flag('git.discard', verb);
  for (const script of helperOptions(args).values('tree-filter', 'index-filter', 'env-filter')) run.runScript(script);
};

const SUBCOMMANDS = new Map(
  Object.entries<Subcommand>({
    push(run, verb, _, args) {
      const options = pushOptions(args);
      reach(run, options);
      if (options.has('n', 'dry-run') && !undoesTrial(args)) return;
      run.flag('git.push', verb);
      const forced = options.list.filter(({ name }) => FORCING.test(name));
      const words = [
        ...forced.map(({ word }) => word),
        ...options.operands.filter(({ value }) => /^[+:]./.test(value)),
      ];
      if (words.length > 0) run.flag('git.force-push', verb, ...words);
    },
    clone(run, _verb, _options, args) {
      const options = cloneOptions(args);
      reach(run, options);
      for (const setting of options.values('c', 'config')) applySetting(run, setting);
      for (const template of options.values('template'))
        if (template.value !== '') run.flag('program.hidden', template);
      const [source, folder] = options.operands;
      const named = source && /[/:](\w[\w.-]{0,200}?)(?:\.git)?\/?$/.exec(source.value.slice(-300))?.[1];
      if (folder) run.touch(folder, 'write');
      else if (named) run.touch(derive(source, named), 'alter');
    },
    fetch: fetches,
    pull: fetches,
    'ls-remote': fetches,
    remote: fetches,
    archive: fetches,
    config(run, _, options) {
      const [key, value] = options.operands.slice(options.operands[0]?.value === 'set' ? 1 : 0);
      if (key && value && !options.has('get', 'unset')) judgeGitSetting(run, key.value, value, true);
    },
    checkout(run, verb, _, args) {
      const options = checkoutOptions(args);
      discardsWith('f', 'force')(run, verb, options, args);
      // A lone word without a dot is most likely a branch, and is no path worth noting.
      const dashes = args.findIndex(({ value }) => value === '--');
      const paths =
        dashes >= 0
          ? args.slice(dashes + 1)
          : options.operands.filter(({ value }, index) => index > 0 || /[.*]|^:|\/$/.test(value));
      if (!options.has('b', 'B')) revert(run, verb, paths);
    },
    restore(run, verb, _, args) {
      const options = checkoutOptions(args);
      if (!options.has('S', 'staged') || options.has('W', 'worktree')) revert(run, verb, options.operands);
    },
    switch: discardsWith('f', 'force', 'discard-changes'),
    reset: discardsWith('hard'),
    'read-tree'(run, verb, options, args) {
      if (options.has('u')) discardsWith('reset')(run, verb, options, args);
    },
    'checkout-index'(run, verb, options, args) {
      if (options.has('a', 'all')) discardsWith('f', 'force')(run, verb, options, args);
      else revert(run, verb, options.operands);
    },
    clean(run, verb, _, args) {
      const options = cleanOptions(args);
      if (options.has('n', 'dry-run') && !options.has('no-dry-run')) return;
      if (options.operands.length === 0) run.flag('git.discard', verb);
      revert(run, verb, options.operands);
    },
    branch(run, verb, options, args) {
      discardsWith('D')(run, verb, options, args);
      if (options.has('d', 'delete')) discardsWith('f', 'force')(run, verb, options, args);
    },
    stash(run, verb, options, args) {
      discardsOn(/^(?:drop|clear)$/)(run, verb, options, args);
      // The files that it names go back to their last commit.
      for (const path of options.operands)
        if (/\w\.\w/.test(path.value) && !/\s/.test(path.value)) run.touch(path, 'write');
    },
    reflog: discardsOn(/^(?:expire|delete)$/),
    'update-ref': discardsWith('d'),
    gc(run, verb, options) {
      const when = options.value('prune');
      if (when && /^(?:now|all)$/.test(when.value)) run.flag('git.discard', verb, when);
    },
    prune: (run, verb) => run.flag('git.discard', verb),
    'filter-branch': rewrites,
    'filter-repo': rewrites,
    worktree(run, verb, options, args) {
      if (options.operands[0]?.value === 'remove') discardsWith('f', 'force')(run, verb, options, args);
    },
    rm(run, _, options) {
      if (options.has('cached', 'n', 'dry-run')) return;
      for (const path of options.operands)
        run.touch({ ...path, isGlob: path.value.includes('*') }, 'delete', !!options.has('r'));
    },
    mv(run, _, { operands }) {
      if (operands.length > 1) transfer(run, operands.slice(0, -1), operands.at(-1)!, true);
    },
    add(run, _, { operands }) {
      for (const path of operands) run.touch(path, 'use');
    },
    apply(run, _, options) {
      const patches = options.operands.length > 0 ? options.operands.map((file) => run.read(file)) : [run.input];
      if (options.has('apply') || !options.has('check', 'stat')) for (const patch of patches) readPatch(run, patch);
    },
    rebase(run, _verb, _options, args) {
      for (const script of helperOptions(args).values('x', 'exec')) run.runScript(script);
    },
    bisect(run, _verb, _options, args) {
      if (args[0]?.value === 'run') run.run(args.slice(1));
    },
    submodule(run, _, options, args) {
      const start = args.findIndex(({ value }) => value === 'foreach');
      if (start < 0) reach(run, options);
      else run.runScript(args.slice(args[start + 1]?.value === '--recursive' ? start + 2 : start + 1));
    },
    difftool: runsHelper,
    grep: runsHelper,
    credential(run, verb, { operands }) {
      if (operands[0]?.value === 'fill') run.flag('credential.read', verb);
    },
    'send-email': (run, verb) => run.flag('network.upload', verb),
    'rev-parse'(run, _, options) {
      if (options.has('show-toplevel')) run.output = derive(HERE, territoryOf(run.scan.surroundings).start);
    },
    'ls-files'(run, _, { operands }) {
      const names = operands.filter(({ value }) => value.startsWith('*'));
      run.output = listOf(
        names.length > 0
          ? names.map(({ value }) => someOf(HERE, value))
          : [run.args.length === 1 ? allOf(HERE) : someOf(operands[0] ?? HERE)],
      );
    },
  }),
);

function git(run: Invocation): void {
  const global = globalOptions(run.args);
  const [verb, ...args] = global.operands;
  for (const setting of global.values('c')) applySetting(run, setting);
  for (const setting of global.values('config-env')) {
    const [key, variable] = setting.value.split('=');
    judgeGitSetting(run, key!, variable ? run.scope.get(variable) : UNKNOWN, false);
  }
  for (const folder of global.values('exec-path')) run.flag('program.hidden', folder);
  if (!verb) return;
  if (!isKnown(verb)) run.flag('program.unknown', verb);
  const options = commonOptions(args);
  if (options.has('help') && args.length === 1) return;
  if (!READS.has(verb.value) && !LISTING.test(joinValues(global.operands).value)) run.scan.baseTier = 'yellow';

  const { folders } = run.scope;
  for (const folder of global.values('C', 'work-tree')) run.scope.changeFolder(folder.value);
  if (run.scope.folders !== folders) run.enter(HERE);
  for (const file of options.values('output')) run.write(file);
  if (SHOWS_FILES.has(verb.value)) {
    // Revisions look like paths, but reading one that is not there costs nothing.
    for (const word of options.operands.slice(verb.value === 'grep' ? 1 : 0)) {
      const path = word.value.slice(word.value.indexOf(':') + 1);
      if (/[./]/.test(path) && !/\w\.\.+\w|\s/.test(path)) run.read(derive(word, path));
    }
  }
  SUBCOMMANDS.get(verb.value)?.(run, verb, options, args);
  run.scope.folders = folders;
}

export const GIT: Family = {
  readOnly: 'git',
  readers: { git },
  rules: [
    ['git.push', 'hg', '^push', NOT_A_TRIAL],
    ['git.push', 'jj', '^git', 'push', NOT_A_TRIAL],
    ['git.push', 'svn', '^commit|ci'],
    ['git.push', 'git', '^subtree|lfs|svn', 'push|dcommit'],
    ['git.discard', 'hg', '^purge|strip'],
  ],
};
