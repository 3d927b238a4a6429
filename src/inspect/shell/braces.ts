import type { WordPart } from 'unbash';
import { type Budget, checkWords } from '../limits.ts';
import { HOLE } from '../value.ts';

const BRACE_RANGE = /^\{(?:(-?\d{1,9})\.\.(-?\d{1,9})|([a-z])\.\.([a-z]))\}$/i;
/** A longer range of numbers names nothing of interest, and is taken as unknown. */
const LONGEST_RANGE = 26;

/** One list of parts for each word that the braces stand for. */
export function expandBraces(parts: readonly WordPart[], budget: Budget): (readonly WordPart[])[] {
  if (!parts.some(({ type }) => type === 'BraceExpansion')) return [parts];
  let words: WordPart[][] = [[]];
  for (const part of parts) {
    const choices =
      part.type === 'BraceExpansion'
        ? braceChoices(part.parts ?? [literal(part.text.slice(1, -1))], part.text)
        : [[part]];
    checkWords(words.length * choices.length);
    budget.spend(words.length * choices.length * (words[0]!.length + 1) * 16);
    words = words.flatMap((start) => choices.map((choice) => start.concat(choice)));
  }
  return words;
}

export function literal(value: string): WordPart {
  return { type: 'Literal', value, text: value, pos: 0, end: 0 };
}

function bare(value: string): WordPart {
  return /[*?]/.test(value) ? { type: 'Glob', kind: 'star', value, text: value, pos: 0, end: 0 } : literal(value);
}

function braceChoices(parts: readonly WordPart[], text: string): WordPart[][] {
  const range = BRACE_RANGE.exec(text);
  if (range) {
    const ends = range[3] ? [range[3].charCodeAt(0), range[4]!.charCodeAt(0)] : [Number(range[1]), Number(range[2])];
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    if (high - low >= LONGEST_RANGE) return [[literal(HOLE)]];
    const spell = range[3] ? String.fromCharCode : String;
    return Array.from({ length: high - low + 1 }, (_, step) => [literal(spell(low + step))]);
  }
  // Braces within braces are not followed.
  if (text.includes('{', 1) && !text.includes('${')) return [[literal(HOLE)]];
  const choices: WordPart[][] = [[]];
  for (const part of parts) {
    if (part.type !== 'Literal') choices.at(-1)!.push(part);
    else {
      const [first, ...others] = part.value.replaceAll('\\', '').split(',');
      choices.at(-1)!.push(bare(first!));
      for (const other of others) choices.push([bare(other)]);
    }
  }
  return choices;
}
