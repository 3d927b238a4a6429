import { COST, checkWords } from '../limits.ts';
import { programNamed } from '../programs/index.ts';
import { readProgramWord, readUnknownProgram } from '../programs/unknown.ts';
import { Flow, flowOf, isKnown, joinValues, unknown, type Value } from '../value.ts';
import { type Invocation, isTrusted } from './invocation.ts';

/** Notes a command, reads it by what is known of its program, and gives what it prints. */
export function runCommand(run: Invocation): Value {
  const { scan, name } = run;
  const word = run.words[0]!;
  scan.commands.push(run.fact);
  checkWords(run.words.length);
  scan.budget.spend(run.words.length * COST.word);
  scan.budget.enter();
  const program = programNamed(name, run.scope.dialect);
  const onlyReads = program?.isReadOnly || (program?.query && isQuery(run.args, program.query));
  if (!onlyReads || !isTrusted(word.value)) scan.baseTier = 'yellow';
  if (program?.isWindows) scan.looksLikeWindows = true;
  if (!program || name !== word.value || word.flow !== 0) readProgramWord(run);
  if (!program) readUnknownProgram(run);
  for (const read of program?.readers ?? []) read(run);
  scan.budget.leave();
  // The environment may hold secrets, so showing all of it is more than a plain read.
  if (run.output && run.output.flow & Flow.secret) scan.baseTier = 'yellow';
  // A program that is piped a token, such as `docker login`, uses it and does not print it.
  const hidden = program?.isReadOnly ? 0 : Flow.printed;
  return run.output ?? unknown((run.flow | run.input.flow | flowOf(run.args)) & ~hidden);
}

/** A settings file of the caller's choice can name a program to run, and so can an unknown word. */
function isQuery(args: readonly Value[], query: RegExp): boolean {
  const line = joinValues(args);
  return query.test(`${line.value} `) && isKnown(line) && !/--(?:kubeconfig|web)/.test(line.value);
}
