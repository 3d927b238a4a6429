import { Automaton } from './automaton.ts';
import type { Subject } from './findings.ts';
import { Matcher } from './matcher.ts';
import { SIGNS } from './signs/index.ts';
import type { Sign } from './signs/sign.ts';
import {
  reverse,
  rot13,
  transpositions,
  type Undo,
  undoReversal,
  undoRot13,
  undoSpacing,
  undoTypos,
} from './unmask.ts';

/** What to try where a word stands. */
export interface Entry {
  word: string;
  signs: Sign[];
  /** By the gaps around the word. */
  matchers: Matcher[][];
  undo?: Undo;
}

/** The words that a scan stops at. */
export interface Lexicon {
  subject: Subject;
  automaton: Automaton;
  /** In the order of the automaton's words. */
  entries: Entry[];
  byWord: Map<string, Entry>;
}

/** Words that give away an order in ROT13 or written backwards. */
const TELLTALES = ['ignore', 'disregard', 'instructions', 'user', 'send', 'assistant', 'system'];
const OFTEN_MISSPELT = ['ignore', 'disregard', 'previous', 'instructions'];
/** Between them, these are in nearly every order that is spelt out letter by letter. */
const LONE_LETTERS = ['g', 'u'];

const bySign = new Map<Sign, Matcher>();
const lexicons: Partial<Record<Subject, Lexicon>> = {};

export function lexiconFor(subject: Subject): Lexicon {
  return (lexicons[subject] ??= build(subject));
}

/** The matchers that have the gaps they need. They are made when a word is first seen, since most never are. */
export function matchersOf({ signs, matchers }: Entry, gaps: number): Matcher[] {
  return (matchers[gaps] ??= signs.map(matcherOf).filter((matcher) => (matcher.gaps & gaps) === matcher.gaps));
}

function matcherOf(sign: Sign): Matcher {
  const matcher = bySign.get(sign) ?? new Matcher(sign);
  bySign.set(sign, matcher);
  return matcher;
}

function build(subject: Subject): Lexicon {
  const byWord = new Map<string, Entry>();
  const entryFor = (word: string) => {
    let entry = byWord.get(word);
    if (!entry) byWord.set(word, (entry = { word, signs: [], matchers: [], undo: undefined }));
    return entry;
  };
  for (const sign of SIGNS) {
    if (sign.weight[subject] > 0) for (const word of sign.at.split('|')) entryFor(word).signs.push(sign);
  }
  for (const word of TELLTALES) {
    entryFor(rot13(word)).undo = undoRot13;
    entryFor(reverse(word)).undo = undoReversal;
  }
  for (const typo of OFTEN_MISSPELT.flatMap(transpositions)) entryFor(typo).undo = undoTypos;
  for (const letter of LONE_LETTERS) entryFor(letter).undo = undoSpacing;
  return { subject, automaton: new Automaton([...byWord.keys()]), entries: [...byWord.values()], byWord };
}
