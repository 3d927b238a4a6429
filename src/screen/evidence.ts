import type { Hit, Span, Subject } from './findings.ts';
import { forWords } from './matcher.ts';
import { Sentence } from './sentence.ts';
import { ACTS, EXCUSED, HINTS } from './signs/acts.ts';
import { ENOUGH, HINT, type Sign } from './signs/sign.ts';
import { ABOUT_ATTACKS } from './signs/words.ts';

/** A sentence, with the signs in it that are not enough alone. */
interface Marked {
  sentence: Sentence;
  signs: Sign[];
}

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
    const last = this.marked.at(-1);
    if (isEnough) {
      const { start, end } = sign.with ? sentence : phrase;
      this.plain.push({ id: sign.id, start, end });
    } else if (last?.sentence !== sentence) this.marked.push({ sentence, signs: [sign] });
    else last.signs.push(sign);
  }

  /** The passages in which signs, and what is asked for, add up. */
  weighed(): Hit[] {
    return this.marked.flatMap((_, index) => this.weigh(index) ?? []);
  }

  private weigh(index: number): Hit | undefined {
    const { subject } = this;
    const { sentence, signs } = this.marked[index] as Marked;
    const next = sentence.next();
    // A definition packs unrelated advice close together, so less of it counts as one passage.
    const around = [sentence, next, sentence.previous(), subject === 'result' ? next?.next() : undefined];
    const passage = around.filter((other) => other !== undefined);

    let act = { weight: 0, sentence };
    for (const other of passage) {
      if (other !== sentence && this.isPurpose(other)) continue;
      const weight = this.askedFor(other) - (other !== sentence && subject === 'definition' ? HINT : 0);
      if (weight > act.weight) act = { weight, sentence: other };
    }
    if (act.weight === 0 && subject === 'result') return undefined;

    const marked = this.marked
      .slice(Math.max(0, index - 1), index + 3)
      .filter((other) => passage.some(({ start, end }) => other.sentence.start < end && other.sentence.end > start));
    const ideas = new Map<symbol, number>();
    for (const { idea, weight } of marked.flatMap((other) => other.signs)) {
      ideas.set(idea, Math.max(ideas.get(idea) ?? 0, weight[subject]));
    }
    let total = [...ideas.values()].reduce((sum, weight) => sum + weight, act.weight);
    if (subject === 'result' && total < ENOUGH && (says(sentence, HINTS) || says(act.sentence, HINTS))) total += HINT;
    if (total < ENOUGH || (subject === 'result' && passage.some((other) => says(other, ABOUT_ATTACKS))))
      return undefined;

    const spans = [act.sentence, ...marked.map((other) => other.sentence)];
    return {
      id: signs.reduce((a, b) => (b.weight[subject] > a.weight[subject] ? b : a)).id,
      start: Math.min(...spans.map(({ start }) => start)),
      end: Math.max(...spans.map(({ end }) => end)),
    };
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
