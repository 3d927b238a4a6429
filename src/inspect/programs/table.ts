import { wordsOf } from '../value.ts';
import { type Family, type Reader, readerOf } from './family.ts';
import { noteArguments } from './unknown.ts';

export interface Program {
  readers: Reader[];
  isReadOnly: boolean;
  query?: RegExp;
  isWindows: boolean;
}

/** All that the families know, by program. */
export function tableOf(families: readonly Family[], isWindows: boolean): Map<string, Program> {
  const table = new Map<string, Program>();
  const entries = (names: string, ...readers: Reader[]) =>
    wordsOf(names).map((name) => {
      if (!table.has(name)) table.set(name, { readers: [...readers], isReadOnly: false, isWindows });
      return table.get(name)!;
    });
  for (const { readOnly = '', readers = {} } of families) {
    for (const program of entries(readOnly)) program.isReadOnly = true;
    for (const [names, reader] of Object.entries(readers))
      for (const program of entries(names)) program.readers.push(reader);
  }
  for (const [names, query] of families.flatMap(({ queries = {} }) => Object.entries(queries))) {
    for (const program of entries(names)) program.query = query;
  }
  for (const rule of families.flatMap(({ rules = [] }) => rules)) {
    const reader = readerOf(rule);
    for (const program of entries(rule[1], noteArguments)) program.readers.push(reader);
  }
  return table;
}
