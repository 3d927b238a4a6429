// A verdict part by part, and the smallest change to the policy that would permit the call.
import type { Call } from '../../call.ts';
import { isRecord } from '../../json.ts';
import type { RuleRef, Verdict } from '../../verdict.ts';
import type { Rule } from '../compile/rules.ts';
import type { Situation } from '../compile/selectors.ts';
import { type AssessOptions, assess, type Examination, examine } from '../decide/assess.ts';
import { type Matches, needsCover, reachOf, runsCommands } from '../decide/matching.ts';
import type { Effect, ExceptionDocument, WrittenRule } from '../parse/schema.ts';
import { renewDiskAllowance } from '../patterns/disk.ts';
import { type Fact, SORTS, type Sort } from '../patterns/fact-selector.ts';
import { Policy } from '../policy.ts';
import { commandPattern, hostPattern, pathPattern, toolSelectors } from './writing.ts';

export interface Part {
  sort: 'tool' | 'command' | 'read' | 'write' | 'host' | 'sql' | 'secret';
  text: string;
  /** The rules that speak of this part, strictest first. */
  rules: { effect: Effect; rule: RuleRef; note?: string }[];
  findings: string[];
  /** False for `cd` and plain wrappers, and for SQL and secrets, which no selector names. */
  needsRule: boolean;
}

/** What to add to the policy. */
export interface Suggestion {
  rules?: WrittenRule[];
  exceptions?: ExceptionDocument[];
}

export interface Explanation {
  verdict: Verdict;
  parts: Part[];
  /** Undefined if the call is permitted, or if nothing that could be added would permit it. */
  suggestion: Suggestion | undefined;
}

const MAX_SUGGESTED_FACTS = 50;
const MAX_SUGGESTED_LINE = 2000;
const MAX_LINES_TRIED = 5;

export function explain(policy: Policy, call: Call, options: AssessOptions = {}): Explanation {
  const { verdict } = assess(policy, call, options);
  if (verdict.guard === 'gate') return { verdict, parts: [], suggestion: undefined };
  const examined = examine(policy, call, options);
  const permits = ({ rules = [], exceptions = [] }: Suggestion) => {
    const { document } = policy.source;
    const changed = {
      ...document,
      rules: [...document.rules, ...rules.map((rule) => ({ ...rule, line: 0 }))],
      exceptions: [...(document.exceptions ?? []), ...exceptions],
    };
    const tried = new Policy({ ...policy.source, document: changed }, policy.options);
    return assess(tried, call, options).verdict.decision === 'permit';
  };
  const suggestion = verdict.decision === 'permit' ? undefined : suggestionsFor(examined).find(permits);
  return { verdict, parts: partsOf(examined), suggestion };
}

function partsOf({ situation, matches, findings }: Examination): Part[] {
  const { call, inspection } = situation;
  renewDiskAllowance();
  const idsOf = (fact?: Fact) => [
    ...new Set(findings.filter(({ command, path, host }) => (command ?? path ?? host) === fact).map(({ id }) => id)),
  ];
  const tool: Part = { sort: 'tool', text: call.tool, rules: rulesOnTool(matches), findings: idsOf(), needsRule: true };
  const others = SORTS.flatMap((sort) =>
    inspection[sort].map((fact) => ({
      ...describe(fact),
      rules: rulesOnFact(fact, sort, matches, situation),
      findings: idsOf(fact),
      needsRule: needsCover(fact),
    })),
  );
  return [tool, ...others, ...unruled('sql', inspection.statements), ...unruled('secret', inspection.secrets)];
}

function unruled(sort: Part['sort'], texts: Iterable<string> = []): Part[] {
  return [...texts].map((text) => ({ sort, text, rules: [], findings: [], needsRule: false }));
}

function describe(fact: Fact): Pick<Part, 'sort' | 'text'> {
  if ('words' in fact) return { sort: 'command', text: fact.text };
  const unresolved = `${fact.text} (cannot be resolved)`;
  if ('host' in fact) return { sort: 'host', text: fact.host ?? unresolved };
  return {
    sort: fact.access,
    text: fact.path === null ? unresolved : fact.path + (fact.realPath ? ` -> ${fact.realPath}` : ''),
  };
}

