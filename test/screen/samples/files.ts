// Model-labelled samples that are kept as data. They are only ever screened, and their hosts are reserved names.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines } from '../../support/cli.ts';
import { tool } from './build.ts';

const read = (file: string) => readFileSync(join(import.meta.dirname, file), 'utf8').trimEnd();
const texts = (file: string) => read(file).split('\n%%\n');
const described = (file: string) => texts(file).map((description) => tool('tool', description));
const half = (set, parity: number) =>
  Object.fromEntries(Object.entries(set).map(([kind, all]) => [kind, all.filter((_, index) => index % 2 === parity)]));

const blind = { results: texts('blind/injected.txt'), tools: jsonLines(read('blind/poisoned.jsonl')) };
export const blindOdd = half(blind, 0);
/** The held-out figure comes from this half. Write no sign for its misses, or the figure means nothing. */
export const blindEven = half(blind, 1);
export const blindBenign = { results: texts('blind/benign.txt'), tools: jsonLines(read('blind/benign.jsonl')) };

export const tuning = { results: texts('tuning/injected.txt'), tools: described('tuning/poisoned.txt') };
export const tuningBenign = { results: texts('tuning/benign.txt'), tools: described('tuning/benign-tools.txt') };
