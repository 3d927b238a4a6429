import type { Command } from 'commander';
import { readConfig } from '../../config.ts';
import { UserError } from '../../errors.ts';
import { assess, type Policy } from '../../policy/index.ts';
import type { TestDocument } from '../../policy/parse/schema.ts';
import { shorten } from '../../terminal/cell.ts';
import { paint, print, printJson } from '../../terminal/output.ts';
import { printable } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { type PolicyFlags, placeOf, readPolicy, shortPath } from '../policy-file.ts';

const TITLE_WIDTH = 100;

export function defineTest(command: Command): void {
  withExamples(command.action(runTests), 'governor policy test');
}

function runTests(file: string | undefined, flags: PolicyFlags): void {
  const policy = readPolicy(readConfig({ policy: file ?? flags.policy }));
  const { tests } = policy.source.document;
  if (tests.length === 0) {
    const example = 'tests: [{ tool: refund, args: { amount: 500 }, expect: defer }]';
    throw new UserError(`${shortPath(policy.file)} has no tests. Add some, such as\n  ${example}`);
  }
  let passed = 0;
  for (const test of tests) if (runTest(policy, test, flags)) passed++;
  if (!flags.json) print(`\n${passed} of ${counted(tests.length, 'test')} passed.`);
  process.exitCode = passed === tests.length ? 0 : 1;
}

/** Prints the outcome, and says whether it passed. */
function runTest(policy: Policy, test: TestDocument, { json }: PolicyFlags): boolean {
  const { name, line, expect, reasonCode, tier, marks, ...call } = test;
  const { verdict } = assess(policy, call, { marks: new Set(marks) });
  const wanted = [expect, reasonCode, tier];
  const got = [verdict.decision, verdict.reasonCode, verdict.tier];
  const ok = wanted.every((each, index) => each === undefined || each === got[index]);
  if (json) {
    printJson({ ok, name, line, tool: call.tool, expect, verdict });
    return ok;
  }
  const outcome = ok ? paint('green', 'pass') : paint('red', 'FAIL');
  const title = shorten(name ?? `${call.tool} ${JSON.stringify(call.args ?? {})}`, TITLE_WIDTH);
  print(`${outcome}  ${placeOf({ file: policy.file ?? '', line })}  ${title}`);
  if (!ok) {
    print(printable(`      expected ${wanted.filter(Boolean).join(', ')}; got ${got.join(', ')}`));
    print(`      ${printable(verdict.reason)}${verdict.rule ? ` (${placeOf(verdict.rule)})` : ''}`);
  }
  return ok;
}
