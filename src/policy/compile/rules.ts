import { hash } from 'node:crypto';
import { parseDuration } from '../../duration.ts';
import type { RuleRef } from '../../verdict.ts';
import type { Quorum } from '../decide/assessment.ts';
import type { Effect, RuleDocument } from '../parse/schema.ts';
import { type Expression, expression } from './conditions.ts';
import { Selectors } from './selectors.ts';

export interface Limit {
  /** Names its counter. */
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
  // Two rules with the same selectors still count apart.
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
