// Finds the few rules that can speak of a call, so that a decision costs the same however many there are.
import { memoize } from '../../bounded-map.ts';
import type { Call } from '../../call.ts';
import type { Surroundings } from '../../inspect/facts.ts';
import { KeyedLists } from '../../keyed-lists.ts';
import { programKey } from '../patterns/command-pattern.ts';
import { hostKeys } from '../patterns/hosts.ts';
import { labelKey, toolKey } from '../patterns/names.ts';
import { pathKeys } from '../patterns/paths.ts';
import type { Rule } from './rules.ts';
import type { Selectors, Situation } from './selectors.ts';

/** A way to file rules. A rule cannot match unless it shares a key with the call. Undefined keys stand for any. */
interface Filing {
  ofRule(selectors: Selectors, place: Surroundings): readonly string[] | undefined;
  ofCall(situation: Situation): readonly string[] | undefined;
}

function keysOfAll<T>(facts: readonly T[], keysOf: (fact: T) => readonly string[] | undefined): string[] | undefined {
  const all: string[] = [];
  for (const fact of facts) {
    const keys = keysOf(fact);
    if (!keys) return undefined;
    for (const key of keys) all.push(key);
  }
  return all;
}

const labelKeys = (...labels: (string | undefined)[]) => labels.filter((label) => label !== undefined).map(labelKey);

const FILINGS: readonly Filing[] = [
  {
    ofRule: ({ commands }) => commands?.programs,
    ofCall: ({ inspection }) =>
      keysOfAll(inspection.commands, ({ words }) => (words[0] == null ? undefined : [programKey(words[0])])),
  },
  { ofRule: ({ hosts }) => hosts?.keys, ofCall: ({ inspection }) => keysOfAll(inspection.hosts, hostKeys) },
  {
    ofRule: ({ paths }, place) => paths?.keysIn(place),
    ofCall: ({ inspection }) => keysOfAll(inspection.paths, pathKeys),
  },
  { ofRule: ({ server }) => server?.keys, ofCall: ({ call }) => labelKeys(call.server, call.reportedServer) },
  { ofRule: ({ agent }) => agent?.keys, ofCall: ({ call }) => labelKeys(call.agent) },
];

interface Filed {
  unfiled: readonly Rule[];
  drawers: { filing: Filing; rules: readonly Rule[]; byKey: KeyedLists<Rule> }[];
}

/** Each rule goes under the first filing that has keys for it. */
function file(all: readonly Rule[], place: Surroundings): Filed {
  const filed: Filed = { unfiled: all, drawers: [] };
  for (const filing of FILINGS) {
    const byKey = new KeyedLists<Rule>();
    const rules: Rule[] = [];
    const rest: Rule[] = [];
    for (const rule of filed.unfiled) {
      const keys = filing.ofRule(rule.selectors, place);
      (keys ? rules : rest).push(rule);
      for (const key of keys ?? []) byKey.add(key, rule);
    }
    if (rules.length > 0) filed.drawers.push({ filing, rules, byKey });
    filed.unfiled = rest;
  }
  return filed;
}

/** The rules whose `resource` fits one tool. */
class ToolRules {
  readonly toolKeys: readonly string[];
  readonly all: readonly Rule[];
  readonly #filed = new WeakMap<Surroundings, Filed>();

  constructor(toolKeys: readonly string[], rules: readonly Rule[]) {
    this.toolKeys = toolKeys;
    this.all = rules.filter((rule) => rule.selectors.fitsTool(toolKeys));
  }

  /** Leaves out the rules about other programs, hosts, folders, servers and agents. The rest keep their order. */
  about(situation: Situation): readonly Rule[] {
    if (this.all.length <= 1) return this.all;
    let filed = this.#filed.get(situation.place);
    if (!filed) this.#filed.set(situation.place, (filed = file(this.all, situation.place)));

    let found: Set<Rule> | undefined;
    for (const { filing, rules, byKey } of filed.drawers) {
      const lists = filing.ofCall(situation)?.map((key) => byKey.get(key)) ?? [rules];
      for (const list of lists) for (const rule of list) (found ??= new Set(filed.unfiled)).add(rule);
    }
    return found ? [...found].sort((a, b) => a.ref.line - b.ref.line) : filed.unfiled;
  }
}

export class RuleIndex {
  readonly all: readonly Rule[];
  readonly #byTool = memoize((tool) => new ToolRules([toolKey(tool)], this.all));
  /** By all of a tool's names, as a JSON array. */
  readonly #byNames = memoize((names) => new ToolRules((JSON.parse(names) as string[]).map(toolKey), this.all));

  constructor(rules: readonly Rule[]) {
    this.all = rules;
  }

  for({ tool, aliases }: Call): ToolRules {
    return aliases?.length ? this.#byNames(JSON.stringify([tool, ...aliases])) : this.#byTool(tool);
  }
}
