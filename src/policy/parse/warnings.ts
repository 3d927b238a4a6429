// What is valid but probably not meant.
import { FINDINGS, type FindingId } from '../../inspect/findings.ts';
import { inspect } from '../../inspect/index.ts';
import { CommandPattern } from '../patterns/command-pattern.ts';
import type { Remark } from './consistency.ts';
import { shellCall } from '../compile/exceptions.ts';
import { wildcard } from '../patterns/glob.ts';
import { KeyedLists } from '../keyed-lists.ts';
import { wordsThatName } from '../patterns/command-names.ts';
import { labelKey, toolKey } from '../patterns/names.ts';
import type { ExceptionDocument, RuleDocument } from './schema.ts';
import { likelyFix } from './spelling.ts';

export function* exceptionWarnings(exceptions: readonly ExceptionDocument[]): Generator<Remark> {
  for (const [index, { finding, commands }] of exceptions.entries()) {
    if (!Object.hasOwn(FINDINGS, finding) || FINDINGS[finding as FindingId].tier !== 'black') continue;
    const path = ['exceptions', index];
    if (finding.startsWith('governor.')) yield { path, message: 'Tampering with governor takes no exception.' };
    else if (!commands || commands.some((line) => line.endsWith(' *'))) {
      yield { path, message: `${finding} is black, so only a command written out in full lifts it.` };
    }
  }
}

export function* ruleWarnings(rules: readonly RuleDocument[]): Generator<Remark> {
  const marks = [...new Set(rules.flatMap(({ mark }) => mark ?? []))];
  const shapes = rules.map(shapeOf);
  const rivalsOf = rivalsAmong(shapes.filter(({ rule }) => rule.effect === 'allow' && isUnconditional(rule)));
  const overridersOf = rivalsAmong(shapes.filter(({ rule }) => rule.effect !== 'allow' && isUnconditional(rule)));
  for (const [index, shape] of shapes.entries()) {
    const { rule } = shape;
    for (const mark of [...(rule.after ?? []), ...(rule.unless?.after ?? [])]) {
      if (marks.includes(mark)) continue;
      yield { path: ['rules', index, 'after'], message: `No rule sets the mark "${mark}". ${likelyFix(mark, marks)}` };
    }
    if (rule.effect !== 'allow') {
      yield* narrowRestrictions(rule, index);
      continue;
    }
    // A limit or a mark still counts for a call that is reviewed.
    const hasDuties = Boolean(rule.limit ?? rule.mark);
    const stricter = overridersOf(shape).find(
      (other) => (other.rule.effect === 'block' || !hasDuties) && includes(other, shape),
    );
    if (stricter) {
      const { effect, line } = stricter.rule;
      const message = `This allow never applies: the ${effect} at line ${line} wins, whatever the order. Give that rule an \`unless\`.`;
      yield { path: ['rules', index], message };
    }
    if (stricter || hasDuties || rule.risk === 'red') continue;
    // Of two equal rules, only the later is pointless.
    const broader = rivalsOf(shape).find(
      (other) =>
        other !== shape &&
        includes(other, shape) &&
        (other.rule.line < rule.line || !isUnconditional(rule) || !includes(shape, other)),
    );
    if (!broader || (!includes(shape, broader) && namesRisk(rule, broader.rule))) continue;
    const advice = isUnconditional(rule) ? 'Remove one of them.' : 'To narrow it, use a review or block with `unless`.';
    const message = `This allow adds nothing: line ${broader.rule.line} already allows it. ${advice}`;
    yield { path: ['rules', index], message };
  }
}

/** Patterns on a review or block that catch less than they seem to. */
function* narrowRestrictions({ commands = [], paths = [] }: RuleDocument, index: number): Generator<Remark> {
  for (const [position, pattern] of commands.entries()) {
    const words = pattern.trim().split(/\s+/);
    const hasOperand = words.slice(wordsThatName(words)).some((word) => !word.startsWith('-'));
    if (pattern.includes('*') || hasOperand || commands.includes(`${pattern} *`)) continue;
    const message = `"${pattern}" is matched only with no further words. To catch those too, write "${pattern} *".`;
    yield { path: ['rules', index, 'commands', position], message };
  }
  for (const [position, pattern] of paths.entries()) {
    if (!/^(?:\*\.|\.env)[^/]*$/.test(pattern) || paths.includes(`**/${pattern}`)) continue;
    const message = `"${pattern}" is matched only at the top of the workspace. Write "**/${pattern}" for any depth, or "./${pattern}" if that is meant.`;
    yield { path: ['rules', index, 'paths', position], message };
  }
}

