// The narrowest sensible rules for what tools were seen to do.
import type { PathFact } from '../../inspect/facts.ts';
import type { SelectorsDocument, WrittenRule } from '../parse/schema.ts';
import { widenScripts } from '../patterns/command-names.ts';
import type { Standing } from './standing.ts';

export interface LearntRule {
  /** How many calls it was learnt from. */
  calls: number;
  rule: WrittenRule;
}

/** The rules for tools of each standing. Those that are `held` must not take effect unasked. */
export type Lessons = Record<Exclude<Standing, 'blocked' | 'settled'>, LearntRule[]>;

/** What the ordinary calls of one tool did, or its red ones. A set becomes undefined once a call does not fit it. */
export class Habits {
  calls = 0;
  readonly commands = new Set<string>();
  readonly shellHosts = new Set<string>();
  readonly accesses = new Set<PathFact['access']>();
  paths: Set<string> | undefined = new Set();
  hosts: Set<string> | undefined = new Set();
  /** Some call ran no command that can be named. */
  hasCommandless = false;
  /** The sandbox's `write_stdin` was sent nothing, to read more output. */
  polls = false;
}

export interface Tool {
  selectors: SelectorsDocument;
  isShell: boolean;
  standings: Set<Standing>;
  ordinary: Habits;
  red: Habits;
}

export function lessonsFrom(tools: readonly Tool[]): Lessons {
  const rulesFor = (standing: Standing) => {
    const own = tools.filter((tool) => standingOf(tool) === standing);
    return [...mergePlain(own.flatMap(ordinaryRules)), ...mergePlain(own.flatMap(redRules))];
  };
  return { open: rulesFor('open'), new: rulesFor('new'), held: rulesFor('held') };
}

/** A rule learnt from one call speaks for the tool's other calls too, so the most guarded standing counts. */
function standingOf({ standings }: Tool): Standing {
  if (standings.has('held')) return 'held';
  if (!standings.has('new')) return 'open';
  return standings.has('settled') ? 'held' : 'new';
}

const sorted = (patterns: Iterable<string> = []) => {
  const list = [...patterns].sort();
  return list.length > 0 ? list : undefined;
};

/** Sorted, without the patterns that a wider one makes needless, as `src/**` does `src/api/**`. */
function widest(patterns: ReadonlySet<string> | undefined, separator: string, rest: string): string[] | undefined {
  if (!patterns) return undefined;
  if (patterns.has(rest)) return [rest];
  const isNeedless = (pattern: string) => {
    const parts = pattern.split(separator);
    const widenings = parts.map((_, index) => [...parts.slice(0, index + 1), rest].join(separator));
    return widenings.some((wider) => wider !== pattern && patterns.has(wider));
  };
  return sorted([...patterns].filter((pattern) => !isNeedless(pattern)));
}

function ordinaryRules({ selectors, isShell, ordinary, red }: Tool): LearntRule[] {
  const { calls, accesses } = ordinary;
  if (calls === 0) return [];
  const allow: WrittenRule = { effect: 'allow', ...selectors };
  if (!isShell) {
    const paths = widest(ordinary.paths, '/', '**');
    const access = paths && accesses.size === 1 ? [...accesses][0] : undefined;
    return [{ calls, rule: { ...allow, paths, access, hosts: sorted(ordinary.hosts) } }];
  }
  const commands = widest(widenScripts(ordinary.commands), ' ', '*');
  // The hosts of red calls must get past the block too, to reach their review.
  const hosts = ordinary.shellHosts.size > 0 ? sorted(new Set([...ordinary.shellHosts, ...red.shellHosts])) : undefined;
  const rules: (WrittenRule | undefined)[] = [
    commands && { ...allow, commands },
    ordinary.polls ? { ...allow, when: 'args.chars == ""' } : undefined,
    hosts && {
      effect: 'block',
      ...selectors,
      hosts: ['*'],
      unless: { hosts },
      reason: 'This host is not on the list.',
    },
  ];
  return rules.flatMap((rule) => (rule ? { calls, rule } : []));
}

function redRules({ selectors, ordinary, red }: Tool): LearntRule[] {
  if (red.calls === 0) return [];
  const open = [...red.commands].map((pattern) => (pattern.endsWith(' *') ? pattern : `${pattern} *`));
  const commands = red.hasCommandless ? undefined : widest(new Set(open), ' ', '*');
  const when = ordinary.calls > 0 ? 'tier == "red"' : undefined;
  return [{ calls: red.calls, rule: { effect: 'review', ...selectors, commands, when } }];
}

/** Tools that need nothing but their name share one rule a server. */
function mergePlain(rules: LearntRule[]): LearntRule[] {
  const merged = new Map<unknown, LearntRule>();
  for (const learnt of rules) {
    const { effect, server, resource = [], ...rest } = learnt.rule;
    const isPlain = Object.values(rest).every((value) => value === undefined);
    const key = isPlain ? `${effect} ${server?.[0] ?? ''}` : learnt;
    const known = merged.get(key);
    if (known) {
      known.calls += learnt.calls;
      known.rule.resource = [...(known.rule.resource ?? []), ...resource];
    } else merged.set(key, learnt);
  }
  return [...merged.values()];
}
