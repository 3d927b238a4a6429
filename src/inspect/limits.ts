import { TooLarge } from './facts.ts';

const MIB = 1024 * 1024;

export const LIMITS = {
  /** One argument of 16 MiB, with room for the others. */
  characters: 16 * MIB + 64 * 1024,
  /** Of arguments, and of shell syntax, wrappers and scripts within scripts. */
  depth: 100,
  findings: 10_000,
  /** Commands and paths together. */
  facts: 2_500_000,
  statementWords: 500_000,
  /** Of one command whose options are understood. */
  options: 2000,
} as const;

/** Loops, functions and variables let a short script stand for a huge one. This bounds what is followed. */
const WORK = { free: 8 * MIB, perCharacter: 40 };

/** Keeps the time and memory of one inspection linear in the size of its arguments. */
export class Budget {
  #characters = 0;
  #work = 0;
  #depth = 0;

  /** Counts text of the call's own. */
  admit(characters: number): void {
    this.#characters += characters;
    if (this.#characters > LIMITS.characters) throw new TooLarge('The arguments are larger than 16 MiB.');
  }

  /** Counts text that was expanded or read again. */
  spend(characters: number): void {
    this.#work += characters;
    if (this.#work > WORK.free + WORK.perCharacter * this.#characters) {
      throw new TooLarge(
        'The command expands, through its loops, functions or variables, to more than can be checked.',
      );
    }
  }

  enter(): void {
    if (++this.#depth > LIMITS.depth) throw tooDeep();
  }

  leave(): void {
    this.#depth--;
  }
}

export function tooDeep(): TooLarge {
  return new TooLarge(`The arguments are nested more than ${LIMITS.depth} levels deep.`);
}
