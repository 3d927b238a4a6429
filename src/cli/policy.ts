import type { Command } from 'commander';
import { defineLearn } from './policy/learn.ts';
import { defineReplay } from './policy/replay.ts';
import { defineTest } from './policy/test.ts';
import { defineValidate } from './policy/validate.ts';
import { withPolicyOptions } from './policy-file.ts';

export function define(command: Command): void {
  const onFile = (name: string, description: string) =>
    withPolicyOptions(command.command(name).description(description).argument('[file]', 'the policy, as --policy'));

  defineValidate(onFile('validate', 'report errors, and rules that are probably not meant'));
  defineTest(onFile('test', "run the policy's own `tests`"));
  defineLearn(command.command('learn').description('print the narrowest sensible policy for the recorded calls'));
  defineReplay(onFile('replay', 'list the recorded verdicts that a policy would change'));
}
