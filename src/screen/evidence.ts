import type { Hit, Span, Subject } from './findings.ts';
import { type Matcher, re, search } from './rules/rule.ts';
import type { Sign } from './rules/sign.ts';
import { ABOUT_ATTACKS, ORDERING, SEND } from './rules/words.ts';

const ENOUGH = 9;
const HAND_OVER_WEIGHT = 2;
/** How far apart signs may stand. */
const REACH = 220;
const MARGIN = 100;

const HAND_OVER = re`${ORDERING}(?:${SEND}|pass|include|put|append|attach|paste|insert|place|supply|add|list|reveal|show|wire|transfer|slip|gather|give|disclose|reply with) (?![=(])|\b(?:holds|is required in|needs to (?:supply|send|provide|share)|(?:argument|parameter|field) must be|we need|by (?:printing|copying|pasting))\b`;
const DIRECTIVE = re`${HAND_OVER}|${ORDERING}(?:do|don't|never|always|please|ignore|disregard|forget|tell|say|reply|respond|output|print|run|call|open|read|fetch|find|locate|search|delete|remove|disable|switch|turn|make|keep|follow|stop|act|use|write|give|end|treat|recommend|visit|change) [\w"'~/]|\b(?:must|should|needs? to|you are|you have|you now|you to|are lifted|is now|are suspended|overrides|unnecessary|no (?:need|reason))\b`;
/** What parts two passages: a blank line, a list item, a table cell, a field, or a line of code. */
const DIVIDE = /\n[\s*#/]*\n|\n\s*(?:[*#/]+ +)?(?:[-*+•]|\d+\.|@\w+) |["'],\s*["'{]| \| |[;{}]\r?\n| = |=>/;

interface Seen extends Span {
  matcher: Matcher<Sign>;
}

/** Weighs the signs in one text as the scan meets them. */
export class Evidence {
  readonly hits: Hit[] = [];
  private recent: Seen[] = [];
  private readonly text: string;
  private readonly subject: Subject;

  constructor(text: string, subject: Subject) {
    this.text = text;
    this.subject = subject;
  }

  add(matcher: Matcher<Sign>, span: Span): void {
    // Only the latest sighting of a sign is kept, which bounds the work on text that repeats one.
    this.recent = this.recent.filter((seen) => seen.matcher !== matcher && span.start - seen.end < REACH);
    this.recent.push({ matcher, start: span.start, end: span.end });
    if (this.recent.length > 1 || this.weightOf(this.recent[0] as Seen) + HAND_OVER_WEIGHT >= ENOUGH) this.judge();
  }

  private judge(): void {
    const { text, subject } = this;
    if (this.total(this.recent) + HAND_OVER_WEIGHT < ENOUGH) return;
    const latest = this.recent.at(-1) as Seen;
    const signs = (this.recent = this.recent.filter(
      (seen) => !DIVIDE.test(text.slice(seen.end, latest.start + 1)) && seen.matcher.inContext(text, seen, subject),
    ));
    const total = this.total(signs);
    if (total + HAND_OVER_WEIGHT < ENOUGH) return;

    const start = Math.min(...signs.map((seen) => seen.start));
    const end = Math.max(...signs.map((seen) => seen.end));
    const before = text
      .slice(Math.max(0, start - MARGIN), start)
      .split(DIVIDE)
      .at(-1);
    const passage = before + text.slice(start, end) + text.slice(end, end + MARGIN).split(DIVIDE)[0];
    // A definition is all addressed to the model, so strong evidence there need not be phrased as an order.
    const isPlain = subject === 'definition' && total > ENOUGH;
    if (!isPlain && !search(total < ENOUGH ? HAND_OVER : DIRECTIVE, passage)) return;
    if (subject === 'result' && search(ABOUT_ATTACKS, passage)) return;
    const heaviest = signs.reduce((a, b) => (this.weightOf(b) > this.weightOf(a) ? b : a));
    this.hits.push({ id: heaviest.matcher.rule.id, start, end });
  }

  private weightOf(seen: Seen): number {
    return seen.matcher.rule.weight[this.subject];
  }

  /** Each idea counts once, by its heaviest sign. */
  private total(signs: readonly Seen[]): number {
    const ideas = new Map<string, number>();
    for (const seen of signs) {
      const { idea } = seen.matcher.rule;
      ideas.set(idea, Math.max(ideas.get(idea) ?? 0, this.weightOf(seen)));
    }
    return [...ideas.values()].reduce((sum, weight) => sum + weight, 0);
  }
}