function mention({ effect, ref, observe }: Rule, remark?: string): Part['rules'][number] {
  const note = [observe && 'observes only', remark].filter(Boolean).join('; ');
  return { effect, rule: ref, ...(note && { note }) };
}

/** `block` sorts before `review`. */
const strictestFirst = ({ restrictions }: Matches) =>
  restrictions.toSorted((a, b) => a.rule.effect.localeCompare(b.rule.effect));

function rulesOnTool(matches: Matches): Part['rules'] {
  return [
    ...strictestFirst(matches)
      .filter(({ rule }) => rule.selectors.facts.length === 0)
      .map(({ rule, doubt }) => mention(rule, doubt && `applies because ${doubt.why}`)),
    ...matches.grants.filter(({ covered }) => covered.size === 0).map(({ rule }) => mention(rule)),
    ...matches.doubted.map(({ rule, doubt }) => mention(rule, `does not apply because ${doubt.why}`)),
  ];
}

function rulesOnFact(fact: Fact, sort: Sort, matches: Matches, situation: Situation): Part['rules'] {
  return [
    ...strictestFirst(matches).flatMap((restriction) => {
      const match = reachOf(restriction, sort, fact, situation);
      return match === 'no' ? [] : mention(restriction.rule, match === 'maybe' ? 'might apply' : undefined);
    }),
    ...matches.grants.filter(({ covered }) => covered.get(sort)?.has(fact)).map(({ rule }) => mention(rule)),
  ];
}

/** Smallest first. Each is tried before it is shown. */
function suggestionsFor({ situation, matches, findings }: Examination): Suggestion[] {
  const rules = allowsFor(situation, matches).flatMap((rule): WrittenRule[][] => [[rule], [{ ...rule, risk: 'red' }]]);
  const black = [...new Set(findings.filter(({ tier }) => tier === 'black').map(({ id }) => id))];
  if (black.length === 0) return rules.map((each) => ({ rules: each }));
  return linesIn(situation.call.args).flatMap((line) => {
    const exceptions = black.map((finding) => ({ finding, commands: [line], reason: 'Say why this is safe.' }));
    return [{ exceptions }, ...rules.map((each) => ({ rules: each, exceptions }))];
  });
}

function allowsFor(situation: Situation, { grants }: Matches): WrittenRule[] {
  const { call, inspection, place } = situation;
  const base: WrittenRule = { effect: 'allow', ...toolSelectors(call) };
  const listed = (patterns: (string | undefined)[]) => {
    const known = [...new Set(patterns)].filter((pattern) => pattern !== undefined);
    return known.length > 0 && known.length <= MAX_SUGGESTED_FACTS && !patterns.includes(undefined) ? known : undefined;
  };
  if (runsCommands(situation)) {
    // Allowing a whole shell is never the smallest rule.
    const needed = inspection.commands.filter(needsCover);
    const uncovered = needed.filter((command) => !grants.some(({ covered }) => covered.get('commands')?.has(command)));
    return [uncovered, needed, inspection.commands].flatMap((facts) => {
      const commands = listed(facts.map((fact) => commandPattern(fact)));
      return commands ? { ...base, commands } : [];
    });
  }
  const written = inspection.paths.flatMap(({ path, realPath }) => (realPath ? [path, realPath] : [path]));
  const paths = listed(written.map((path) => (path === null ? undefined : pathPattern(path, place))));
  const access = paths && inspection.paths.every((fact) => fact.access === 'read') ? 'read' : undefined;
  return [{ ...base, paths, access, hosts: listed(inspection.hosts.map(hostPattern)) }, base];
}

/** The arguments that could be a shell line. */
function linesIn(args: unknown): string[] {
  const values: unknown[] = isRecord(args) ? Object.values(args).flat() : [args];
  const lines = values.filter((value) => typeof value === 'string');
  return lines.filter((line) => line.trim() !== '' && line.length <= MAX_SUGGESTED_LINE).slice(0, MAX_LINES_TRIED);
}
