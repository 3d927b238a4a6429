/** Stands for a part of a value that cannot be known before the call runs. */
export const HOLE = '\x1a';

/** Where a value's content came from, as bits. They follow it through pipes, variables and files. */
export const Flow = {
  downloaded: 1,
  decoded: 2,
  /** A credential file, a keychain or the whole environment. */
  secret: 4,
  /** One variable with a secret's name, which may well be meant for the host that it is sent to. */
  token: 8,
  /** Arrives over a raw socket. */
  socket: 16,
  /** The content of a local file. */
  file: 32,
  /** What a shell printed while it took commands from an unknown source. */
  shell: 64,
  /** A `token` that was printed, and has passed only through filters since. */
  printed: 128,
} as const;

/** A word, a variable's content or what goes through a pipe. */
export interface Value {
  /** Unquoted, with a HOLE for each unknown part. */
  readonly value: string;
  /** The word that it came from, as written. */
  readonly text: string;
  readonly flow: number;
  readonly isGlob: boolean;
  /** A glob that stands for only some of what it matches, as `find -mtime` gives. */
  readonly isSelection: boolean;
  /** The separate things that it lists, when they are known: the files that `find` prints, an array's elements. */
  readonly items: readonly Value[] | undefined;
}

export function valueOf(value: string, text = value, flow = 0, isGlob = false): Value {
  return { value, text, flow, isGlob, isSelection: false, items: undefined };
}

export const EMPTY = valueOf('');

export const UNKNOWN = valueOf(HOLE, '…');

export function unknown(flow: number): Value {
  return flow === 0 ? UNKNOWN : valueOf(HOLE, '…', flow);
}

export function listOf(items: readonly Value[], flow = 0): Value {
  return { ...unknown(flow), items };
}

/** A part or another reading of the same word. */
export function derive(word: Value, value: string): Value {
  return { ...word, value, items: undefined };
}

export function isKnown(word: Value): boolean {
  return !word.value.includes(HOLE);
}

/** Nothing of it is known but spaces. */
export function isBlank(word: Value): boolean {
  return /^[\s\x1a]*$/.test(word.value);
}

export function flowOf(values: readonly Value[]): number {
  let flow = 0;
  for (const value of values) flow |= value.flow;
  return flow;
}

export function joinValues(values: readonly Value[], separator = ' '): Value {
  if (values.length === 1) return values[0]!;
  const joined = values.map(({ value }) => value).join(separator);
  return valueOf(joined, joined, flowOf(values));
}

/** The words of a space-separated list, which keeps the tables readable. */
export function wordsOf(list: string): string[] {
  return list.split(/\s+/).filter((word) => word !== '');
}

export function setOf(list: string): ReadonlySet<string> {
  return new Set(wordsOf(list));
}

/** Tries a sticky pattern at one place. */
export function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}
