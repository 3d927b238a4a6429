import type { CommandFact, RiskFinding, Surroundings } from '../../inspect/facts.ts';
import { KeyedLists } from '../../keyed-lists.ts';
import { CommandPattern, programKey } from './command-pattern.ts';
import { anyOf, type FactSelector, type Match } from './fact-selector.ts';

export class CommandSelector implements FactSelector<CommandFact> {
  readonly sort = 'commands';
  readonly #all: CommandPattern[];
  readonly #byProgram = new KeyedLists<CommandPattern, string | undefined>();

  constructor(sources: readonly string[]) {
    this.#all = sources.map((source) => new CommandPattern(source));
    for (const pattern of this.#all) this.#byProgram.add(pattern.program, pattern);
  }

  /** The only programs that it can match, or undefined if a pattern leaves the program open. */
  get programs(): string[] | undefined {
    const programs = [...new Set(this.#all.map(({ program }) => program))];
    return programs.every((program) => program !== undefined) ? programs : undefined;
  }

  covers(command: CommandFact): boolean {
    return this.#coversSpelling(command, []);
  }

  reaches(command: CommandFact, place: Surroundings, excuse?: FactSelector<CommandFact>): Match {
    const match = anyOf(this.#patternsFor(command), (pattern) => pattern.reaches(command.words));
    return match !== 'no' && excuse?.covers(command, place) ? 'no' : match;
  }

  spellsOut({ command, riskyWords }: RiskFinding): boolean {
    // A word that cannot be resolved might be the flag that makes it worse.
    if (!command || !riskyWords || command.words.includes(null)) return false;
    return this.#coversSpelling(command, riskyWords);
  }

  /** `npx vitest *` covers the `vitest` that npx runs, since it names it. `npx *` does not. */
  #coversSpelling(command: CommandFact, spelled: readonly number[]): boolean {
    for (let outer: CommandFact | undefined = command; outer; outer = outer.wrapper) {
      const { words } = outer;
      const offset = words.length - command.words.length;
      const isInner = outer !== command;
      if (isInner && !command.words.every((word, index) => word === words[offset + index])) return false;
      const needed = isInner ? [0, ...spelled] : spelled;
      for (const pattern of this.#patternsFor(outer)) {
        if (pattern.covers(words) && needed.every((index) => pattern.spells(words, offset + index))) return true;
      }
    }
    return false;
  }

  #patternsFor({ words: [program] }: CommandFact): readonly CommandPattern[] {
    if (program == null) return this.#all;
    const named = this.#byProgram.get(programKey(program));
    const open = this.#byProgram.get(undefined);
    return open.length > 0 ? [...named, ...open] : named;
  }
}
