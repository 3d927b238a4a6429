import { glob, isGlob, type Test } from './glob.ts';

const ANY_DEPTH = '**';

interface Segment {
  text: string;
  test: Test;
}

/** How many segments of the pattern a path has used up: more than one answer after `**`. */
export type States = readonly number[];

export function segmentsOf(path: string): string[] {
  return path.split(process.platform === 'win32' ? /[\\/]/ : '/').filter(Boolean);
}

/** A fixed folder and the globs below it, matched one segment at a time so that a folder can be asked what it might hold. */
export class PathPattern {
  /** It has no wildcard. */
  readonly isLiteral: boolean;
  /** The name of the fixed folder, in lower case. Undefined for the root. */
  readonly key: string | undefined;
  readonly start: States;
  readonly #segments: Segment[];

  constructor(base: string, globs: readonly string[], caseBlind: boolean) {
    const plain = (text: string): Segment => ({
      text: text === ANY_DEPTH ? '' : text,
      test: caseBlind ? (name) => name.toLowerCase() === text.toLowerCase() : (name) => name === text,
    });
    // Folders such as Next.js's `[id]` are meant as they are written.
    const globbed = (text: string): Segment => {
      const test = glob(text, { caseBlind });
      return { text, test: (name) => name === text || test(name) };
    };
    this.key = segmentsOf(base).at(-1)?.toLowerCase();
    this.isLiteral = globs.length === 0;
    // A pattern that ends in a plain name stands for that folder's contents too.
    const all = isGlob(globs.at(-1) ?? '') ? globs : [...globs, ANY_DEPTH];
    this.#segments = [...segmentsOf(base).map(plain), ...all.map((text) => (isGlob(text) ? globbed : plain)(text))];
    this.start = this.#enter([], 0);
  }

  /** `alsoFits` lets a name that is itself a glob match the pattern's text. */
  step(states: States, name: string, alsoFits?: Test): States {
    const next: number[] = [];
    for (const state of states) {
      const segment = this.#segments[state];
      if (!segment) continue;
      if (segment.text === ANY_DEPTH) this.#enter(next, state);
      else if (segment.test(name) || alsoFits?.(segment.text.replaceAll('*', ''))) this.#enter(next, state + 1);
    }
    return next;
  }

  follow(names: readonly string[]): States {
    let states = this.start;
    for (const name of names) {
      states = this.step(states, name);
      if (states.length === 0) break;
    }
    return states;
  }

  accepts(states: States): boolean {
    return states.includes(this.#segments.length);
  }

  acceptsAllBelow(states: States): boolean {
    return this.accepts(states) && this.#segments.at(-1)?.text === ANY_DEPTH;
  }

  /** The pattern leads through this very folder, and does not merely match at any depth. */
  leadsThrough(states: States): boolean {
    const firstOpen = this.#segments.findIndex(({ text }) => text === ANY_DEPTH);
    return states.some((state) => firstOpen === -1 || state < firstOpen);
  }

  #enter(states: number[], state: number): number[] {
    if (!states.includes(state)) states.push(state);
    return this.#segments[state]?.text === ANY_DEPTH ? this.#enter(states, state + 1) : states;
  }
}
