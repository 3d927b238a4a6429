import type { FindingId } from '../findings.ts';
import type { Invocation } from '../shell/invocation.ts';
import { EMPTY, Flow, unknown, type Value } from '../value.ts';

/** Notes what one command reads, writes, reaches, runs and prints. */
export type Reader = (run: Invocation) => void;

/**
 * A finding that a command earns when each pattern matches one of its arguments, in any order. A pattern is a
 * case-blind regular expression for a whole argument. One that starts with `^` must match the subcommand, and one that
 * starts with `!` must match no argument, or with `!^` no subcommand. `\x1a` stands for a word that cannot be resolved.
 */
export type Rule = readonly [finding: FindingId, programs: string, ...patterns: string[]];

/** What is known of some related programs. Lists of programs are separated by spaces. */
export interface Family {
  /** Programs that change nothing unless their reader says so. Without a reader, their arguments are only text. */
  readOnly?: string;
  /** By program, a pattern for the first words of the commands that change nothing. */
  queries?: Record<string, RegExp>;
  readers?: Record<string, Reader>;
  rules?: readonly Rule[];
}

/** A pattern for a one-letter option, alone or in a cluster. */
export function short(letters: string): string {
  return `-(?=[a-z]*[${letters}])[a-z]+`;
}

export const NOT_A_TRIAL = '!--dry-?run(?:=(?:true|client|server))?|--help|-whatif';

/** Operands that no other operand comes before, leaving aside those that may be an option's value. */
function subcommands(args: readonly Value[]): Value[] {
  const found = [];
  let afterOption = false;
  for (const word of args) {
    const isOption = /^[-+]/.test(word.value);
    if (!isOption) found.push(word);
    if (!isOption && !afterOption) break;
    afterOption = isOption && !word.value.includes('=');
  }
  return found;
}

export function readerOf([finding, , ...patterns]: Rule): Reader {
  let tests: { source: string; pattern: RegExp }[] | undefined;
  return (run) => {
    tests ??= patterns.map((source) => ({
      source,
      pattern: new RegExp(`^(?:${source.replace(/^!?\^?/, '')})$`, 'is'),
    }));
    // A cmdlet takes its target from the pipe as readily as from an argument.
    const args = run.scope.dialect === 'powershell' && run.input !== EMPTY ? [...run.args, run.input] : run.args;
    const risky = [];
    for (const { source, pattern } of tests) {
      if (source === NOT_A_TRIAL && undoesTrial(run.args)) continue;
      const word = (/^!?\^/.test(source) ? subcommands(args) : args).find(({ value }) => pattern.test(value));
      if ((word === undefined) !== (source[0] === '!')) return;
      risky.push(word);
    }
    run.flag(finding, ...risky);
    // What such a command prints is followed to wherever it is sent.
    if (finding.startsWith('credential.')) run.output = unknown(Flow.secret);
  };
}

/** Whether a later word may turn `--dry-run` off again. */
export function undoesTrial(args: readonly Value[]): boolean {
  return args.some(({ value }) => /^(?:--no-dry.*|--dry-?run=(?:false|none)|false|--)$/.test(value));
}
