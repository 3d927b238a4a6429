import { isRecord } from './json.ts';

/** The exit status of `run` and `proxy` for governor's own failures, as opposed to the child's. */
export const STOPPED = 125;

/** A fault that the user can mend. Its message names the cause and the fix, and is shown without a stack. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** Thrown for a call or a result past a stated limit, which becomes `deny.too_large`. */
export class TooLarge extends Error {
  override readonly name = 'TooLarge';

  /** By name, because run as source, `inspect` still loads its parts from the build, which has a class of its own. */
  static override [Symbol.hasInstance](error: unknown): error is TooLarge {
    return error instanceof Error && error.name === 'TooLarge';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}
