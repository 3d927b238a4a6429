// The build entry 'policy-parser'. Only what it imports may load yaml and zod.
import type { core } from 'zod/mini';
import { inconsistencies } from './consistency.ts';
import type { Path, Problem, Remark } from './problems.ts';
import { type PolicyDocument, policySchema, type WrittenPolicy } from './schema.ts';
import { exceptionWarnings, ruleWarnings } from './warnings.ts';
import { readYaml, type YamlFile } from './yaml.ts';

export type Parsed = { document: PolicyDocument } | { problems: Problem[] };

const EMPTY = {
  line: 1,
  column: 1,
  message: 'The policy is empty. Start with `default: block` and a list of `rules`.',
};

/** Checks the syntax, then each value, then the values against one another. */
export function parsePolicy(text: string): Parsed {
  const yaml = readYaml(text);
  if ('message' in yaml) return { problems: [yaml] };
  if (yaml.value === null) return { problems: [EMPTY] };

  const { data, error } = policySchema.safeParse(yaml.value);
  if (error) {
    const problems = error.issues.flatMap((issue) => problemsOf(issue, yaml));
    return { problems: problems.sort((a, b) => a.line - b.line || a.column - b.column) };
  }
  const problems = [...inconsistencies(data)].map((remark) => locate(remark, yaml));
  return problems.length > 0 ? { problems } : { document: withPositions(data, yaml) };
}

function locate({ path, message }: Remark, yaml: YamlFile): Problem {
  return { ...yaml.positionOf(path), message: message.trim() };
}

function problemsOf(issue: core.$ZodIssue, yaml: YamlFile): Problem[] {
  const { path, message } = issue;
  if (issue.code !== 'unrecognized_keys') return [locate({ path, message: `${subjectOf(path)} ${message}` }, yaml)];
  const lines = message.split('\n');
  return issue.keys.map((key, index) => ({ ...yaml.positionOf([...path, key], 'key'), message: lines[index] ?? '' }));
}

function subjectOf(path: Path): string {
  const key = path.findLast((step) => typeof step === 'string');
  if (key === undefined) return 'The policy';
  return path.length === 2 && typeof path[1] === 'number' ? `An entry of \`${key}\`` : `\`${key}\``;
}

function withPositions(policy: WrittenPolicy, yaml: YamlFile): PolicyDocument {
  const numbered = <T>(key: string, entries: readonly T[] = []) =>
    entries.map((entry, index) => ({ ...entry, line: yaml.positionOf([key, index]).line }));
  const rules = numbered('rules', policy.rules);
  const approvers = Object.entries(policy.approvers ?? {});
  const issuers = policy.capabilities?.keys ?? [];
  const warnings = [...ruleWarnings(rules), ...exceptionWarnings(policy.exceptions ?? [])];
  return {
    ...policy,
    rules,
    tests: numbered('tests', policy.tests),
    keyFiles: [
      ...approvers.map(([approver, path]) => ({ approver, path, ...yaml.positionOf(['approvers', approver]) })),
      ...issuers.map((path, index) => ({ path, ...yaml.positionOf(['capabilities', 'keys', index]) })),
    ],
    warnings: warnings.map((remark) => locate(remark, yaml)),
  };
}
