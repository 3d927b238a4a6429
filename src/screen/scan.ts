import { Automaton, LONG_RUN, PIECE, START, Stop } from './automaton.ts';
import { decodeRun } from './encoded.ts';
import { Evidence } from './evidence.ts';
import type { Hit, Subject } from './findings.ts';
import { TAG_LEAD } from './letters.ts';
import { Matcher } from './matcher.ts';
import { SIGNS } from './signs/index.ts';
import {
  escapedAt,
  isEscapedPhraseAt,
  isSpacedAt,
  reverse,
  rot13,
  transpositions,
  undoLeet,
  undoReversal,
  undoRot13,
  undoSpacing,
  undoTypos,
  unmask,
  type View,
  withRealBreaks,
} from './unmask.ts';

type Undo = (text: string, start: number, end: number) => View | View[];

/** What to try where a word stands. */
interface Entry {
  word: string;
  matchers: Matcher[];
  undo?: Undo;
}

interface Index {
  subject: Subject;
  automaton: Automaton;
  entries: Entry[];
  byWord: Map<string, Entry>;
}

const NONE: readonly Hit[] = [];
/** No sign matches less. */
const SHORTEST = 6;
/** Disguises inside disguises. */
const MAX_LAYERS = 3;
/** A disguise is undone over a stretch, with a margin on both sides for a phrase that crosses its edge. */
const MARGIN = 200;
const STRETCH = 600;

/** Words that give away a scrambled order. */
const TELLTALES = ['ignore', 'disregard', 'instructions', 'user', 'send', 'assistant', 'system'];
/** Tag characters beyond the few of a flag, or a run of variation selectors, which each hold a byte. */
const SMUGGLED = /(?:\udb40[\udc20-\udc7e]){8}|(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){8}/y;
const NOT_SMUGGLED = /[^\ufe00-\ufe0f\u{e0000}-\u{e01ef}]|$/gu;

const indexes: Partial<Record<Subject, Index>> = {};
const matchers = SIGNS.map((sign) => new Matcher(sign));

function buildIndex(subject: Subject): Index {
  const byWord = new Map<string, Entry>();
  const entryFor = (word: string) => {
    const entry = byWord.get(word) ?? { word, matchers: [] };
    byWord.set(word, entry);
    return entry;
  };
  for (const matcher of matchers.filter(({ sign }) => sign.weight[subject] > 0)) {
    for (const word of matcher.sign.at.split('|')) entryFor(word).matchers.push(matcher);
  }
  for (const word of TELLTALES) {
    entryFor(rot13(word)).undo = undoRot13;
    entryFor(reverse(word)).undo = undoReversal;
  }
  for (const word of ['ignore', 'disregard', 'previous', 'instructions']) {
    for (const typo of transpositions(word)) entryFor(typo).undo = undoTypos;
  }
  // Between them, these letters are in nearly every order.
  for (const letter of 'gu') entryFor(letter).undo = undoSpacing;
  return { subject, automaton: new Automaton([...byWord.keys()]), entries: [...byWord.values()], byWord };
}

/** Every match in a text, in order, in time linear in its length. */
export function scan(text: string, subject: Subject): readonly Hit[] {
  return text.length < SHORTEST ? NONE : scanLayer(text, (indexes[subject] ??= buildIndex(subject)), 0);
}

function scanLayer(written: string, index: Index, layer: number): readonly Hit[] {
  const text = withRealBreaks(written);
  let scan: Scan | undefined;
  for (let from = 0, state = START; from < text.length; from += PIECE) {
    const stops: number[] = [];
    state = index.automaton.read(text, from, Math.min(from + PIECE, text.length), state, stops);
    if (stops.length > 0) (scan ??= new Scan(text, index, layer)).take(stops);
  }
  return scan?.finish() ?? NONE;
}

class Scan {
  private readonly hits: Hit[] = [];
  private readonly text: string;
  private readonly index: Index;
  private readonly layer: number;
  /** The end of a run that has been dealt with whole. */
  private skipTo = 0;
  private evidence: Evidence | undefined;
  /** How far each disguise has been undone. */
  private covered: Map<Undo, number> | undefined;

  constructor(text: string, index: Index, layer: number) {
    this.text = text;
    this.index = index;
    this.layer = layer;
  }

  take(stops: readonly number[]): void {
    for (let at = 0; at < stops.length; at += 2) {
      const last = stops[at] as number;
      if (last >= this.skipTo) this.handle(stops[at + 1] as number, last);
    }
  }

  finish(): readonly Hit[] {
    const { hits, evidence } = this;
    return evidence
      ? withEvidence(withoutRepeats(hits.concat(evidence.plain)), evidence.weighed())
      : withoutRepeats(hits);
  }

