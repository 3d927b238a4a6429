import { TooLarge } from '../errors.ts';

const MIB = 1024 * 1024;

export const LIMITS = {
  /** One argument of 16 MiB, with room for the others. */
  characters: 16 * MIB + 64 * 1024,
  /** Of arguments, and of shell syntax, wrappers and scripts within scripts. */
  depth: 100,
  findings: 10_000,
  /** Of one statement as it is written, and of one command once it is expanded. */
  statementWords: 500_000,
  /** Of one command whose options are understood. */
  options: 2000,
} as const;

/**
 * What things cost to check, in units of work. A character that is expanded or read again costs one, and the rest are
 * set by measurement so that a unit takes about as long whatever it is spent on.
 */
export const COST = {
  /** A word of a command, or a token of PowerShell. */
  word: 8,
  /** A node of the syntax tree. */
  node: 24,
  /** Starting to read a script, or a substitution in one. */
  script: 64,
  host: 100,
  path: 120,
  /** One question to the file system. */
  lookUp: 40,
  /** A glob is compared with every place that matters. */
  glob: 1200,
} as const;

/** Loops, functions and variables let a short script stand for a huge one, so a short call is allowed less. */
const WORK = { free: 16 * MIB, perCharacter: 16, most: 96 * MIB };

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

  spend(work: number): void {
    this.#work += work;
    if (this.#work > Math.min(WORK.free + WORK.perCharacter * this.#characters, WORK.most)) {
      throw new TooLarge(
        'The call has, or its loops and variables expand to, more commands, paths and hosts than can be checked.',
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

export function checkWords(count: number): void {
  if (count > LIMITS.statementWords)
    throw new TooLarge(`One statement or list has more than ${LIMITS.statementWords} words.`);
}

/** Splits text into words, and stops before too many of them fill the memory. */
export function splitWords(text: string, separator: RegExp): string[] {
  const words = text.split(separator, LIMITS.statementWords + 1);
  checkWords(words.length);
  return words;
}

export function tooDeep(): TooLarge {
  return new TooLarge(`The arguments are nested more than ${LIMITS.depth} levels deep.`);
}
