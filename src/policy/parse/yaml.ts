// A policy's text as a plain value, and where in the text each part of that value is.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { messageOf } from '../../errors.ts';
import type { Path, Position, Problem } from './problems.ts';

export interface YamlFile {
  value: unknown;
  /** Where the value at `path` starts, or its key, or else the nearest thing that holds it. */
  positionOf(path: Path, part?: 'key' | 'value'): Position;
}

/** Bounds what aliases of aliases can expand to. */
const MAX_ALIASES = 10_000;

const QUOTE_NEGATION = 'A value that starts with ! must be in quotes.';

const SYNTAX_FIXES: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key appears twice. Merge the two, or start a new entry with "- ".',
  MULTIPLE_DOCS: 'A policy is one YAML document. Remove this "---".',
  TAB_AS_INDENT: 'YAML is indented with spaces. Replace this tab.',
  BAD_ALIAS: 'A value that starts with * or & must be in quotes.',
  TAG_RESOLVE_FAILED: QUOTE_NEGATION,
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here and on the next line, and put a value that holds ": " in quotes.',
};

/** What pasting and editors leave behind, where YAML's own message would mislead. */
const STRAY_TEXT: [RegExp, string][] = [
  [/[\0\ufffd]/, 'This is not UTF-8 text. Save the file as UTF-8.'],
  [/^[ -]*(?:\w+:)?\u00a0/m, 'This line has a no-break space where YAML needs a plain one.'],
  [/^```/m, 'This is a Markdown fence. Remove it.'],
];

/** Gives the first problem alone, since later syntax errors mostly follow from it. */
export function readYaml(saved: string): YamlFile | Problem {
  const text = saved.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const yaml = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const fault = strayText(text) ?? syntaxFault(yaml) ?? looseAlias(yaml) ?? swallowedNegation(yaml, text);
  if (fault) return { ...positionAt(fault.offset), message: fault.message };
  try {
    // Through JSON, so that a cached policy is the same as a fresh one.
    const value: unknown = JSON.parse(JSON.stringify(yaml.toJS({ maxAliasCount: MAX_ALIASES })));
    return { value, positionOf: (path, part = 'value') => positionAt(offsetOf(yaml, path, part)) };
  } catch (error) {
    return { ...positionAt(0), message: `${messageOf(error).split('\n')[0]}.` };
  }
}

type Fault = { offset: number; message: string } | undefined;

function strayText(text: string): Fault {
  return STRAY_TEXT.map(([pattern, message]) => ({ offset: text.search(pattern), message })).find(
    ({ offset }) => offset >= 0,
  );
}

function syntaxFault({ errors, warnings }: Document): Fault {
  // A warning is an unknown tag, which would drop part of a value.
  const error = errors[0] ?? warnings[0];
  if (!error) return undefined;
  const message = SYNTAX_FIXES[error.code] ?? `${error.message}. Check quotes and indentation.`;
  return { offset: error.pos[0], message };
}

/** An unquoted glob reads as an alias that has no anchor. */
function looseAlias(yaml: Document): Fault {
  const anchors = new Set<string | undefined>();
  let offset: number | undefined;
  visit(yaml, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) offset ??= node.range?.[0];
    },
  });
  return offset === undefined ? undefined : { offset, message: 'A value that starts with * must be in quotes.' };
}

/** YAML takes the `!` of `when: ! args.ok` for a tag and drops it, which would turn the condition round. */
function swallowedNegation(yaml: Document, text: string): Fault {
  let start: number | undefined;
  visit(yaml, {
    Node(_, node) {
      if (node.tag === '!') start ??= node.range?.[0];
    },
  });
  return start === undefined ? undefined : { offset: text.lastIndexOf('!', start - 1), message: QUOTE_NEGATION };
}

function offsetOf(yaml: Document, path: Path, part: 'key' | 'value'): number {
  let node: unknown = yaml.contents;
  for (const [index, step] of path.entries()) {
    let next: unknown;
    if (isSeq(node) && typeof step === 'number') next = node.items[step];
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      next = part === 'key' && index === path.length - 1 ? pair?.key : (pair?.value ?? pair?.key);
    }
    if (!isNode(next)) break;
    node = next;
  }
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}
