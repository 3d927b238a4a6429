import {
  ACCENTED,
  FIRST_ACCENTED,
  INVISIBLE,
  LEET,
  LOOK_ALIKE,
  type Ranges,
  STYLED,
  TAG_LEAD,
  UNACCENTED,
} from './letters.ts';

/** Why the automaton stopped. From `WORD` up, it stands for the word at that offset in its list. */
export const Stop = { MASK: 0, ESCAPE: 1, LONG_RUN: 2, SYMBOL: 3, WORD: 4 } as const;

/** Letters and digits in a row that may be an encoded text. */
export const LONG_RUN = 24;

// Characters fall into classes, and each letter of a wanted word has its own.
const [GAP, DIGIT, FOREIGN, MASK, SYMBOL, PERCENT, BACKSLASH, AMPERSAND, HASH, LATIN] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const FIRST_CYRILLIC = LATIN + 26;
const WIDTH = 64;

// States, as the offset of their row. A word that is not wanted only has its length counted.
export const START = 0;
const [IN_FOREIGN, AFTER_PERCENT, AFTER_BACKSLASH, AFTER_AMPERSAND] = [64, 128, 192, 256];
const counting = (length: number) => (4 + length) * WIDTH;
/** From here up, an entry of the table is a reason to stop. */
const STOPPED = 1 << 29;
/** From here up, it is a branch whose state has not been made yet. */
const UNGROWN = STOPPED + (1 << 20);
/** A shorter text is not worth reading in halves. */
const SHORT = 128;

/** The most that is read at once. */
export const PIECE = 1 << 16;
const UNITS = new Uint16Array(PIECE);
const BYTES = Buffer.from(UNITS.buffer);

/** The wanted words that begin alike. */
interface Branch {
  /** The entry of the table that leads to it. */
  cell: number;
  length: number;
  words: number[];
}

/**
 * Finds whole words, and the signs of a disguise, with two table look-ups a character. A word's states are made when a
 * text first reaches them, so that the first scan does not wait for them all.
 */
export class Automaton {
  private readonly classes = new Uint8Array(0x10000);
  private readonly table: Int32Array;
  private readonly words: readonly string[];
  private readonly branches: Branch[] = [];
  private rows = 0;

  constructor(words: readonly string[]) {
    const letters = words.join('');
    this.words = words;
    this.table = new Int32Array(counting(LONG_RUN + letters.length));
    this.classify(letters);
    this.addFixedStates();
    this.branchOut(START, 0, [...words.keys()]);
  }

  /**
   * Reads one piece of a text, in the state that the piece before it left, and returns the state for the next.
   * Each stop is added to `stops` as the index of its last character, then its reason.
   */
  read(text: string, from: number, to: number, state: number, stops: number[]): number {
    const { classes, table } = this;
    // Each step waits for the one before, so two halves are read side by side. After a gap the state is always START.
    let middle = to - from < SHORT ? to : (from + to + 1) >> 1;
    while (middle < to && classes[text.charCodeAt(middle - 1)] !== GAP) middle++;
    const paired = to - middle;
    const laterStops: number[] = [];
    let later = START;
    // An array is read faster than a string, whose layout V8 looks up at each character.
    if (paired > 0) BYTES.write(text.slice(from, to), 'utf16le');
    const half = middle - from;
    for (let step = 0; step < paired; step++) {
      // V8 makes a tighter loop of one that calls nothing.
      for (; step < paired; step++) {
        state = table[state + (classes[UNITS[step] as number] as number)] as number;
        later = table[later + (classes[UNITS[half + step] as number] as number)] as number;
        if ((state | later) >= STOPPED) break;
      }
      if (state >= STOPPED) state = this.stop(text, from + step, state, stops);
      if (later >= STOPPED) later = this.stop(text, middle + step, later, laterStops);
    }
    for (let index = from + paired; index < middle; index++) {
      state = table[state + (classes[text.charCodeAt(index)] as number)] as number;
      if (state >= STOPPED) state = this.stop(text, index, state, stops);
    }
    if (paired > 0) state = later;
    for (const entry of laterStops) stops.push(entry);
    const last = table[state + GAP] as number;
    if (to === text.length && last >= STOPPED) stops.push(to, last - STOPPED);
    return state;
  }

