import { join } from 'node:path';
import { expect } from 'vitest';
import { assess, loadPolicySync } from '../../src/policy/index.ts';
import { project } from '../support/cli.ts';

/** A policy in a temporary workspace. Commands given to it are only classified. */
export function policyOf(text: string, files: Record<string, string> = {}) {
  const place = project({ 'security.yaml': text, ...files });
  const file = join(place.dir, 'security.yaml');
  const policy = loadPolicySync(file, { home: place.home, launchFolder: place.dir });
  const assessed = (tool: string, args = {}, { marks = [], ...rest }: any = {}) =>
    assess(policy, { tool, args, ...rest }, { marks: new Set(marks) });
  const verdict = (...call: Parameters<typeof assessed>) => assessed(...call).verdict;
  const code = (...call: Parameters<typeof assessed>) => verdict(...call).reasonCode;
  return {
    ...place,
    file,
    policy,
    assessed,
    verdict,
    code,
    shell: (command: string) => code('run_command', { command }),
  };
}

export const rules = (fallback: string, ...entries: string[]) =>
  `default: ${fallback}\nrules:\n${entries.map((entry) => `  - { ${entry} }\n`).join('')}`;

export const ALLOWED = 'permit.rule';
export const UNTOUCHED = 'permit.default';
export const REVIEWED = 'defer.policy';
export const RED = 'defer.risk';
export const BLOCKED = 'deny.default_or_forbid';
export const BLACK = 'deny.risk';

/** Compares all the cases at once, so that a failure shows every line that differs. */
export function expectAll(decide: (input: string) => unknown, cases: Record<string, unknown>) {
  expect(Object.fromEntries(Object.keys(cases).map((input) => [input, decide(input)]))).toEqual(cases);
}
