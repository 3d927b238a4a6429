// A learnt policy: all that the current one says, with its bare allows replaced by what was seen.
import { readFileSync } from 'node:fs';
import { counted } from '../../wording.ts';
import type { WrittenPolicy } from '../parse/schema.ts';
import type { Policy } from '../policy.ts';
import type { LearntRule, Lessons } from './lessons.ts';
import { isKept } from './standing.ts';
import { yamlEntry, yamlValue } from './writing.ts';

const withoutLine = <T extends { line: number }>({ line: _line, ...rest }: T) => rest;

export function proposalOf({ source }: Policy, agent: string | undefined, lessons: Lessons): WrittenPolicy {
  // Whatever is not named here is carried over, so that a key added to the language cannot be lost.
  const {
    apiVersion: _,
    agent: _agent,
    default: _default,
    keyFiles: _keys,
    warnings: _warnings,
    ...written
  } = source.document;
  const { rules, tests, ...settings } = written;
  return {
    apiVersion: 'governor/v1',
    agent,
    default: 'block',
    ...settings,
    rules: [...rules.filter(isKept).map(withoutLine), ...[...lessons.open, ...lessons.new].map(({ rule }) => rule)],
    tests: tests.length > 0 ? tests.map(withoutLine) : undefined,
  };
}

export function proposalText(current: Policy, agent: string | undefined, lessons: Lessons, notes: string[]): string {
  const { rules = [], exceptions, tests, ...settings } = proposalOf(current, agent, lessons);
  const lines = current.file === undefined ? [] : readFileSync(current.file, 'utf8').split(/\r\n?|\n/);
  const kept = current.source.document.rules
    .filter(isKept)
    .map((rule) => [...commentsAbove(lines, rule.line), ...yamlEntry(withoutLine(rule))]);
  const disabled = (line: string) => (line.startsWith('  #') ? line : `  # ${line.slice(2)}`);
  const entries = [
    ...titled('Kept from the current policy', kept),
    ...titled('Learnt', lessons.open.map(entryOf)),
    ...titled('Learnt, for tools that no rule allowed', lessons.new.map(entryOf)),
    ...titled(
      'Not in force. To use one, uncomment it and remove any kept review of its tool',
      lessons.held.map((learnt) => entryOf(learnt).map(disabled)),
    ),
  ];
  return [
    ...notes.map((note) => `# ${note.replace(/[\r\n]/g, ' ')}`),
    ...Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${yamlValue(value)}`)),
    '',
    rules.length > 0 ? 'rules:' : 'rules: []',
    entries.map((entry) => entry.join('\n')).join('\n\n'),
    ...(exceptions?.length ? ['', 'exceptions:', ...exceptions.flatMap(yamlEntry)] : []),
    ...(tests ? ['', 'tests:', ...tests.map((test) => `  - ${yamlValue(test, true)}`)] : []),
  ].join('\n');
}

const titled = (title: string, entries: string[][]) =>
  entries.length > 0 ? [[`  # --- ${title} ---`], ...entries] : [];

function entryOf({ calls, rule }: LearntRule): string[] {
  const count = counted(calls, rule.effect === 'review' ? 'red call' : 'call');
  return [`  # ${rule.effect === 'block' ? 'Hosts that were never seen' : count}`, ...yamlEntry(rule)];
}

function commentsAbove(lines: readonly string[], line: number): string[] {
  let first = line - 1;
  while (/^\s*#/.test(lines[first - 1] ?? '')) first--;
  return lines.slice(first, line - 1).map((comment) => `  ${comment.trim()}`);
}
