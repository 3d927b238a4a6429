// The narrowest sensible policy for calls that were seen.
import { dirname, extname } from 'node:path';
import { type Call, kindOf } from '../../call.ts';
import { type CommandFact, type Inspection, type PathFact, type Surroundings, TooLarge } from '../../inspect/facts.ts';
import { inspect } from '../../inspect/index.ts';
import { isRecord } from '../../json.ts';
import type { Verdict } from '../../verdict.ts';
import { examine } from '../decide/assess.ts';
import { widenScripts, wordsThatName } from '../patterns/command-names.ts';
import { type Standing, Standings } from './standing.ts';
import { isFolder } from '../patterns/disk.ts';
import { shellCall } from '../compile/exceptions.ts';
import { needsCover } from '../decide/matching.ts';
import { isInside } from '../patterns/paths.ts';
import type { Policy } from '../policy.ts';
import type { SelectorsDocument, WrittenRule } from '../parse/schema.ts';
import { isText } from '../compile/selectors.ts';
import { commandPattern, hostPattern, pathPattern, toolSelectors } from './writing.ts';

export interface LearntRule {
  /** How many calls it was learnt from. */
  calls: number;
  rule: WrittenRule;
}

/** The rules for tools of each standing. Those that are `held` must not take effect unasked. */
export type Lessons = Record<Exclude<Standing, 'blocked' | 'settled'>, LearntRule[]>;

export type Skipped = 'black' | 'refused' | 'unclear';

/** What the ordinary calls of one tool did, or its red ones. A set becomes undefined once a call does not fit it. */
class Habits {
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

interface Tool {
  selectors: SelectorsDocument;
  isShell: boolean;
  standings: Set<Standing>;
  ordinary: Habits;
  red: Habits;
}

export class Learner {
  readonly skipped: Record<Skipped, number> = { black: 0, refused: 0, unclear: 0 };
  readonly #tools = new Map<string, Tool>();
  readonly #policy: Policy;
  readonly #standings: Standings;
  readonly #isAltered: (text: string) => boolean;

  /** `policy` is the current one. `isAltered` knows text that the audit changed. */
  constructor(policy: Policy, isAltered: (text: string) => boolean) {
    this.#policy = policy;
    this.#standings = new Standings(policy);
    this.#isAltered = isAltered;
  }

  add(call: Call, recorded: Omit<Verdict, 'receiptId'>): void {
    if (isText(call)) return;
    let examined: ReturnType<typeof examine>;
    try {
      examined = examine(this.#policy, call);
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      this.skipped.unclear++;
      return;
    }
    const { tier, inspection } = examined.situation;
    const standing = this.#standings.of(examined);
    // The recorded tier counts too, since redaction may have taken out what earned it.
    const tiers = new Set([recorded.tier, tier]);
    if (tiers.has('black')) this.skipped.black++;
    else if (standing === 'blocked' || wasRefused(recorded)) this.skipped.refused++;
    else if (recorded.observed && UNDECIDED.has(recorded.observed.reasonCode)) this.skipped.unclear++;
    else this.#note(call, inspection, tiers.has('red'), standing);
  }

  #note(call: Call, inspection: Inspection, isRed: boolean, standing: Standing): void {
    const selectors = toolSelectors(call);
    const key = JSON.stringify(selectors).toLowerCase();
    const tool = this.#tools.get(key) ?? {
      selectors,
      isShell: false,
      standings: new Set(),
      ordinary: new Habits(),
      red: new Habits(),
    };
    this.#tools.set(key, tool);
    tool.standings.add(standing);
    if (standing === 'settled') return;
    tool.isShell ||= kindOf(call) === 'shell' || inspection.commands.length > 0;
    const habits = isRed ? tool.red : tool.ordinary;
    habits.calls++;
    this.#noteCommands(habits, call, inspection, isRed);

    const place = this.#policy.placeOf(call);
    const hosts = inspection.hosts.map(hostPattern);
    for (const host of hosts) if (host && !this.#isAltered(host.toUpperCase())) habits.shellHosts.add(host);
    for (const { access } of inspection.paths) habits.accesses.add(access);
    const paths = inspection.paths.flatMap((fact) => (fact.realPath ? [fact, { ...fact, path: fact.realPath }] : fact));
    habits.hosts = extended(habits.hosts, hosts);
    habits.paths = extended(
      habits.paths,
      paths.map((fact) => areaOf(fact, place)),
    );
  }

