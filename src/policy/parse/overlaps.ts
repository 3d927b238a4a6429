// Allows that another rule makes pointless.
import { inspect } from '../../inspect/index.ts';
import { KeyedLists } from '../../keyed-lists.ts';
import { shellCall } from '../compile/exceptions.ts';
import { CommandPattern } from '../patterns/command-pattern.ts';
import { wildcard } from '../patterns/glob.ts';
import { labelKey, patternKey, toolKey } from '../patterns/names.ts';
import type { Remark } from './problems.ts';
import type { RuleDocument } from './schema.ts';

export function* pointlessAllows(rules: readonly RuleDocument[]): Generator<Remark> {
  const shapes = rules.map(shapeOf);
  const unconditional = shapes.filter(({ rule }) => isUnconditional(rule));
  const allowsNear = rivalsAmong(unconditional.filter(({ rule }) => rule.effect === 'allow'));
  const restrictionsNear = rivalsAmong(unconditional.filter(({ rule }) => rule.effect !== 'allow'));
  for (const [index, shape] of shapes.entries()) {
    if (shape.rule.effect !== 'allow') continue;
    const message = whyOverruled(shape, restrictionsNear(shape)) ?? whyNeedless(shape, allowsNear(shape));
    if (message) yield { path: ['rules', index], message };
  }
}

/** A limit or a mark counts even for a call that is reviewed, or that another rule allows. */
const hasDuties = ({ limit, mark }: RuleDocument) => Boolean(limit ?? mark);

function whyOverruled(allow: Shape, restrictions: readonly Shape[]): string | undefined {
  const stricter = restrictions.find(
    (other) => (other.rule.effect === 'block' || !hasDuties(allow.rule)) && includes(other, allow),
  );
  if (!stricter) return undefined;
  const { effect, line } = stricter.rule;
  return `This allow never applies: the ${effect} at line ${line} wins, whatever the order. Give that rule an \`unless\`.`;
}

function whyNeedless(allow: Shape, others: readonly Shape[]): string | undefined {
  const { rule } = allow;
  if (hasDuties(rule) || rule.risk === 'red') return undefined;
  // Of two equal rules, only the later is pointless.
  const isLaterTwin = (other: Shape) => other.rule.line >= rule.line && isUnconditional(rule) && includes(allow, other);
  const broader = others.find((other) => other !== allow && includes(other, allow) && !isLaterTwin(other));
  if (!broader || (!includes(allow, broader) && namesRisk(rule, broader.rule))) return undefined;
  const advice = isUnconditional(rule) ? 'Remove one of them.' : 'To narrow it, use a review or block with `unless`.';
  return `This allow adds nothing: line ${broader.rule.line} already allows it. ${advice}`;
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
  const spelt = (keyOf: (name: string) => string) => (name: string) => patternKey(name, keyOf);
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
