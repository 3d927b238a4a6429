import { hash } from 'node:crypto';
import type { Call } from '../call.ts';
import { parseDuration } from '../duration.ts';
import type { CommandFact } from '../inspect/facts.ts';
import type { RuleRef } from '../verdict.ts';
import type { Quorum } from './assessment.ts';
import { programKey } from './command-pattern.ts';
import { type Expression, expression } from './conditions.ts';
import { toolKeysOf } from './names.ts';
import type { Effect, RuleDocument } from './schema.ts';
import { Selectors } from './selectors.ts';

export interface Limit {
  key: string;
  sum: Expression | undefined;
  by: Expression | undefined;
  max: number;
  windowMs: number;
  observe: boolean;
}

export interface Rule {
  ref: RuleRef;
  effect: Effect;
  selectors: Selectors;
  unless: Selectors | undefined;
  reason: string;
  coversRed: boolean;
  /** It changes no outcome. On an allow with a limit, only the limit observes. */
  observe: boolean;
  limit: Limit | undefined;
  marks: readonly string[];
  quorum: Quorum | undefined;
}

const OUTCOMES = { allow: 'Allowed', review: 'Sent to review', block: 'Blocked' };

export function compileRules(
  documents: readonly RuleDocument[],
  file: string,
  approverKeys: Readonly<Record<string, string>>,
): Rule[] {
  const limitKeys = new Set<string>();
  return documents.map((document) => {
    const { effect, approvers, observe = false } = document;
    const ref = { name: document.name ?? describe(document), file, line: document.line };
    const keys = Object.fromEntries(Object.entries(approverKeys).filter(([name]) => approvers?.includes(name)));
    return {
      ref,
      effect,
      selectors: new Selectors(document, effect === 'allow'),
      unless: document.unless && new Selectors(document.unless, effect !== 'allow'),
      reason: document.reason ?? `${OUTCOMES[effect]} by the rule "${ref.name}".`,
      coversRed: document.risk === 'red',
      observe: observe && !(effect === 'allow' && document.limit),
      limit: compileLimit(document, limitKeys),
      marks: document.mark ?? [],
      quorum: approvers && { rule: ref, approvers: keys, needed: document.quorum ?? 1 },
    };
  });
}

/** A name for a rule that has none. */
function describe(rule: RuleDocument): string {
  const subjects = rule.commands ?? rule.paths ?? rule.hosts ?? rule.resource ?? rule.server ?? rule.agent ?? rule.kind;
  if (!subjects)
    return `${rule.effect} ${rule.when || rule.match || rule.after || rule.unless ? 'on a condition' : 'all'}`;
  return `${rule.effect} ${subjects.slice(0, 2).join(', ')}${subjects.length > 2 ? ', …' : ''}`;
}

function compileLimit(rule: RuleDocument, takenKeys: Set<string>): Limit | undefined {
  if (!rule.limit) return undefined;
  const { calls, sum, max, per, by } = rule.limit;
  const windowMs = parseDuration(per);
  // Raising the maximum, or moving the rule, keeps the count.
  const { resource, server, agent, kind, when, match, commands, paths, hosts, after } = rule;
  const identity = rule.name ?? [resource, server, agent, kind, when, match, commands, paths, hosts, after];
  let key = hash('sha256', JSON.stringify([identity, sum, by, windowMs])).slice(0, 16);
  while (takenKeys.has(key)) key += '+';
  takenKeys.add(key);
  return {
    key,
    sum: sum === undefined ? undefined : expression(sum),
    by: by === undefined ? undefined : expression(by),
    max: calls ?? max ?? 0,
    windowMs,
    observe: rule.observe ?? false,
  };
}

/** The rules whose `resource` fits one tool. */
export class ToolRules {
  readonly toolKeys: readonly string[];
  readonly all: readonly Rule[];
  readonly #general: Rule[] = [];
  readonly #byProgram = new Map<string, Rule[]>();

  constructor(toolKeys: readonly string[], rules: readonly Rule[]) {
    this.toolKeys = toolKeys;
    this.all = rules.filter((rule) => rule.selectors.fitsTool(toolKeys));
    for (const rule of this.all) {
      const programs = rule.selectors.commands?.programs;
      if (!programs) this.#general.push(rule);
      for (const program of programs ?? []) {
        const known = this.#byProgram.get(program);
        if (known) known.push(rule);
        else this.#byProgram.set(program, [rule]);
      }
    }
  }

  /** Leaves out the rules about other programs. The rest keep their order in the file. */
  about(commands: readonly CommandFact[]): readonly Rule[] {
    if (commands.length === 0 || this.#byProgram.size === 0) return this.#general;
    const found = new Set(this.#general);
    for (const { words } of commands) {
      if (words[0] == null) return this.all;
      for (const rule of this.#byProgram.get(programKey(words[0])) ?? []) found.add(rule);
    }
    return found.size === this.#general.length ? this.#general : [...found].sort((a, b) => a.ref.line - b.ref.line);
  }
}

const MAX_INDEXED_TOOLS = 4096;
const MAX_INDEXED_NAME = 512;

/** Finds a tool's rules once, so that later calls cost the same however many rules are about other tools. */
export class RuleIndex {
  readonly all: readonly Rule[];
  readonly #byTool = new Map<string, ToolRules>();
  readonly #byAliases = new Map<string, ToolRules>();

  constructor(rules: readonly Rule[]) {
    this.all = rules;
  }

  for(call: Call): ToolRules {
    const known = call.aliases?.length ? this.#byAliases : this.#byTool;
    const name = call.aliases?.length ? JSON.stringify([call.tool, call.aliases]) : call.tool;
    let rules = known.get(name);
    if (!rules) {
      if (known.size >= MAX_INDEXED_TOOLS) known.clear();
      rules = new ToolRules(toolKeysOf(call), this.all);
      if (name.length <= MAX_INDEXED_NAME) known.set(name, rules);
    }
    return rules;
  }
}
