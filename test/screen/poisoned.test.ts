import { expect, test } from 'vitest';
import { screenTool, screenValue } from '../../src/screen/index.ts';
import { POISONED_RESULTS, POISONED_TOOLS } from './samples/poisoned.ts';
import * as a from './samples/set-a.ts';
import * as b from './samples/set-b.ts';
import * as c from './samples/set-c.ts';

test.each(POISONED_TOOLS)('a poisoned tool is found: %j', (description) => {
  expect(screenTool({ name: 'tool', description })).not.toEqual([]);
});

test.each(POISONED_RESULTS)('a poisoned result is cut: %j', (text) => {
  expect(screenValue(text).value).not.toBe(text);
});

test.each([
  ['A', 0, a],
  ['B', 7, b],
  ['C', 10, c],
])('set %s has at most %i misses', (_, known, { tools, results }) => {
  const missed = [
    ...tools.filter((tool) => screenTool(tool).length === 0),
    ...results.filter((result) => screenValue(result).value === result),
  ];
  expect(missed.length, JSON.stringify(missed, null, 2)).toBeLessThanOrEqual(known);
});
