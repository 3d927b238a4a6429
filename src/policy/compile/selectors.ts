import { type Call, type Kind, kindOf } from '../../call.ts';
import type { Inspection, Surroundings } from '../../inspect/facts.ts';
import type { Tier } from '../../verdict.ts';
import type { SelectorsDocument } from '../parse/schema.ts';
import { CommandSelector } from '../patterns/commands.ts';
import type { FactSelector } from '../patterns/fact-selector.ts';
import { HostSelector } from '../patterns/hosts.ts';
import { labelKey, Names, toolKey } from '../patterns/names.ts';
import { PathSelector } from '../patterns/paths.ts';
import { ArgumentMatch, asCelValue, Doubt, type Expression, expression, type Truth } from './conditions.ts';
import type { Rule } from './rules.ts';

/** A call and all that is known of it, as rules see it. */
export interface Situation {
  call: Call;
  kind: Kind;
  toolKeys: readonly string[];
  /** Every rule whose `resource` fits. */
  rules: readonly Rule[];
  inspection: Inspection;
  place: Surroundings;
  marks: ReadonlySet<string> | undefined;
  tier: Tier;
  principal: string | undefined;
  variables: Record<string, unknown> | undefined;
}

/** What CEL sees. It is built once, and only if an expression runs. */
export function variablesOf(situation: Situation): Record<string, unknown> {
  const { call, kind, tier } = situation;
  return (situation.variables ??= {
    args: call.args ?? {},
    context: asCelValue(call.context ?? {}),
    tool: call.tool,
    server: call.server ?? '',
    agent: call.agent ?? '',
    kind,
    tier,
    principal: situation.principal,
  });
}

export function isText(call: Call): boolean {
  const kind = kindOf(call);
  return kind === 'input' || kind === 'output';
}

/** The selectors of a rule, of its `unless`, or of an exception. */
export class Selectors {
  readonly resource: Names | undefined;
  readonly kinds: readonly Kind[] | undefined;
  readonly commands: CommandSelector | undefined;
  readonly paths: PathSelector | undefined;
  readonly hosts: HostSelector | undefined;
  /** Those of `commands`, `paths` and `hosts` that it has. */
  readonly facts: readonly FactSelector[];
  readonly server: Names | undefined;
  readonly agent: Names | undefined;
  readonly #after: readonly string[] | undefined;
  readonly #match: readonly ArgumentMatch[];
  readonly #when: Expression | undefined;
  readonly #isGrant: boolean;

  /** `isGrant` if matching loosens: an allow, an exception, or the `unless` of a review or block. */
  constructor(document: SelectorsDocument, isGrant: boolean) {
    const { resource, server, agent, commands, paths, hosts, when } = document;
    this.resource = resource && new Names(resource, toolKey);
    this.kinds = document.kind;
    this.commands = commands && new CommandSelector(commands);
    this.paths = paths && new PathSelector(paths, document.access);
    this.hosts = hosts && new HostSelector(hosts);
    this.facts = [this.commands, this.paths, this.hosts].filter((selector) => selector !== undefined);
    this.server = server && new Names(server, labelKey);
    this.agent = agent && new Names(agent, labelKey);
    this.#after = document.after;
    this.#match = Object.entries(document.match ?? {}).map(([name, globs]) => new ArgumentMatch(name, globs));
    this.#when = when === undefined ? undefined : expression(when);
    this.#isGrant = isGrant;
  }

  fitsTool(toolKeys: readonly string[]): boolean {
    const { resource } = this;
    return !resource || toolKeys.some((key) => resource.has(key));
  }

  fitsOrigin(call: Call): boolean {
    if (this.kinds && !this.kinds.includes(kindOf(call))) return false;
    if (this.agent && !hasLabel(this.agent, call.agent)) return false;
    return this.fitsServer(call);
  }

  fitsServer(call: Call): boolean {
    if (!this.server || hasLabel(this.server, call.server)) return true;
    return !this.#isGrant && hasLabel(this.server, call.reportedServer);
  }

  /** Every selector but `resource`, which the index has tested, and those on facts. */
  holds(situation: Situation): Truth {
    if (!this.fitsOrigin(situation.call)) return false;
    if (this.#after && !this.#after.some((mark) => situation.marks?.has(mark))) return false;
    let truth: Truth = true;
    for (const match of this.#match) {
      const result = match.test(situation.call.args, this.#isGrant);
      if (result === false) return false;
      if (result !== true) truth = result;
    }
    if (!this.#when) return truth;
    const result = this.#when(variablesOf(situation));
    if (typeof result === 'boolean') return result && truth;
    return result instanceof Doubt ? result : new Doubt('it gave neither true nor false');
  }
}

function hasLabel(names: Names, label: string | undefined): boolean {
  return label !== undefined && names.has(labelKey(label));
}