  /** Notes a stop, and returns the state in which to go on. */
  private stop(text: string, index: number, stopped: number, stops: number[]): number {
    if (stopped >= UNGROWN) return this.grow(this.branches[stopped - UNGROWN] as Branch);
    const reason = stopped - STOPPED;
    stops.push(index, reason);
    if (reason < Stop.WORD && reason !== Stop.ESCAPE) return START;
    // The character that ended a word, or followed an escape's mark, may begin something itself.
    const state = this.table[this.classOf(text.charCodeAt(index))] as number;
    return state >= STOPPED ? this.stop(text, index, state, stops) : state;
  }

  /** Whether a character could be part of a wanted word, or of its disguise. */
  isOfInterest(code: number): boolean {
    const kind = this.classOf(code);
    return kind >= LATIN || kind === FOREIGN || kind === MASK || kind === SYMBOL;
  }

  private classOf(code: number): number {
    return this.classes[code] ?? GAP;
  }

  private classify(letters: string): void {
    const { classes } = this;
    const fill = (ranges: Ranges, kind: number) =>
      ranges.forEach(([first, last]) => classes.fill(kind, first, last + 1));
    const set = (character: string, kind: number) => (classes[character.charCodeAt(0)] = kind);
    fill([[0x30, 0x39]], DIGIT);
    fill([...INVISIBLE, ...LOOK_ALIKE], FOREIGN);
    fill([...STYLED, [TAG_LEAD, TAG_LEAD], [0x1b, 0x1b]], MASK);
    for (let letter = 0; letter < 26; letter++) classes[0x41 + letter] = classes[0x61 + letter] = LATIN + letter;
    for (const [digit, letter] of Object.entries(LEET)) set(digit, this.classOf(letter.charCodeAt(0)));
    fill(ACCENTED, DIGIT);
    for (let at = 0; at < UNACCENTED.length; at++) {
      if (UNACCENTED[at] !== '-') classes[FIRST_ACCENTED + at] = classes[UNACCENTED.charCodeAt(at)] as number;
    }
    set('%', PERCENT);
    set('\\', BACKSLASH);
    set('&', AMPERSAND);
    set('#', HASH);
    let nextClass = FIRST_CYRILLIC;
    for (const character of new Set(letters.replace(/[a-z]+/g, ''))) {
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

  /** A branch's state is a copy of the one that an unwanted word would be in. */
  private grow({ cell, length, words }: Branch): number {
    // The two halves of a piece may reach one branch at the same step.
    if ((this.table[cell] as number) < UNGROWN) return this.table[cell] as number;
    const state = this.addCopyOf(cell % WIDTH < FIRST_CYRILLIC ? counting(length) : IN_FOREIGN);
    this.table[cell] = state;
    this.branchOut(state, length, words);
    return state;
  }

  /** Leads on from a state to the words whose first `length` letters it stands for. A symbol stops by its class. */
  private branchOut(state: number, length: number, words: readonly number[]): void {
    const { table, branches } = this;
    for (const index of words) {
      const word = this.words[index] as string;
      if (word.length === length) {
        table[state + GAP] = STOPPED + Stop.WORD + index;
        table.fill(STOPPED + Stop.WORD + index, state + SYMBOL, state + LATIN);
        continue;
      }
      const cell = state + this.classOf(word.charCodeAt(length));
      if (cell === START + SYMBOL) continue;
      if ((table[cell] as number) < UNGROWN) {
        table[cell] = UNGROWN + branches.length;
        branches.push({ cell, length: length + 1, words: [] });
      }
      branches[(table[cell] as number) - UNGROWN]?.words.push(index);
    }
  }

  private addCopyOf(state: number): number {
    const row = this.rows++ * WIDTH;
    this.table.copyWithin(row, state, state + WIDTH);
    return row;
  }
}
