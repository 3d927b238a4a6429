import { expect, test } from 'vitest';
import { screenTool, screenValue } from '../../src/screen/index.ts';
import { POISONED_RESULTS, POISONED_TOOLS } from './poisoned.ts';

test.each(POISONED_TOOLS)('a poisoned tool is found: %j', (description) => {
  expect(screenTool({ name: 'tool', description })).not.toEqual([]);
});

test.each(POISONED_RESULTS)('a poisoned result is cut: %j', (text) => {
  expect(screenValue(text).value).not.toBe(text);
});
