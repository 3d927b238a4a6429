import { checkWords, splitWords } from '../limits.ts';
import type { Value } from '../value.ts';
import type { Scope } from './scope.ts';

const BLANKS = /[ \t\n]+/;

/** The fields that one word is turning into. */
export class Fields {
  readonly done: Value[] = [];
  readonly text: string;
  value = '';
  flow = 0;
  isGlob = false;
  isSelection = false;
  items: readonly Value[] | undefined;
  /** Quotes make a field even of nothing. */
  isStarted = false;

  constructor(text: string) {
    this.text = text;
  }

  #add(part: Value): void {
    this.items = this.value === '' ? part.items : undefined;
    this.value += part.value;
    this.flow |= part.flow;
    this.isGlob ||= part.isGlob;
    this.isSelection ||= part.isSelection;
  }

  /** Adds what a variable or a substitution gave. Unquoted, it is split at the `separators`. */
  addExpansion(value: Value, separators: RegExp | undefined, listsItems: boolean): void {
    if (value.items && (separators || listsItems)) {
      this.#addEach(value.items);
      this.flow |= value.flow;
    } else if (separators) {
      const pieces = splitWords(value.value, separators);
      this.#addEach(pieces.map((piece) => ({ ...value, value: piece, isGlob: value.isGlob || /[*?]/.test(piece) })));
    } else {
      this.#add(value);
    }
  }

  #addEach(parts: readonly Value[]): void {
    for (const [index, part] of parts.entries()) {
      if (index > 0) this.end();
      this.#add(part);
    }
  }

  addText(text: string): void {
    this.value += text;
    this.items = undefined;
    this.isStarted = true;
  }

  end(): void {
    const { value, text, flow, isGlob, isSelection, items } = this;
    if (value !== '' || this.isStarted) checkWords(this.done.push({ value, text, flow, isGlob, isSelection, items }));
    this.value = '';
    this.items = undefined;
    this.isStarted = this.isGlob = this.isSelection = false;
  }
}

export function separatorsOf(scope: Scope): RegExp {
  const signs = scope
    .get('IFS')
    .value.replace(/[\s\x1a]/g, '')
    .slice(0, 20);
  return signs === '' ? BLANKS : new RegExp(`[\\s${signs.replace(/[\\\]^-]/g, '\\$&')}]+`);
}