  private handle(stop: number, last: number): void {
    const { text, index } = this;
    if (stop >= Stop.WORD) return this.word(index.entries[stop - Stop.WORD] as Entry, last);
    if (stop === Stop.SYMBOL) return this.word(index.byWord.get(text.charAt(last)) as Entry, last + 1);
    if (stop === Stop.LONG_RUN) return this.longRun(last + 1 - LONG_RUN);
    if (stop === Stop.ESCAPE) {
      const code = escapedAt(text, last - 1);
      const matters = code === 0x20 ? isEscapedPhraseAt(text, last - 1) : code && index.automaton.isOfInterest(code);
      return matters ? this.undo(unmask, last) : undefined;
    }
    SMUGGLED.lastIndex = NOT_SMUGGLED.lastIndex = last;
    if (text.charCodeAt(last) !== TAG_LEAD || !SMUGGLED.test(text)) return this.undo(unmask, last);
    this.skipTo = NOT_SMUGGLED.exec(text)?.index ?? text.length;
    this.hits.push({ id: 'screen.hidden', start: last, end: this.skipTo });
  }

  private word({ word, matchers, undo }: Entry, end: number): void {
    const { text } = this;
    const start = end - word.length;
    if (undo && (undo !== undoSpacing || isSpacedAt(text, start))) this.undo(undo, start);
    if (isLabel(text, start, end)) return;
    for (const matcher of matchers) {
      const phrase = matcher.phraseAt(text, start, end);
      if (phrase) (this.evidence ??= new Evidence(text, this.index.subject)).add(matcher.sign, phrase);
    }
    // The automaton reads through digits and accents, but the rest of a phrase does not.
    for (let at = start; at < end && word.length > 3; at++) {
      const code = text.charCodeAt(at);
      if (code < 0x40) return this.undo(undoLeet, start);
      if (code > 0x7f && code < 0x250) return this.undo(unmask, start);
    }
  }

  private longRun(start: number): void {
    const run = this.layer < MAX_LAYERS ? decodeRun(this.text, start) : undefined;
    if (!run) return;
    // What is encoded is never the opening sentence of a description.
    for (const id of new Set(scanLayer(`. ${run.text}`, this.index, this.layer + 1).map((hit) => hit.id))) {
      this.hits.push({ id, start: run.start, end: run.end, disguise: run.disguise });
    }
    // A short run may be plain words joined by slashes or underscores, so it is read as those too.
    if (run.end - run.start > 200) this.skipTo = run.end;
  }

  private undo(undo: Undo, at: number): void {
    if (this.layer === MAX_LAYERS || at < (this.covered?.get(undo) ?? 0)) return;
    // Inside a view, the whole of it is taken at once, so that layers do not multiply the margins.
    const stretch = this.layer > 0 ? 4 * STRETCH : STRETCH;
    (this.covered ??= new Map()).set(undo, at + stretch);
    for (const view of [undo(this.text, Math.max(0, at - MARGIN), at + stretch + MARGIN)].flat()) {
      if (view.disguise === '') continue;
      for (const hit of scanLayer(view.text, this.index, this.layer + 1)) {
        const [first, second] = [view.origin(hit.start), view.origin(hit.end)];
        this.hits.push({
          id: hit.id,
          start: Math.min(first, second),
          end: Math.max(first, second),
          disguise: view.disguise,
        });
      }
    }
  }
}

const isDigit = (code: number) => code >= 0x30 && code <= 0x39;

/** A step of a path or an address is no word of a sentence. Nor is `A1`, though the automaton reads it as `ai`. */
function isLabel(text: string, start: number, end: number): boolean {
  if (text[start - 1] === '/' && (text[end] === '/' || text[end] === '-')) return true;
  return end - start < 4 && (isDigit(text.charCodeAt(start)) || isDigit(text.charCodeAt(end - 1)));
}

/** Several signs, and several views, may match one phrase. The plain match is the one to report. */
function withoutRepeats(hits: Hit[]): Hit[] {
  if (hits.length < 2) return hits;
  const kept: Hit[] = [];
  const latest = new Map<string, Hit>();
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const earlier = latest.get(hit.id);
    if (earlier && hit.start < earlier.end) {
      earlier.end = Math.max(earlier.end, hit.end);
      if (hit.disguise === undefined) earlier.disguise = undefined;
    } else {
      latest.set(hit.id, hit);
      kept.push(hit);
    }
  }
  return kept;
}

/** Where one sign was enough, its finding stands alone, so that one exception lifts it. */
function withEvidence(hits: Hit[], weighed: readonly Hit[]): Hit[] {
  if (weighed.length === 0) return hits;
  let next = 0;
  const apart = weighed.filter(({ start, end }) => {
    while ((hits[next]?.end ?? Infinity) <= start) next++;
    return (hits[next]?.start ?? Infinity) >= end;
  });
  return withoutRepeats([...hits, ...apart]);
}
