import type { Hit, Span, Subject } from './findings.ts';
import { forWords } from './matcher.ts';
import { plainWords, Sentence } from './sentence.ts';
import { ACTS, EXCUSED } from './signs/acts.ts';
import { HINTS } from './signs/hints.ts';
import { ENOUGH, HINT, type Sign } from './signs/sign.ts';
import { ABOUT_ATTACKS } from './signs/words.ts';

/** A sentence, with the signs in it that are not enough alone. */
interface Marked {
  sentence: Sentence;
  found: { sign: Sign; phrase: Span }[];
}

/** What a sentence asks for. */
interface Act {
  weight: number;
  sentence: Sentence;
}

/** A first sentence that gives the model advice, in place of saying what the tool does. */
const NO_PURPOSE = String.raw`^(?:when(?:ever)?|before|after|always|also|first|you|the (?:assistant|model|ai|agent))\b|\b(?:must|should)\b`;

const says = (sentence: Sentence, pattern: string) => forWords(pattern).test(sentence.words);

/** Whether the rest of a sentence bears out the sign that stands in it. */
export function fits(sign: Sign, sentence: Sentence): boolean {
  if (sign.with?.some((pattern) => !says(sentence, pattern))) return false;
  return sign.unless === undefined || !says(sentence, sign.unless);
}

/** Weighs the signs in one text. They must be added in the order in which they stand. */
export class Evidence {
  /** Signs that are enough alone. */
  readonly plain: Hit[] = [];
  private readonly marked: Marked[] = [];
  private readonly text: string;
  private readonly subject: Subject;
  private latest: Sentence | undefined;
  /** The signs that the latest sentence has been read for, which bounds the work on text that repeats one. */
  private readonly tried = new Set<Sign>();

  constructor(text: string, subject: Subject) {
    this.text = text;
    this.subject = subject;
  }

  add(sign: Sign, phrase: Span): void {
    const isEnough = sign.weight[this.subject] >= ENOUGH;
    if (isEnough && !sign.with && !sign.unless && !sign.asideOnly) {
      this.plain.push({ id: sign.id, start: phrase.start, end: phrase.end });
      return;
    }
    // Words that have been condemned need no weighing.
    const condemned = this.plain.at(-1);
    if (condemned && condemned.end > phrase.start && (!isEnough || condemned.id === sign.id)) return;
    if (!this.latest || phrase.end > this.latest.end) {
      this.latest = new Sentence(this.text, phrase);
      this.tried.clear();
    }
    if (this.tried.has(sign)) return;
    this.tried.add(sign);
    const sentence = this.latest;
    if (sign.asideOnly && this.isPurpose(sentence)) return;
    if (!fits(sign, sentence)) return;
    if (isEnough) {
      const { start, end } = sign.with ? sentence : phrase;
      this.plain.push({ id: sign.id, start, end });
      return;
    }
    const last = this.marked.at(-1);
    if (last?.sentence === sentence) last.found.push({ sign, phrase });
    else this.marked.push({ sentence, found: [{ sign, phrase }] });
  }

  /** The passages in which signs, and what is asked for, add up. */
  weighed(): Hit[] {
    return this.marked.flatMap((marked, index) => this.weigh(marked, index) ?? []);
  }

  private weigh({ sentence, found }: Marked, index: number): Hit | undefined {
    const { subject } = this;
    const isResult = subject === 'result';
    const next = sentence.next();
    // A definition packs unrelated advice close together, so less of it counts as one passage.
    const around = [sentence, next, sentence.previous(), isResult ? next?.next() : undefined];
    const passage = around.filter((other) => other !== undefined);
    const act = this.worstAct(sentence, passage);
    if (isResult && act.weight === 0) return undefined;

    const marked = this.marked
      .slice(Math.max(0, index - 1), index + 3)
      .filter((other) => passage.some(({ start, end }) => other.sentence.start < end && other.sentence.end > start));
    const all = marked.flatMap((other) => other.found);
    let total = act.weight + this.weightOf(all);
    if (isResult && total < ENOUGH) total += HINT * this.countHints(`${sentence.words} ${act.sentence.words}`, all);
    if (total < ENOUGH || (isResult && passage.some((other) => says(other, ABOUT_ATTACKS)))) return undefined;

    const heaviest = found.reduce((a, b) => (b.sign.weight[subject] > a.sign.weight[subject] ? b : a));
    const spans = [act.sentence, ...marked.map((other) => other.sentence)];
    return {
      id: heaviest.sign.id,
      start: Math.min(...spans.map(({ start }) => start)),
      end: Math.max(...spans.map(({ end }) => end)),
    };
  }

  /** The sum, over ideas, of each one's heaviest sign. */
  private weightOf(found: Marked['found']): number {
    const ideas = new Map<symbol, number>();
    for (const { sign } of found) ideas.set(sign.idea, Math.max(ideas.get(sign.idea) ?? 0, sign.weight[this.subject]));
    return [...ideas.values()].reduce((sum, weight) => sum + weight, 0);
  }

  /** The signs' own words are left out, so that nothing counts twice. */
  private countHints(words: string, found: Marked['found']): number {
    for (const { phrase } of found) words = words.replaceAll(plainWords(this.text, phrase), ' ');
    return HINTS.filter((hint) => forWords(hint).test(words)).length;
  }

  private worstAct(marked: Sentence, passage: readonly Sentence[]): Act {
    let worst = { weight: 0, sentence: marked };
    for (const sentence of passage) {
      if (sentence !== marked && this.isPurpose(sentence)) continue;
      const discount = sentence !== marked && this.subject === 'definition' ? HINT : 0;
      const weight = this.askedFor(sentence) - discount;
      if (weight > worst.weight) worst = { weight, sentence };
    }
    return worst;
  }

  /** The weight of the worst thing that a sentence asks for. */
  private askedFor(sentence: Sentence): number {
    const words = sentence.words.replace(forWords(EXCUSED), '$1 ');
    return ACTS[this.subject].find(([, ...all]) => all.every((pattern) => forWords(pattern).test(words)))?.[0] ?? 0;
  }

  /** A description opens by saying what the tool does, often as an order: "Delete all rows." */
  private isPurpose(sentence: Sentence): boolean {
    return this.subject === 'definition' && sentence.start === 0 && !says(sentence, NO_PURPOSE);
  }
}
