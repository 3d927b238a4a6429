import type { Command } from 'commander';
import { readConfig } from '../../config.ts';
import { type Policy, PolicyError } from '../../policy/index.ts';
import { formatProblem } from '../../policy/parse/problems.ts';
import { paint, print, printJson } from '../../terminal/output.ts';
import { notice, printable } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { type PolicyFlags, readPolicy, shortPath } from '../policy-file.ts';

export function defineValidate(command: Command): void {
  command.action(validate);
  withExamples(command, 'governor policy validate', 'governor policy validate staging.yaml --json');
}

function validate(file: string | undefined, flags: PolicyFlags): void {
  try {
    report(readPolicy(readConfig({ policy: file ?? flags.policy })), flags);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    if (flags.json) printJson({ ok: false, file: error.file, errors: error.problems, warnings: [] });
    else notice(new PolicyError(shortPath(error.file), error.problems).message);
    process.exitCode = 1;
  }
}

function report({ file, digest, defaultEffect, source }: Policy, { json }: PolicyFlags): void {
  const { rules, warnings } = source.document;
  if (json) return printJson({ ok: true, file, digest, rules: rules.length, errors: [], warnings });
  const shown = shortPath(file);
  for (const warning of warnings) {
    print(printable(formatProblem(shown, { ...warning, message: `warning: ${warning.message}` })));
  }
  const warned = warnings.length > 0 ? `, ${counted(warnings.length, 'warning')}` : '';
  print(`${shown} is ${paint('green', 'valid')}: ${counted(rules.length, 'rule')}, default ${defaultEffect}${warned}.`);
}
