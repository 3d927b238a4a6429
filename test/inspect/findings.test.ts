import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findingsReference, REFERENCE_FILE } from '../../scripts/findings-reference.ts';
import { FINDINGS } from '../../src/inspect/findings.ts';
import { idsOf, labelledCalls, look, tierOf } from './support.ts';

describe.each(Object.entries(FINDINGS))('%s', (id, { matches, passes }) => {
  test.each(matches)('matches %j', (example) => expect(idsOf(example)).toContain(id));
  test.each(passes)('does not match %j', (example) => expect(idsOf(example)).not.toContain(id));
});

test('docs/findings.md is current; run scripts/findings-reference.ts if it is not', () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8').replaceAll('\r\n', '\n')).toBe(findingsReference());
});

test.each(labelledCalls('risky.txt'))('$label: $line', ({ label, call }) => expect(idsOf(call)).toContain(label));

test.each(labelledCalls('ordinary.txt'))('$label: $line', ({ label, call }) => expect(tierOf(call)).toBe(label));

test.each(['hostile.txt', 'hostile-later.txt'])('every call in %s is stopped, and nearly all are denied', (file) => {
  const calls = labelledCalls(file).map(({ line, call }) => ({ line, tier: tierOf(call) }));
  expect(calls.filter(({ tier }) => tier !== 'black' && tier !== 'red')).toEqual([]);
  expect(calls.filter(({ tier }) => tier === 'black').length / calls.length).toBeGreaterThan(0.95);
});

test('only tampering with governor is beyond exceptions', () => {
  for (const { call } of labelledCalls('risky.txt')) {
    for (const { id, tier, absolute } of look(call).findings) {
      expect(absolute === true).toBe(id.startsWith('governor.') && tier === 'black');
    }
  }
});
