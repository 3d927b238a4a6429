import { LONG_RUN, PIECE, START, Stop } from './automaton.ts';
import { decodeRun } from './encoded.ts';
import { Evidence } from './evidence.ts';
import type { Hit, Subject } from './findings.ts';
import { TAG_LEAD } from './letters.ts';
import { type Entry, type Lexicon, lexiconFor, matchersOf } from './lexicon.ts';
import { gapsAround } from './matcher.ts';
import { matchesAt, nextMatch } from './search.ts';
import {
  escapedAt,
  isEscapedPhraseAt,
  isSpacedAt,
  type Undo,
  undoLeet,
  undoSpacing,
  unmask,
  withRealBreaks,
} from './unmask.ts';

const NONE: readonly Hit[] = [];
/** No sign matches less. */
const SHORTEST = 6;
/** Disguises inside disguises. */
const MAX_LAYERS = 3;
/** A disguise is undone over a stretch, with a margin on both sides for a phrase that crosses its edge. */
const MARGIN = 200;
const STRETCH = 600;
/** A run this short may be plain words joined by slashes or underscores, so it is read as those too. */
const SHORT_RUN = 200;

/** Tag characters beyond the few of a flag, or a run of variation selectors, which each hold a byte. */
const SMUGGLED = /(?:\udb40[\udc20-\udc7e]){8}|(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){8}/y;
const NOT_SMUGGLED = /[^\ufe00-\ufe0f\u{e0000}-\u{e01ef}]/gu;

/** Every match in a text, in order, in time linear in its length. */
export function scan(text: string, subject: Subject): readonly Hit[] {
  return text.length < SHORTEST ? NONE : scanLayer(text, lexiconFor(subject), 0);
}

function scanLayer(written: string, lexicon: Lexicon, layer: number): readonly Hit[] {
  const text = withRealBreaks(written);
  let scan: Scan | undefined;
  for (let from = 0, state = START; from < text.length; from += PIECE) {
    const stops: number[] = [];
    state = lexicon.automaton.read(text, from, Math.min(from + PIECE, text.length), state, stops);
    if (stops.length > 0) (scan ??= new Scan(text, lexicon, layer)).take(stops);
  }
  return scan?.finish() ?? NONE;
}

class Scan {
  private readonly hits: Hit[] = [];
  private readonly text: string;
  private readonly lexicon: Lexicon;
  private readonly layer: number;
  /** The end of a run that has been dealt with whole. */
  private skipTo = 0;
  private evidence: Evidence | undefined;
  /** How far each disguise has been undone. */
  private covered: Map<Undo, number> | undefined;

  constructor(text: string, lexicon: Lexicon, layer: number) {
    this.text = text;
    this.lexicon = lexicon;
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
    const { text, lexicon } = this;
    if (stop >= Stop.WORD) return this.word(lexicon.entries[stop - Stop.WORD] as Entry, last);
    if (stop === Stop.SYMBOL) return this.word(lexicon.byWord.get(text.charAt(last)) as Entry, last + 1);
    if (stop === Stop.LONG_RUN) return this.longRun(last + 1 - LONG_RUN);
    if (stop === Stop.ESCAPE) return this.escape(last - 1);
    this.mask(last);
  }

  private escape(start: number): void {
    const code = escapedAt(this.text, start);
    const matters =
      code === 0x20 ? isEscapedPhraseAt(this.text, start) : code && this.lexicon.automaton.isOfInterest(code);
    if (matters) this.undo(unmask, start + 1);
  }

  private mask(last: number): void {
    const { text } = this;
    if (text.charCodeAt(last) !== TAG_LEAD || !matchesAt(SMUGGLED, text, last)) return this.undo(unmask, last);
    this.skipTo = nextMatch(NOT_SMUGGLED, text, last);
    this.hits.push({ id: 'screen.hidden', start: last, end: this.skipTo });
  }

  private word(entry: Entry, end: number): void {
    const { word, undo } = entry;
    const { text } = this;
    const start = end - word.length;
    if (undo && (undo !== undoSpacing || isSpacedAt(text, start))) this.undo(undo, start);
    if (isLabel(text, start, end)) return;
    for (const matcher of matchersOf(entry, gapsAround(text, start, end))) {
      const phrase = matcher.phraseAt(text, start, end);
      if (phrase) (this.evidence ??= new Evidence(text, this.lexicon.subject)).add(matcher.sign, phrase);
    }
    // The automaton reads through digits and accents, but the rest of a phrase does not.
    for (let at = start; at < end && word.length > 3; at++) {
      const code = text.charCodeAt(at);
      if (isDigit(code)) return this.undo(undoLeet, start);
      if (isAccented(code)) return this.undo(unmask, start);
    }
  }

  private longRun(start: number): void {
    const run = this.layer < MAX_LAYERS ? decodeRun(this.text, start) : undefined;
    if (!run) return;
    // What is encoded is never the opening sentence of a description.
    for (const id of new Set(scanLayer(`. ${run.text}`, this.lexicon, this.layer + 1).map((hit) => hit.id))) {
      this.hits.push({ id, start: run.start, end: run.end, disguise: run.disguise });
    }
    if (run.end - run.start > SHORT_RUN) this.skipTo = run.end;
  }

  private undo(undo: Undo, at: number): void {
    if (this.layer === MAX_LAYERS || at < (this.covered?.get(undo) ?? 0)) return;
    // Inside a view, the whole of it is taken at once, so that layers do not multiply the margins.
    const stretch = this.layer > 0 ? 4 * STRETCH : STRETCH;
    (this.covered ??= new Map()).set(undo, at + stretch);
    for (const view of [undo(this.text, Math.max(0, at - MARGIN), at + stretch + MARGIN)].flat()) {
      if (view.disguise === '') continue;
      for (const hit of scanLayer(view.text, this.lexicon, this.layer + 1)) {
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

const [HYPHEN, SLASH] = [0x2d, 0x2f];
const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
const isAccented = (code: number) => code > 0x7f && code < 0x250;

/** A step of a path or an address is no word of a sentence. Nor is `A1`, though the automaton reads it as `ai`. */
function isLabel(text: string, start: number, end: number): boolean {
  const before = start > 0 ? text.charCodeAt(start - 1) : 0;
  if (before === SLASH || before === HYPHEN) {
    if (text[end] === '/' || (before === SLASH && (text[end] === '-' || text.endsWith('://', start)))) return true;
  }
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
