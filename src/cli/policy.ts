import type { Command } from 'commander';
import { readConfig } from '../config.ts';
import { UserError } from '../errors.ts';
import { assess, PolicyError } from '../policy/index.ts';
import { formatProblem } from '../policy/parse/problems.ts';
import { paint, print, printJson } from '../terminal/output.ts';
import { notice, printable } from '../terminal/text.ts';
import { withExamples } from './options.ts';
import { counted, placeOf, readPolicy, shorten, shortPath, withPolicyOptions } from './policy-file.ts';
import { defineLearn } from './policy-learn.ts';
import { defineReplay } from './policy-replay.ts';

interface PolicyFlags {
  policy?: string;
  json?: boolean;
}

export function define(command: Command): void {
  const onFile = (name: string, description: string) =>
    withPolicyOptions(command.command(name).description(description).argument('[file]', 'the policy, as --policy'));

  const validating = onFile('validate', 'report errors, and rules that are probably not meant').action(validate);
  withExamples(validating, 'governor policy validate', 'governor policy validate staging.yaml --json');
  withExamples(onFile('test', "run the policy's own `tests`").action(test), 'governor policy test');
  defineLearn(command.command('learn').description('print the narrowest sensible policy for the recorded calls'));
  defineReplay(onFile('replay', 'list the recorded verdicts that a policy would change'));
}

function validate(file: string | undefined, flags: PolicyFlags): void {
  try {
    const policy = readPolicy(readConfig({ policy: file ?? flags.policy }));
    const { rules, warnings } = policy.source.document;
    if (flags.json) {
      return printJson({
        ok: true,
        file: policy.file,
        digest: policy.digest,
        rules: rules.length,
        errors: [],
        warnings,
      });
    }
    const shown = shortPath(policy.file);
    for (const warning of warnings) {
      print(printable(formatProblem(shown, { ...warning, message: `warning: ${warning.message}` })));
    }
    const summary = `${counted(rules.length, 'rule')}, default ${policy.defaultEffect}`;
    print(
      `${shown} is ${paint('green', 'valid')}: ${summary}${warnings.length ? `, ${counted(warnings.length, 'warning')}` : ''}.`,
    );
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    if (flags.json) printJson({ ok: false, file: error.file, errors: error.problems, warnings: [] });
    else notice(new PolicyError(shortPath(error.file), error.problems).message);
    process.exitCode = 1;
  }
}

function test(file: string | undefined, flags: PolicyFlags): void {
  const policy = readPolicy(readConfig({ policy: file ?? flags.policy }));
  const { tests } = policy.source.document;
  if (tests.length === 0) {
    const example = 'tests: [{ tool: refund, args: { amount: 500 }, expect: defer }]';
    throw new UserError(`${shortPath(policy.file)} has no tests. Add some, such as\n  ${example}`);
  }
  let failures = 0;
  for (const { name, line, expect, reasonCode, tier, marks, ...call } of tests) {
    const { verdict } = assess(policy, call, { marks: new Set(marks) });
    const wanted = [expect, reasonCode, tier];
    const got = [verdict.decision, verdict.reasonCode, verdict.tier];
    const ok = wanted.every((each, index) => each === undefined || each === got[index]);
    if (!ok) failures++;
    if (flags.json) {
      printJson({ ok, name, line, tool: call.tool, expect, verdict });
      continue;
    }
    const title = shorten(name ?? `${call.tool} ${JSON.stringify(call.args ?? {})}`, 100);
    print(
      `${ok ? paint('green', 'pass') : paint('red', 'FAIL')}  ${placeOf({ file: policy.file ?? '', line })}  ${title}`,
    );
    if (ok) continue;
    print(printable(`      expected ${wanted.filter(Boolean).join(', ')}; got ${got.join(', ')}`));
    print(`      ${printable(verdict.reason)}${verdict.rule ? ` (${placeOf(verdict.rule)})` : ''}`);
  }
  if (!flags.json) print(`\n${tests.length - failures} of ${counted(tests.length, 'test')} passed.`);
  process.exitCode = failures > 0 ? 1 : 0;
}
