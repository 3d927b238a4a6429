// The build entry 'policy-parser'. Only what it imports may load yaml and zod.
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
import { inconsistencies, type Path, type Remark } from './consistency.ts';
import type { Position, Problem } from './problems.ts';
import { type PolicyDocument, policySchema, type WrittenPolicy } from './schema.ts';
import { exceptionWarnings, ruleWarnings } from './warnings.ts';

const SYNTAX_FIXES: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key appears twice. Merge the two, or start a new entry with "- ".',
  MULTIPLE_DOCS: 'A policy is one YAML document. Remove this "---".',
  TAB_AS_INDENT: 'YAML is indented with spaces. Replace this tab.',
  BAD_ALIAS: 'A value that starts with * or & must be in quotes.',
  TAG_RESOLVE_FAILED: 'A value that starts with ! must be in quotes.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here and on the next line, and put a value that holds ": " in quotes.',
};

/** What pasting and editors leave behind, where YAML's own message would mislead. */
const STRAY_TEXT: [RegExp, string][] = [
  [/[\0\ufffd]/, 'This is not UTF-8 text. Save the file as UTF-8.'],
  [/^[ -]*(?:\w+:)?\u00a0/m, 'This line has a no-break space where YAML needs a plain one.'],
  [/^```/m, 'This is a Markdown fence. Remove it.'],
];

export function parsePolicy(saved: string): { document: PolicyDocument } | { problems: Problem[] } {
  const text = saved.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const yaml = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const failure = (offset: number, message: string) => ({ problems: [{ ...positionAt(offset), message }] });

  for (const [pattern, message] of STRAY_TEXT) {
    const offset = text.search(pattern);
    if (offset >= 0) return failure(offset, message);
  }
  // Later syntax errors mostly follow from the first. A warning is an unknown tag, which would drop part of a value.
  const [syntax] = [...yaml.errors, ...yaml.warnings];
  if (syntax)
    return failure(syntax.pos[0], SYNTAX_FIXES[syntax.code] ?? `${syntax.message}. Check quotes and indentation.`);
  const looseAlias = unresolvedAlias(yaml);
  if (looseAlias !== undefined) return failure(looseAlias, 'A value that starts with * must be in quotes.');

  let value: unknown;
  try {
    // Through JSON, so that a cached policy is the same as a fresh one.
    value = JSON.parse(JSON.stringify(yaml.toJS({ maxAliasCount: 10_000 })));
  } catch (error) {
    return failure(0, `${messageOf(error).split('\n')[0]}.`);
  }
  if (value === null) return failure(0, 'The policy is empty. Start with `default: block` and a list of `rules`.');

  const positionOf = (path: Path, wantsKey = false) => positionAt(offsetOf(yaml, path, wantsKey));
  const locate = ({ path, message }: Remark) => ({ ...positionOf(path), message: message.trim() });
  const { data, error } = policySchema.safeParse(value);
  if (error) {
    const problems = error.issues.flatMap((issue) => {
      if (issue.code !== 'unrecognized_keys')
        return locate({ ...issue, message: `${subjectOf(issue.path)} ${issue.message}` });
      const messages = issue.message.split('\n');
      return issue.keys.map((key, index) => ({
        ...positionOf([...issue.path, key], true),
        message: messages[index] ?? '',
      }));
    });
    return { problems: problems.sort((a, b) => a.line - b.line || a.column - b.column) };
  }
  const problems = [...inconsistencies(data)].map(locate);
  return problems.length > 0 ? { problems } : { document: withPositions(data, positionOf, locate) };
}

function withPositions(
  policy: WrittenPolicy,
  positionOf: (path: Path) => Position,
  locate: (remark: Remark) => Problem,
): PolicyDocument {
  const numbered = <T>(key: string, entries: readonly T[] = []) =>
    entries.map((entry, index) => ({ ...entry, line: positionOf([key, index]).line }));
  const rules = numbered('rules', policy.rules);
  const approvers = Object.entries(policy.approvers ?? {});
  return {
    ...policy,
    rules,
    tests: numbered('tests', policy.tests),
    keyFiles: [
      ...approvers.map(([approver, path]) => ({ approver, path, ...positionOf(['approvers', approver]) })),
      ...(policy.capabilities?.keys ?? []).map((path, index) => ({
        path,
        ...positionOf(['capabilities', 'keys', index]),
      })),
    ],
    warnings: [...ruleWarnings(rules), ...exceptionWarnings(policy.exceptions ?? [])].map(locate),
  };
}

function subjectOf(path: Path): string {
  const key = path.findLast((step) => typeof step === 'string');
  if (key === undefined) return 'The policy';
  return path.length === 2 && typeof path[1] === 'number' ? `An entry of \`${key}\`` : `\`${key}\``;
}

function unresolvedAlias(yaml: Document): number | undefined {
  const anchors = new Set<string | undefined>();
  let offset: number | undefined;
  visit(yaml, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) offset ??= node.range?.[0];
    },
  });
  return offset;
}

/** Where the value at `path` starts, or else the nearest thing that holds it. */
function offsetOf(yaml: Document, path: Path, wantsKey: boolean): number {
  let node: unknown = yaml.contents;
  for (const [index, step] of path.entries()) {
    let next: unknown;
    if (isSeq(node) && typeof step === 'number') next = node.items[step];
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      next = wantsKey && index === path.length - 1 ? pair?.key : (pair?.value ?? pair?.key);
    }
    if (!isNode(next)) break;
    node = next;
  }
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}
