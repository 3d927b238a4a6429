// Faults that lie between values, which the schema cannot see.
import { KINDS } from '../../call.ts';
import { FINDINGS } from '../../inspect/findings.ts';
import { SCREEN_FINDINGS } from '../../screen/findings.ts';
import { TIERS } from '../../verdict.ts';
import { unquoted } from '../patterns/command-pattern.ts';
import type { Path, Remark } from './problems.ts';
import type { SelectorsDocument, WrittenPolicy, WrittenRule } from './schema.ts';
import { likelyFix } from './spelling.ts';

const FINDING_IDS = [...Object.keys(FINDINGS), ...Object.keys(SCREEN_FINDINGS)];

/** `tier == "red"` or `kind != 'mcp'`, but not `args.tier == "gold"`. */
const KNOWN_VALUE_TEST = /(?<![.\w"'])(tier|kind)\s*[!=]=\s*["'](\w*)["']/g;

/** The keys that only some effects take. */
const EFFECTS_WITH = {
  risk: ['allow'],
  limit: ['allow', 'review'],
  mark: ['allow', 'review'],
  approvers: ['review'],
  quorum: ['review'],
};

export function* inconsistencies(policy: WrittenPolicy): Generator<Remark> {
  const names = new Set<string>();
  for (const [index, rule] of (policy.rules ?? []).entries()) {
    for (const { path, message } of ruleFaults(rule, policy)) yield { path: ['rules', index, ...path], message };
    if (rule.name === undefined) continue;
    if (names.has(rule.name)) yield { path: ['rules', index, 'name'], message: `Two rules are named "${rule.name}".` };
    names.add(rule.name);
  }
  for (const [index, exception] of (policy.exceptions ?? []).entries()) {
    if (!FINDING_IDS.includes(exception.finding)) {
      const fix = likelyFix(exception.finding, FINDING_IDS) || '`governor check` names the findings of a call.';
      yield { path: ['exceptions', index, 'finding'], message: `There is no finding "${exception.finding}". ${fix}` };
    }
    if (!exception.resource && !exception.commands) {
      yield {
        path: ['exceptions', index],
        message: 'An exception needs `resource` or `commands` to say where it holds.',
      };
    }
  }
  if (policy.notify && (policy.notify.url === undefined) === (policy.notify.urlEnv === undefined)) {
    yield { path: ['notify'], message: '`notify` needs either `url` or `urlEnv`.' };
  }
}

function* ruleFaults(rule: WrittenRule, policy: WrittenPolicy): Generator<Remark> {
  for (const [key, effects] of Object.entries(EFFECTS_WITH)) {
    if (key in rule && !effects.includes(rule.effect)) {
      yield { path: [key], message: `\`${key}\` belongs on ${effects.join(' or ')} rules, not on ${rule.effect}.` };
    }
  }
  if (rule.effect !== 'allow') yield* runTogetherCommands(rule);
  yield* selectorFaults(rule, []);
  if (rule.unless) yield* selectorFaults(rule.unless, ['unless']);
  if (rule.unless && Object.keys(rule.unless).length === 0) {
    yield { path: ['unless'], message: '`unless` is empty, which would switch the rule off. Add a selector.' };
  }
  if (rule.limit) yield* limitFaults(rule.limit, policy);
  yield* approverFaults(rule, Object.keys(policy.approvers ?? {}));
}

/** As one pattern, `npm install, pip install` would restrict nothing. */
function* runTogetherCommands({ commands = [] }: WrittenRule): Generator<Remark> {
  for (const [index, pattern] of commands.entries()) {
    if (!/,\s/.test(unquoted(pattern))) continue;
    const message = `"${pattern}" looks like several commands. Write a list, [a, b], or quote the word that has the comma.`;
    yield { path: ['commands', index], message };
  }
}

function* limitFaults(
  { calls, sum, max, by }: NonNullable<WrittenRule['limit']>,
  policy: WrittenPolicy,
): Generator<Remark> {
  const isSum = sum !== undefined && max !== undefined && calls === undefined;
  const isCount = calls !== undefined && sum === undefined && max === undefined;
  if (!isSum && !isCount) {
    yield { path: ['limit'], message: 'A limit is either { calls, per } or { sum, max, per }.' };
  }
  if (by?.trim() === 'principal' && policy.principal === undefined) {
    yield {
      path: ['limit', 'by'],
      message: 'The policy has no `principal`. Add one, such as principal: context.userId.',
    };
  }
}

function* approverFaults(rule: WrittenRule, known: readonly string[]): Generator<Remark> {
  for (const [index, name] of (rule.approvers ?? []).entries()) {
    if (known.includes(name)) continue;
    const message = `"${name}" has no key under the top-level \`approvers\`. ${likelyFix(name, known)}`;
    yield { path: ['approvers', index], message };
  }
  const approverCount = new Set(rule.approvers).size;
  if (rule.quorum !== undefined && rule.quorum > approverCount) {
    yield { path: ['quorum'], message: `A quorum of ${rule.quorum} cannot be met by ${approverCount} \`approvers\`.` };
  }
}

function* selectorFaults({ access, paths, match, when = '' }: SelectorsDocument, path: Path): Generator<Remark> {
  for (const [, variable, value = ''] of when.matchAll(KNOWN_VALUE_TEST)) {
    const values: readonly string[] = variable === 'tier' ? TIERS : KINDS;
    if (values.includes(value)) continue;
    yield {
      path: [...path, 'when'],
      message: `\`${variable}\` is never "${value}". It is one of ${values.join(', ')}.`,
    };
  }
  if (access && !paths) {
    yield {
      path: [...path, 'access'],
      message: '`access` narrows `paths`, which is missing. For any path write paths: ["/**"].',
    };
  }
  if (match && Object.keys(match).length === 0) {
    yield { path: [...path, 'match'], message: '`match` is empty. Name an argument, or remove the key.' };
  }
}