const ANY_PROJECT = { workspace: ['/project'], userHome: '/home/user', governorHome: '/governor', governorFiles: [] };

/** `git push *` adds something beside `git *`, since only it spells a push out. */
function namesRisk({ resource = [], commands = [], paths = [], hosts = [] }: RuleDocument, broader: RuleDocument) {
  const exact = (patterns: string[]) => patterns.filter((pattern) => !pattern.includes('*'));
  const calls = [
    ...exact(resource).flatMap((tool) => (broader.resource?.includes(tool) ? [] : { tool })),
    ...commands.map((pattern) => shellCall(pattern.replace(/ \*$/, ''))),
    ...exact(paths).map((path) => ({ tool: 'read_file', args: { path } })),
    ...exact(hosts).map((host) => ({ tool: 'fetch', args: { url: `http://${host}` } })),
  ];
  return calls.some((call) => inspect(call, ANY_PROJECT).findings.length > 0);
}

function isUnconditional({ when, match, after, unless, observe }: RuleDocument): boolean {
  return !when && !match && !after && !unless && !observe;
}

type Shape = ReturnType<typeof shapeOf>;

/** Each selector as its patterns, and a test of whether one of them includes another rule's pattern. */
function shapeOf(rule: RuleDocument) {
  const lists = (patterns: string[] | undefined, including: (pattern: string) => (other: string) => boolean) =>
    patterns && { patterns, tests: patterns.map(including) };
  const spelt = (keyOf: (name: string) => string) => (name: string) => name.split('*').map(keyOf).join('*');
  const selectors = [
    lists(rule.resource?.map(spelt(toolKey)), wildcard),
    lists(rule.server?.map(spelt(labelKey)), wildcard),
    lists(rule.agent?.map(spelt(labelKey)), wildcard),
    lists(rule.kind, wildcard),
    lists(rule.hosts, wildcard),
    lists(
      rule.paths,
      (path) => (other) => other === path || (path.endsWith('/**') && other.startsWith(path.slice(0, -2))),
    ),
    lists(rule.access && [rule.access], wildcard),
    lists(rule.commands, (source) => {
      const pattern = new CommandPattern(source);
      const program = source.split(' ', 1)[0] ?? '';
      return (other) => (program === '*' || other.startsWith(program)) && pattern.covers(other.split(/\s+/));
    }),
  ];
  return { rule, selectors };
}

/** The rules that might include another, found by how their patterns start, so that not every pair is compared. */
function rivalsAmong(shapes: readonly Shape[]): (shape: Shape) => Shape[] {
  const keyOf = (pattern: string, selector: number) => `${selector} ${pattern.split(/[ /]/, 1)[0]}`;
  const keysOf = ({ selectors }: Shape) =>
    selectors.map((each, index) => each?.patterns.map((one) => keyOf(one, index)));
  const filed = new KeyedLists<Shape>();
  for (const shape of shapes) {
    const keys = keysOf(shape).findLast((keys) => keys?.every((key) => !key.includes('*')));
    for (const key of keys ?? ['*']) filed.add(key, shape);
  }
  return (shape) => ['*', ...keysOf(shape).flatMap((keys) => keys?.[0] ?? [])].flatMap((key) => filed.get(key));
}

function includes(broad: Shape, narrow: Shape): boolean {
  const isIncluded = broad.selectors.every((selector, index) => {
    return !selector || narrow.selectors[index]?.patterns.every((each) => selector.tests.some((test) => test(each)));
  });
  if (!isIncluded) return false;
  const { kind, commands } = narrow.rule;
  if (!broad.rule.kind && kind?.some((each) => each === 'input' || each === 'output')) return false;
  return !commands || Boolean(broad.rule.commands) || !(broad.rule.paths ?? broad.rule.hosts);
}