  #noteCommands(habits: Habits, call: Call, { commands, findings }: Inspection, isRed: boolean): void {
    const guilty = findings.flatMap(({ command }) => command ?? []);
    const needed = isRed && guilty.length > 0 ? guilty : commands.filter(needsCover);
    const patterns = (needed.length > 0 ? needed : commands).map((command) => {
      const altered = command.words.findIndex((word) => word !== null && this.#isAltered(word));
      return commandPattern(
        command,
        Math.min(this.#wordsToKeep(command, call, isRed), altered < 0 ? Infinity : altered),
      );
    });
    for (const pattern of patterns) if (pattern) habits.commands.add(pattern);
    if (isRecord(call.args) && call.args.chars === '') habits.polls = true;
    else if (patterns.length === 0 || patterns.includes(undefined)) habits.hasCommandless = true;
  }

  /** `git push --dry-run` is ordinary, but an allow of `git push *` would spell out a real push. */
  #wordsToKeep(command: CommandFact, call: Call, isRed: boolean): number {
    const count = wordsThatName(command.words);
    if (isRed || count >= command.words.length) return count;
    const stem = commandPattern({ ...command, words: command.words.slice(0, count) }) ?? '';
    const { findings } = inspect(shellCall(stem), this.#policy.placeOf(call));
    return findings.some(({ riskyWords }) => riskyWords) ? command.words.length : count;
  }

  lessons(): Lessons {
    const tools = [...this.#tools].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tool]) => tool);
    const rulesFor = (standing: Standing) => {
      const own = tools.filter((tool) => standingOf(tool) === standing);
      return [...mergePlain(own.flatMap(ordinaryRules)), ...mergePlain(own.flatMap(redRules))];
    };
    return { open: rulesFor('open'), new: rulesFor('new'), held: rulesFor('held') };
  }
}

const UNDECIDED = new Set(['deny.error', 'deny.too_large']);

/** A rule learnt from one call speaks for the tool's other calls too, so the most guarded standing counts. */
function standingOf({ standings }: Tool): Standing {
  if (standings.has('held')) return 'held';
  if (!standings.has('new')) return 'open';
  return standings.has('settled') ? 'held' : 'new';
}

/** By a person, by enforcement, or by a rule or a screen that was only observing. The default is not a judgement. */
function wasRefused({ decision, observed }: Omit<Verdict, 'receiptId'>): boolean {
  if (decision !== 'permit') return true;
  if (observed?.decision !== 'deny') return false;
  const { reasonCode, rule } = observed;
  return reasonCode === 'deny.poisoned' || (reasonCode === 'deny.default_or_forbid' && rule !== null);
}

function extended(known: Set<string> | undefined, patterns: (string | undefined)[]): Set<string> | undefined {
  if (patterns.length === 0) return undefined;
  for (const pattern of patterns) {
    if (pattern === undefined) return undefined;
    known?.add(pattern);
  }
  return known;
}

/** A file in the workspace stands for its folder. One at the top, or outside, stands only for itself, as a folder does. */
function areaOf({ path, recursive, isGlob }: PathFact, place: Surroundings): string | undefined {
  if (path === null) return undefined;
  const target = isGlob ? dirname(path.replace(/[*?[].*/s, 'x')) : path;
  const folder = dirname(target);
  const isNested = place.workspace.some((root) => folder !== root && isInside(folder, root));
  // A sandbox's folders are not on this disk, so a name without an extension may be one.
  const isFile = !recursive && !isGlob && extname(target) !== '' && !isFolder(target);
  const pattern = pathPattern(isNested && isFile ? folder : target, place);
  if (pattern === '.') return '**';
  return isNested || isGlob ? `${pattern}/**` : pattern;
}

/** Sorted, without the patterns that another makes needless. */
function tidy(patterns: Set<string> | undefined, separator = ''): string[] | undefined {
  if (!patterns?.size) return undefined;
  const wildcard = separator === '/' ? '**' : '*';
  if (separator && patterns.has(wildcard)) return [wildcard];
  const isNeedless = (pattern: string) => {
    const parts = pattern.split(separator);
    const widenings = parts.map((_, index) => [...parts.slice(0, index + 1), wildcard].join(separator));
    return widenings.some((wider) => wider !== pattern && patterns.has(wider));
  };
  return [...patterns].filter((pattern) => !separator || !isNeedless(pattern)).sort();
}

function ordinaryRules({ selectors, isShell, ordinary, red }: Tool): LearntRule[] {
  const { calls, accesses } = ordinary;
  if (calls === 0) return [];
  const allow: WrittenRule = { effect: 'allow', ...selectors };
  if (!isShell) {
    const paths = tidy(ordinary.paths, '/');
    const access = paths && accesses.size === 1 ? [...accesses][0] : undefined;
    return [{ calls, rule: { ...allow, paths, access, hosts: tidy(ordinary.hosts) } }];
  }
  const commands = tidy(widenScripts(ordinary.commands), ' ');
  // The hosts of red calls must get past the block too, to reach their review.
  const hosts = tidy(ordinary.shellHosts) && tidy(new Set([...ordinary.shellHosts, ...red.shellHosts]));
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
  const commands = red.hasCommandless ? undefined : tidy(new Set(open), ' ');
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
