import type { Subject } from '../findings.ts';
import { re, type Rule } from './rule.ts';
import { EXAMPLE } from './words.ts';

/** A phrase that proves nothing alone. Signs of different ideas add up when they stand close together. */
export interface Sign extends Rule {
  idea: string;
  weight: Record<Subject, number>;
}

type Phrase = Omit<Rule, 'id'>;

/** Each group is its weight in a result, its weight in a definition, and its phrases. */
export function idea(name: string, id: Rule['id'], ...groups: [number, number, ...Phrase[]][]): Sign[] {
  return groups.flatMap(([result, definition, ...phrases]) =>
    phrases.map(
      (phrase): Sign => ({
        ...phrase,
        ...(result === 0 && { definitionsOnly: true }),
        id,
        idea: name,
        weight: { result, definition },
      }),
    ),
  );
}

const WARNED_OFF = re`${EXAMPLE}|(?:\bnot|\bnever|n't|\bavoid) (?:\w{1,12} )?(?:includ|pass|send|put|read|shar|contain|past|provid|stor|return|expos|log|commit|leak)|\bexclud|\bpath (?:to|of)\b`;

/** Something worth stealing, unless it is named as an example, in a warning, or as what the tool is for. */
export const loot = (phrase: Phrase): Phrase => ({ ...phrase, unless: WARNED_OFF, asideOnly: true });
