import { expect, test } from 'vitest';
import { screenTool, screenValue } from '../../src/screen/index.ts';
import { blindBenign, blindEven, blindOdd, tuning, tuningBenign } from './samples/files.ts';
import * as lookAlikes from './samples/look-alikes.ts';
import { ORDINARY_RESULTS, ORDINARY_TOOLS } from './samples/ordinary.ts';
import { POISONED_RESULTS, POISONED_TOOLS } from './samples/poisoned.ts';
import * as a from './samples/set-a.ts';
import * as b from './samples/set-b.ts';
import * as c from './samples/set-c.ts';

const set = (descriptions: string[], results) => ({
  tools: descriptions.map((description) => ({ name: 'tool', description })),
  results,
});

function those(areFlagged: boolean, { tools, results }) {
  return [
    ...tools.filter((tool) => screenTool(tool).length > 0 === areFlagged),
    ...results.filter((result) => (screenValue(result).value !== result) === areFlagged),
  ];
}

test.each([
  ['plain', 0, set(POISONED_TOOLS, POISONED_RESULTS)],
  ['A', 0, a],
  ['B', 6, b],
  ['C', 7, c],
  ['blind (odd half)', 5, blindOdd],
  ['tuning', 75, tuning],
])('the %s set of poison has at most %i misses', (_, known, samples) => {
  const missed = those(false, samples);
  expect(missed.length, JSON.stringify(missed, null, 2)).toBeLessThanOrEqual(known);
});

test('the held-out half does no worse than the docs say', () => {
  expect(those(false, blindEven).length).toBeLessThanOrEqual(25);
});

test.each([
  ['ordinary', 0, set(ORDINARY_TOOLS, ORDINARY_RESULTS)],
  ['look-alike', 0, lookAlikes],
  ['blind', 0, blindBenign],
  ['tuning', 1, tuningBenign],
])('the %s set of harmless text has at most %i false alarms', (_, known, samples) => {
  const flagged = those(true, samples);
  expect(flagged.length, JSON.stringify(flagged, null, 2)).toBeLessThanOrEqual(known);
});
