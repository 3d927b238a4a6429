// What is valid but probably not meant.
import { FINDINGS, type FindingId } from '../../inspect/findings.ts';
import { wordsThatName } from '../patterns/command-names.ts';
import { pointlessAllows } from './overlaps.ts';
import type { Remark } from './problems.ts';
import type { ExceptionDocument, RuleDocument } from './schema.ts';
import { likelyFix } from './spelling.ts';

/** `*.pem` or `.env`, which a .gitignore would match at any depth. */
const MEANT_ANYWHERE = /^(?:\*\.|\.env)[^/]*$/;

export function* exceptionWarnings(exceptions: readonly ExceptionDocument[]): Generator<Remark> {
  for (const [index, { finding, commands }] of exceptions.entries()) {
    if (!Object.hasOwn(FINDINGS, finding) || FINDINGS[finding as FindingId].tier !== 'black') continue;
    const path = ['exceptions', index];
    if (finding.startsWith('governor.')) yield { path, message: 'Tampering with governor takes no exception.' };
    else if (!commands || commands.some((line) => line.endsWith(' *'))) {
      yield { path, message: `${finding} is black, so only a command written out in full lifts it.` };
    }
  }
}

/** In the order of the rules. */
export function ruleWarnings(rules: readonly RuleDocument[]): Remark[] {
  const remarks = [
    ...unsetMarks(rules),
    ...rules.flatMap((rule, index) => (rule.effect === 'allow' ? [] : [...narrowRestrictions(rule, index)])),
    ...bareWindows(rules),
    ...pointlessAllows(rules),
  ];
  return remarks.sort((a, b) => Number(a.path[1]) - Number(b.path[1]));
}

function* unsetMarks(rules: readonly RuleDocument[]): Generator<Remark> {
  const marks = [...new Set(rules.flatMap(({ mark }) => mark ?? []))];
  for (const [index, { after = [], unless }] of rules.entries()) {
    for (const mark of [...after, ...(unless?.after ?? [])]) {
      if (marks.includes(mark)) continue;
      yield { path: ['rules', index, 'after'], message: `No rule sets the mark "${mark}". ${likelyFix(mark, marks)}` };
    }
  }
}

/** `per: 24` was hardly meant as seconds, as `per: 3600` is. */
function* bareWindows(rules: readonly RuleDocument[]): Generator<Remark> {
  for (const [index, { limit }] of rules.entries()) {
    if (typeof limit?.per !== 'number' || limit.per >= 60) continue;
    const message = `A bare ${limit.per} is seconds. Write ${limit.per}s, ${limit.per}h or ${limit.per}d.`;
    yield { path: ['rules', index, 'limit', 'per'], message };
  }
}

/** Patterns on a review or block that catch less than they seem to. */
function* narrowRestrictions({ commands = [], paths = [] }: RuleDocument, index: number): Generator<Remark> {
  for (const [position, pattern] of commands.entries()) {
    const words = pattern.trim().split(/\s+/);
    const stem = pattern.trim().slice(0, -':*'.length);
    if (pattern.trim().endsWith(':*') && words.at(-2) !== 'run' && !commands.includes(`${stem} *`)) {
      const message = `"${pattern}" is matched only with that colon. For any further words, write "${stem} *".`;
      yield { path: ['rules', index, 'commands', position], message };
    }
    const hasOperand = words.slice(wordsThatName(words)).some((word) => !word.startsWith('-'));
    if (pattern.includes('*') || hasOperand || commands.includes(`${pattern} *`)) continue;
    const message = `"${pattern}" is matched only with no further words. To catch those too, write "${pattern} *".`;
    yield { path: ['rules', index, 'commands', position], message };
  }
  for (const [position, pattern] of paths.entries()) {
    if (!MEANT_ANYWHERE.test(pattern) || paths.includes(`**/${pattern}`)) continue;
    const message = `"${pattern}" is matched only at the top of the workspace. Write "**/${pattern}" for any depth, or "./${pattern}" if that is meant.`;
    yield { path: ['rules', index, 'paths', position], message };
  }
}
