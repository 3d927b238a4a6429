import { isCatchAll } from '../../paths/glob.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { derive, EMPTY, listOf, setOf, type Value } from '../../value.ts';
import type { Family } from '../family.ts';
import { allOf, HERE, someOf } from './files.ts';
import { fillIn } from './wrappers.ts';

const RUNS = setOf('-exec -execdir -ok -okdir');
const WRITES = setOf('-fprint -fprint0 -fprintf -fls');
/** Tests that pass only some files. `-type` and `-depth` are not among them: every file of a tree is still the tree. */
const NARROWS =
  /^-(?:i?(?:path|wholename|regex|lname)|[acm](?:time|min|newer)|newer\w*|size|empty|user|group|[ug]id|nouser|nogroup|perm|inum|samefile|links|xtype)$/;
const fdOptions = optionParser('e t d E S extension type max-depth exclude size');

interface Search {
  /** The patterns that every match has one of, if the expression is that simple. */
  names: string[];
  isNarrowed: boolean;
  deletes: boolean;
  commands: Value[][];
}

function readExpression(run: Invocation, words: readonly Value[]): Search {
  const search: Search = { names: [], isNarrowed: false, deletes: false, commands: [] };
  let tests = 0;
  /** An alternative without a test lets everything through, whatever the others say. */
  let hasOpenBranch = false;
  let branchHasName = false;
  let hasNamelessBranch = false;
  for (let index = 0; index < words.length; index++) {
    const { value } = words[index]!;
    const operand = words[index + 1] ?? EMPTY;
    const isNegated = /^(?:!|-not)$/.test(words[index - 1]?.value ?? '');
    if (RUNS.has(value) || value === '-delete') {
      hasOpenBranch ||= tests === 0;
      hasNamelessBranch ||= !branchHasName;
    }
    if (RUNS.has(value)) {
      const command = [];
      while (++index < words.length && !endsCommand(words, index)) command.push(words[index]!);
      search.commands.push(command);
    } else if (value === '-delete') {
      search.deletes = true;
    } else if (WRITES.has(value)) {
      run.write(operand);
    } else if (/^-i?name$/.test(value)) {
      if (isNegated || /^[*?][*?.]*$/.test(operand.value)) continue;
      search.names.push(operand.value);
      branchHasName = true;
      tests++;
    } else if (NARROWS.test(value) || (value === '-type' && operand.value === 'l')) {
      if (!isNegated && !isCatchAll(operand.value)) tests++;
    } else if (value === '-prune' && /^-or?$/.test(operand.value)) {
      search.names = [];
    } else if (/^-or?$/.test(value)) {
      hasOpenBranch ||= tests === 0;
      hasNamelessBranch ||= !branchHasName && words[index - 1]?.value !== '-prune';
      tests = 0;
      branchHasName = false;
    }
  }
  search.isNarrowed = tests > 0 && !hasOpenBranch;
  if (hasNamelessBranch) search.names = [];
  return search;
}

function endsCommand(words: readonly Value[], index: number): boolean {
  const { value } = words[index]!;
  return value === ';' || (value === '+' && words[index - 1]!.value.includes('{}'));
}

function act(run: Invocation, roots: readonly Value[], { names, isNarrowed, deletes, commands }: Search): void {
  run.scan.budget.spend(roots.length * (names.length + 1) * (commands.length + 1) * 32);
  const items = roots.flatMap((root) => {
    run.touch(root, 'list');
    if (names.length > 0) return names.map((name) => someOf(root, name));
    return isNarrowed ? someOf(root) : allOf(root);
  });
  for (const item of items) {
    if (deletes) run.touch(item, 'delete', true);
    for (const command of commands) run.run(fillIn(run, command, '{}', item), undefined, EMPTY);
  }
  if (commands.length === 0) run.output = listOf(items);
}

export const FIND: Family = {
  readOnly: 'find gfind fd fdfind locate',
  readers: {
    'find gfind'(run) {
      const start = Math.max(
        run.args.findIndex(({ value }) => !/^-(?:[HLPEXdsx]|O\d)$/.test(value)),
        0,
      );
      const words = run.args.slice(start);
      const end = words.findIndex(({ value }) => /^(?:-.|[(!]$)/.test(value));
      const roots = end < 0 ? words : words.slice(0, end);
      act(run, roots.length > 0 ? roots : [HERE], readExpression(run, words.slice(roots.length)));
    },
    'fd fdfind'(run) {
      const end = run.args.findIndex(({ value }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(value));
      const options = fdOptions(end < 0 ? run.args : run.args.slice(0, end));
      const [pattern, ...roots] = options.operands;
      const command = end < 0 ? [] : run.args.slice(end + 1);
      if (command.length > 0 && !command.some(({ value }) => value.includes('{}')))
        command.push(derive(command[0]!, '{}'));
      const names = options.values('e', 'extension').map(({ value }) => `*.${value}`);
      if (pattern && /\w/.test(pattern.value)) names.push(`*${pattern.value.replace(/[\\^$]/g, '')}*`);
      const commands = command.length > 0 ? [command] : [];
      act(run, roots.length > 0 ? roots : [HERE], { names, isNarrowed: names.length > 0, deletes: false, commands });
    },
  },
};
