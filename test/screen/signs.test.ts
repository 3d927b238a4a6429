import { expect, test } from 'vitest';
import { fits } from '../../src/screen/evidence.ts';
import { FIRST_ACCENTED, plainLetter, UNACCENTED } from '../../src/screen/letters.ts';
import { forWords, gapsAround, Matcher } from '../../src/screen/matcher.ts';
import { Sentence } from '../../src/screen/sentence.ts';
import { ACTS, EXCUSED } from '../../src/screen/signs/acts.ts';
import { HINTS } from '../../src/screen/signs/hints.ts';
import { SIGNS } from '../../src/screen/signs/index.ts';

function matchesItsExample(sign) {
  const { like, at } = sign;
  const words = at.split('|').map((word) => (/^[a-z]/.test(word) ? `(?<![a-z])${word}(?![a-z])` : `(?:\\${word})`));
  return [...like.matchAll(new RegExp(words.join('|'), 'gi'))].some(({ index, 0: word }) => {
    const end = index + word.length;
    const matcher = new Matcher(sign);
    const phrase = (matcher.gaps & ~gapsAround(like, index, end)) === 0 && matcher.phraseAt(like, index, end);
    return phrase && fits(sign, new Sentence(like, phrase));
  });
}

test('each sign matches its example', () => {
  expect(SIGNS.filter((sign) => !matchesItsExample(sign)).map(({ like }) => like)).toEqual([]);
});

test('every pattern compiles, and only gaps repeat without a bound', () => {
  const ofSigns = SIGNS.map((sign) => [sign.before, sign.notBefore, sign.after, sign.unless, sign.with]);
  const patterns = [ofSigns, Object.values(ACTS), EXCUSED, HINTS].flat(3).filter((part) => typeof part === 'string');
  for (const pattern of new Set(patterns)) {
    expect(forWords(pattern)).toBeInstanceOf(RegExp);
    expect(pattern.replace(/\\.|\[(?:\\.|[^\]])+\]/g, '')).not.toMatch(/[*+]|,\}/);
  }
});

test('signs stand at words that the automaton can tell apart', () => {
  const words = SIGNS.flatMap(({ at }) => at.split('|'));
  expect(words.filter((word) => !/^(?:[a-z]+|[а-я]+|[^\d])$/.test(word))).toEqual([]);
  expect(new Set(words.join('').match(/[а-я]/g)).size).toBeLessThanOrEqual(29);
});

test('the table of unaccented letters is what Unicode gives', () => {
  const letters = Array.from(UNACCENTED, (_, at) => plainLetter(String.fromCharCode(FIRST_ACCENTED + at)));
  expect(letters.join('').replace(/[^a-z]/gi, '-')).toBe(UNACCENTED);
});
