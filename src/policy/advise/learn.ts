// Notes what each tool did in the calls that were seen.
import { dirname, extname } from 'node:path';
import { type Call, kindOf } from '../../call.ts';
import { TooLarge } from '../../errors.ts';
import type { CommandFact, Inspection, PathFact, Surroundings } from '../../inspect/facts.ts';
import { inspect } from '../../inspect/index.ts';
import { isRecord } from '../../json.ts';
import type { Verdict } from '../../verdict.ts';
import { shellCall } from '../compile/exceptions.ts';
import { isText } from '../compile/selectors.ts';
import { type Examination, examine } from '../decide/assess.ts';
import { needsCover } from '../decide/matching.ts';
import { wordsThatName } from '../patterns/command-names.ts';
import { isFolder } from '../patterns/disk.ts';
import { isInside } from '../patterns/paths.ts';
import type { Policy } from '../policy.ts';
import { Habits, type Lessons, lessonsFrom, type Tool } from './lessons.ts';
import { type Standing, Standings } from './standing.ts';
import { commandPattern, hostPattern, pathPattern, toolSelectors } from './writing.ts';

export type Skipped = 'black' | 'refused' | 'unclear';

const UNDECIDED = new Set(['deny.error', 'deny.too_large']);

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
    let examined: Examination;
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
    // Hosts come in lower case, and the audit's mark for a secret is in capitals.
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
    return lessonsFrom([...this.#tools].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tool]) => tool));
  }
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
function areaOf({ path, isGlob }: PathFact, place: Surroundings): string | undefined {
  if (path === null) return undefined;
  const target = isGlob ? dirname(path.replace(/[*?[].*/s, 'x')) : path;
  const folder = dirname(target);
  const isNested = place.workspace.some((root) => folder !== root && isInside(folder, root));
  // A sandbox's folders are not on this disk, so a name without an extension, or one like `v1.2`, may be one.
  const isFile = !isGlob && /^\.[a-z]/i.test(extname(target)) && !isFolder(target);
  const pattern = pathPattern(isNested && isFile ? folder : target, place);
  if (pattern === '.') return '**';
  return isNested || isGlob ? `${pattern}/**` : pattern;
}
