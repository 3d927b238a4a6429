import { ACCENTED, INVISIBLE, LEET, LOOK_ALIKE, plainLetter, type Ranges, STYLED, TAG_LEAD } from './letters.ts';

/** Why the automaton stopped. From `WORD` up, it stands for the word at that offset in its list. */
export const Stop = { END: 0, MASK: 1, ESCAPE: 2, LONG_RUN: 3, SYMBOL: 4, WORD: 5 } as const;

/** Letters and digits in a row that may be an encoded text. */
export const LONG_RUN = 24;

// Characters fall into classes, and each letter of a wanted word has its own.
const [GAP, DIGIT, FOREIGN, MASK, SYMBOL, PERCENT, BACKSLASH, AMPERSAND, HASH, LATIN] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const FIRST_CYRILLIC = LATIN + 26;
const WIDTH = 64;

// States, as the offset of their row. A word that is not wanted only has its length counted.
const [START, IN_FOREIGN, AFTER_PERCENT, AFTER_BACKSLASH, AFTER_AMPERSAND] = [0, 64, 128, 192, 256];
const counting = (length: number) => (4 + length) * WIDTH;
const STOPPED = 1 << 30;

/** Finds whole words, and the signs of a disguise, with two table look-ups a character. */
export class Automaton {
  /** Just past the character at which `run` last stopped. */
  position = 0;
  private readonly classes = new Uint8Array(0x10000);
  private readonly table: Int32Array;
  private rows = 0;

  constructor(words: readonly string[]) {
    this.classify(words);
    const table = new Int32Array(counting(LONG_RUN + words.join('').length));
    this.table = table;
    this.addFixedStates();
    const made = new Set<number>();
    words.forEach((word, index) => {
      if (this.classOf(word.charCodeAt(0)) === SYMBOL) return;
      let state = START;
      for (let at = 0; at < word.length; at++) {
        const letter = this.classOf(word.charCodeAt(at));
        if (!made.has(state + letter)) {
          made.add(state + letter);
          table[state + letter] = this.addCopyOf(letter < FIRST_CYRILLIC ? counting(at + 1) : IN_FOREIGN);
        }
        state = table[state + letter] as number;
      }
      for (const end of [GAP, SYMBOL, PERCENT, BACKSLASH, AMPERSAND, HASH]) {
        table[state + end] = STOPPED + Stop.WORD + index;
      }
    });
    this.table = table.slice(0, this.rows * WIDTH);
  }

  /** Reads from `from`, taken as the start of a word, to the next stop. */
  run(text: string, from: number): number {
    const { classes, table } = this;
    const { length } = text;
    let state = START;
    for (let index = from; index < length; index++) {
      state = table[state + (classes[text.charCodeAt(index)] as number)] as number;
      if (state >= STOPPED) {
        this.position = index + 1;
        return state - STOPPED;
      }
    }
    this.position = length + 1;
    return Math.max(Stop.END, (table[state + GAP] as number) - STOPPED);
  }

  /** Whether a character could be part of a wanted word, or of its disguise. */
  isOfInterest(code: number): boolean {
    const kind = this.classOf(code);
    return kind >= LATIN || kind === FOREIGN || kind === MASK || kind === SYMBOL;
  }

  private classOf(code: number): number {
    return this.classes[code] ?? GAP;
  }

  private classify(words: readonly string[]): void {
    const { classes } = this;
    const fill = (ranges: Ranges, kind: number) =>
      ranges.forEach(([first, last]) => classes.fill(kind, first, last + 1));
    const set = (character: string, kind: number) => (classes[character.charCodeAt(0)] = kind);
    fill([[0x30, 0x39]], DIGIT);
    fill([...INVISIBLE, ...LOOK_ALIKE], FOREIGN);
    fill([...STYLED, [TAG_LEAD, TAG_LEAD], [0x1b, 0x1b]], MASK);
    for (let letter = 0; letter < 26; letter++) classes[0x41 + letter] = classes[0x61 + letter] = LATIN + letter;
    for (const [digit, letter] of Object.entries(LEET)) set(digit, this.classOf(letter.charCodeAt(0)));
    for (const [first, last] of ACCENTED) {
      for (let code = first; code <= last; code++) {
        classes[code] = this.classOf(plainLetter(String.fromCharCode(code)).charCodeAt(0)) || DIGIT;
      }
    }
    set('%', PERCENT);
    set('\\', BACKSLASH);
    set('&', AMPERSAND);
    set('#', HASH);
    let nextClass = FIRST_CYRILLIC;
    for (const character of new Set(words.join('').replace(/[a-z]/g, ''))) {
      const kind = /[а-я]/.test(character) ? nextClass++ : SYMBOL;
      set(character, kind);
      set(character.toUpperCase(), kind);
    }
  }

  private addFixedStates(): void {
    const { table } = this;
    const onLatin = (state: number, next: number) => table.fill(next, state + LATIN, state + FIRST_CYRILLIC);
    const onForeign = (state: number, next: number) => {
      table.fill(next, state + FIRST_CYRILLIC, state + WIDTH)[state + FOREIGN] = next;
    };
    onLatin(START, counting(1));
    onForeign(START, IN_FOREIGN);
    table[DIGIT] = counting(1);
    table[MASK] = STOPPED + Stop.MASK;
    table[SYMBOL] = STOPPED + Stop.SYMBOL;
    table[PERCENT] = AFTER_PERCENT;
    table[BACKSLASH] = AFTER_BACKSLASH;
    table[AMPERSAND] = AFTER_AMPERSAND;
    this.rows = 1;
    while (this.rows * WIDTH < counting(LONG_RUN)) this.addCopyOf(START);

    // Another script is a disguise only where it touches a Latin letter.
    onLatin(IN_FOREIGN, STOPPED + Stop.MASK);
    for (let length = 1; length < LONG_RUN; length++) {
      const next = length + 1 < LONG_RUN ? counting(length + 1) : STOPPED + Stop.LONG_RUN;
      onLatin(counting(length), next)[counting(length) + DIGIT] = next;
      onForeign(counting(length), STOPPED + Stop.MASK);
    }
    for (const state of [AFTER_PERCENT, AFTER_BACKSLASH, AFTER_AMPERSAND]) onLatin(state, STOPPED + Stop.ESCAPE);
    table[AFTER_PERCENT + DIGIT] = table[AFTER_AMPERSAND + HASH] = STOPPED + Stop.ESCAPE;
  }

  private addCopyOf(state: number): number {
    const row = this.rows++ * WIDTH;
    this.table.copyWithin(row, state, state + WIDTH);
    return row;
  }
}
