import { UserError } from '../../errors.ts';

export interface Position {
  line: number;
  column: number;
}

export interface Problem extends Position {
  message: string;
}

/** The keys and indexes that lead to a value of the policy. */
export type Path = readonly PropertyKey[];

/** A problem or a warning, before its place in the text is looked up. */
export interface Remark {
  path: Path;
  message: string;
}

const MAX_SHOWN = 20;

export function formatProblem(file: string, { line, column, message }: Problem): string {
  return `${file}:${line}:${column}: ${message}`;
}

/** A policy that cannot be used, with every fault that was found. */
export class PolicyError extends UserError {
  override readonly name = 'PolicyError';
  readonly file: string;
  readonly problems: readonly Problem[];

  constructor(file: string, problems: readonly Problem[]) {
    const lines = problems.slice(0, MAX_SHOWN).map((problem) => formatProblem(file, problem));
    if (problems.length > MAX_SHOWN) lines.push(`and ${problems.length - MAX_SHOWN} more`);
    super(lines.join('\n'));
    this.file = file;
    this.problems = problems;
  }
}
