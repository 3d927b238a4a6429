// The pieces that the schema is built from. Each says what it expected, what came, and the likely fix.
import * as z from 'zod/mini';
import { isRecord } from '../../json.ts';
import { likelyFix } from './spelling.ts';

/** What the JSON Schema must add to a piece, since it is made from the values that the pieces give. */
export const EDITOR_HINTS = new Map<unknown, { oneOrMany?: true; words?: readonly string[] }>();

export function expected(what: string) {
  return {
    error: ({ input }: { input?: unknown }) => {
      if (input === undefined) return `is missing. It must be ${what}.`;
      if (input === null) return `is empty. It must be ${what}.`;
      const came = Array.isArray(input) ? 'a list' : isRecord(input) ? 'a mapping' : JSON.stringify(input);
      return `must be ${what}, but is ${came}.${what === 'text' && !Array.isArray(input) ? ' Put it in quotes.' : ''}`;
    },
  };
}

export function about<T extends z.ZodMiniType>(description: string, schema: T) {
  const optional = z.optional(schema);
  z.globalRegistry.add(optional, { description });
  return optional;
}

/** `faultOf` says what is wrong with the text, if anything is. */
export function text(faultOf?: (value: string) => string | undefined) {
  return z.string(expected('text')).check(({ value, issues }) => {
    const message = value.trim() === '' ? 'is empty.' : faultOf?.(value);
    if (message !== undefined) issues.push({ code: 'custom', input: value, message });
  });
}

export const flag = () => z.boolean(expected('true or false'));

/** One of these words or their aliases, in any letter case. */
export function word<const T extends string>(words: readonly T[], aliases: Record<string, T> = {}) {
  const canonical = (value: unknown) => {
    const lower = typeof value === 'string' ? value.toLowerCase() : '';
    return words.find((each) => each === lower) ?? (Object.hasOwn(aliases, lower) ? aliases[lower] : value);
  };
  const choice = z.enum(words, {
    error: ({ input }) =>
      typeof input === 'string'
        ? `cannot be "${input}". ${likelyFix(input, words)}`
        : expected(`one of ${words.join(', ')}`).error({ input }),
  });
  EDITOR_HINTS.set(choice, { words: [...words, ...Object.keys(aliases)] });
  return z.pipe(z.transform(canonical), choice);
}

export function oneOrMany<T extends z.ZodMiniType>(item: T) {
  const list = z.array(item).check(z.minLength(1, 'is an empty list. Add an entry, or remove the key.'));
  EDITOR_HINTS.set(list, { oneOrMany: true });
  return z.pipe(
    z.transform((value: unknown) => (Array.isArray(value) ? value : [value])),
    list,
  );
}

/** A list whose entries have all been commented out is an empty one. */
export function listOf<T extends z.ZodMiniType>(item: T) {
  return z.pipe(
    z.transform((value: unknown) => value ?? []),
    z.array(item, expected('a list, with "- " before each entry')),
  );
}

export function mapOf<T extends z.ZodMiniType>(value: T) {
  return z.record(z.string(), value, expected('a mapping'));
}

/** For unknown keys, the message has one line a key. */
export function section<T extends z.core.$ZodLooseShape>(shape: T) {
  const unknown = (key: string) => `Unknown key ${JSON.stringify(key)}. ${likelyFix(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map(unknown).join('\n')
        : expected('a mapping of keys to values').error(issue),
  });
}
