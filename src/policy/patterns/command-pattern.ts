import type { Match } from './fact-selector.ts';
import { isCluster, spellingsOf } from './flag-synonyms.ts';
import { type Test, wildcard } from './glob.ts';

type Words = readonly (string | null)[];

interface Word {
  text: string;
  /** Undefined if it has no wildcard. */
  test: Test | undefined;
}

const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?)?s?bin\//;
/** A `..` segment, in a path or in the value of a flag. */
const CLIMBS = /(?:^|[/\\=])\.\.(?:[/\\]|$)/;
const QUOTED = /'[^']*'|"[^"]*"/g;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
/** Longer runs of letters are words, as in `find -delete`, whose letters mean nothing apart. */
const LONGEST_CLUSTER = '-rfv'.length;

/** The text without its quoted parts. */
export function unquoted(text: string): string {
  return text.replace(QUOTED, '');
}

/** The pipe, list or redirection that makes a pattern more than one simple command, if it has one. */
export function operatorIn(pattern: string): string | undefined {
  return /[|&;<>`\n]+|\$\(/.exec(unquoted(pattern.trim()).replace(/\\;/g, ''))?.[0];
}

/** How restrictions and the rule index know a program, wherever it is installed. */
export function programKey(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase();
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

/** Single quotes make `*` plain, and `\;` ends a `find -exec`. */
function wordOf(written: string): Word {
  const text = written === '\\;' ? ';' : written.replace(QUOTED, (quoted) => quoted.slice(1, -1));
  const isWild = written.replace(QUOTED, (quoted) => (quoted[0] === "'" ? '' : quoted)).includes('*');
  return { text, test: isWild ? wildcard(text) : undefined };
}

const isFlag = (text: string) => text.length > 1 && text[0] === '-';
const fits = (word: Word, text: string) => (word.test ? word.test(text) : word.text === text);

/** `src/*` is not meant for `src/../x`, nor `*.py` for a flag that ends that way. */
const strays = (word: Word, text: string) => CLIMBS.test(text) || (isFlag(text) && !isFlag(word.text));

/** One entry of `commands`, such as `git diff *`. */
export class CommandPattern {
  /** Undefined if the program has a wildcard. */
  readonly program: string | undefined;
  readonly #words: Word[];
  /** It ends in `*`. */
  readonly #isOpen: boolean;
  /** It ends in `*`, or in a word that does. Whoever blocks `npm install*` means all that follows. */
  readonly #reachesOn: boolean;
  readonly #flags: Word[];
  readonly #operands: Word[];

  constructor(source: string) {
    const words = (source.match(WORD) ?? []).map(wordOf);
    const last = words.at(-1);
    this.#isOpen = last?.text === '*' && last.test !== undefined;
    this.#reachesOn = last?.test !== undefined && last.text.endsWith('*');
    this.#words = this.#isOpen ? words.slice(0, -1) : words;
    this.program = words[0] && !words[0].test ? programKey(words[0].text) : undefined;
    this.#flags = this.#words.slice(1).filter(({ text }) => isFlag(text));
    this.#operands = this.#words.slice(1).filter(({ text }) => !isFlag(text));
  }

  /** Word for word and in order, as an allow needs. */
  covers(words: Words): boolean {
    const count = this.#words.length;
    if (words[0] == null || words.length < count || (words.length > count && !this.#isOpen)) return false;
    return this.#words.every((word, index) => {
      const text = words[index];
      if (text == null) return false;
      if (word.test) return word.test(text) && (word.text === '*' || !strays(word, text));
      return word.text === text || (index === 0 && word.text === text.replace(SYSTEM_FOLDER, ''));
    });
  }

  /** Whether the word at `index` of a covered command is written out here, and not left to a wildcard. */
  spells(words: Words, index: number): boolean {
    const word = this.#words[index];
    return word !== undefined && (!word.test || (word.text !== '*' && word.text === words[index]));
  }

  /** As a review or block needs: flags count in any order or grouping, and other flags do not hide the command. */
  reaches(words: Words): Match {
    const [program] = words;
    const [expected] = this.#words;
    if (!expected) return 'yes';
    if (program == null) return 'maybe';
    const name = programKey(program);
    if (name !== this.program && !expected.test?.(program) && !expected.test?.(name)) return 'no';

    // Each state is how many of the pattern's operands have been seen.
    let states = this.#skipStars([0]);
    let isUnresolved = false;
    let followsFlag = false;
    const flags: string[] = [];
    for (let index = 1; index < words.length && states.length > 0; index++) {
      const text = words[index] ?? null;
      if (text === null) isUnresolved = true;
      else if (isFlag(text)) flags.push(...spellingsOf(name, text));
      states = this.#advance(states, text, followsFlag);
      followsFlag = text !== null && isFlag(text) && !text.includes('=');
    }
    if (states.includes(this.#operands.length) && this.#flags.every((flag) => hasFlag(flags, flag))) return 'yes';
    return isUnresolved ? 'maybe' : 'no';
  }

  #advance(states: readonly number[], text: string | null, mayBeFlagValue: boolean): number[] {
    const next: number[] = [];
    for (const state of states) {
      const operand = this.#operands[state];
      const takesAnything = operand ? operand.text === '*' : this.#reachesOn;
      if (text !== null && isFlag(text)) {
        if (operand || takesAnything || this.#namesFlag(text)) next.push(state);
        continue;
      }
      if (takesAnything || (operand && mayBeFlagValue)) next.push(state);
      if (operand && text !== null && fits(operand, text)) next.push(state + 1);
    }
    return this.#skipStars(next);
  }

  #skipStars(states: readonly number[]): number[] {
    const all = new Set(states);
    for (const state of all) if (this.#operands[state]?.text === '*') all.add(state + 1);
    return [...all];
  }

  #namesFlag(text: string): boolean {
    const own = this.#flags.flatMap((flag) => spellingsOf(this.program ?? '', flag.text));
    return this.#flags.some((flag) => fits(flag, text)) || hasFlag(own, { text, test: undefined });
  }
}

function hasFlag(flags: readonly string[], wanted: Word): boolean {
  if (flags.some((flag) => fits(wanted, flag) || flag.startsWith(`${wanted.text}=`))) return true;
  if (!isCluster(wanted.text) || wanted.text.length > LONGEST_CLUSTER) return false;
  const letters = flags.filter(isCluster).join('');
  return wanted.text.split('').every((letter) => letters.includes(letter));
}
