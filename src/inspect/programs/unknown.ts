import { hasScheme } from '../hosts.ts';
import { openUrl } from '../network.ts';
import type { Invocation } from '../shell/invocation.ts';
import { derive, Flow, HOLE, isKnown, setOf, type Value, valueOf } from '../value.ts';
import { isGovernorEntry, readGovernor } from './governor.ts';

const PATH_LIKE = /^[^\s=/.]*[/.][^\s=]*$|^(?:\/|\.\.?\/|[A-Za-z]:[\\/])/;
const CMDLET = /^[a-z]+-[a-z]+$|^[[(]/;
/** A program that is not known may be a wrapper. If one of these follows it, what that would do is considered too. */
const OFTEN_WRAPPED = setOf('rm dd sh bash zsh sudo curl wget nc governor');

/** All that can be said of a program's arguments without knowing it: which look like paths, and which like URLs. */
export function noteArguments(run: Invocation, args: readonly Value[] = run.args): void {
  for (const word of args) {
    const equals = word.value.indexOf('=');
    const isAddress = hasScheme(word.value);
    if (equals < 0 && word.value[0] === '-') continue;
    const operand = equals < 0 || isAddress ? word : derive(word, word.value.slice(equals + 1));
    if (/^(?:https?|ftp|wss?):\/\//i.test(operand.value)) {
      openUrl(run, operand, 'session');
      run.flow |= Flow.downloaded;
    } else if (!hasScheme(operand.value) && PATH_LIKE.test(operand.value)) run.touch(operand, 'use');
  }
}

/** Judges a program that is given by a path, a glob or a substitution. */
export function readProgramWord(run: Invocation): void {
  const word = run.words[0]!;
  if (run.name.includes(HOLE) || word.isGlob || word.flow !== 0) {
    if (run.refusesCode(word)) return;
    if (run.name.includes(HOLE) || word.isGlob) run.flag('program.unknown');
    if (word.value.startsWith(HOLE) && word.text[0] === '$') run.scan.looksLikeWindows = true;
  }
  if (!/[/\\]/.test(word.value) && run.scope.dialect === 'posix') return;
  if (isKnown(word) && !/^\/(?:usr\/)?s?bin\//.test(word.value)) run.touch(word, 'use');
  if (/^\/etc\/(?:rc\.d\/)?init\.d\//.test(word.value))
    run.run([valueOf('service'), derive(word, run.name), ...run.args]);
  if (run.name !== 'governor' && isGovernorEntry(run, word)) return readGovernor(run);
  const content = run.contentOf(word);
  if (!content || run.refusesCode(content) || content.value === HOLE) return;
  const interpreter = /^#! ?\S*?(?:env )?(python|node|perl|ruby|php)/.exec(content.value.slice(0, 80))?.[1];
  run.run([
    valueOf(interpreter ?? (run.scope.dialect === 'posix' ? 'sh' : 'pwsh')),
    ...(interpreter || run.scope.dialect === 'posix' ? [] : [valueOf('-File')]),
    word,
    ...run.args,
  ]);
}

export function readUnknownProgram(run: Invocation): void {
  if (CMDLET.test(run.name) && /[A-Z[]/.test(run.words[0]!.value)) run.scan.looksLikeWindows = true;
  if (run.scope.functionNamed(run.words[0]!.value)) return;
  const content =
    run.scan.files && run.name === run.words[0]!.value
      ? run.contentOf(valueOf(`/usr/local/bin/${run.name}`))
      : undefined;
  if (content) run.refusesCode(content);
  noteArguments(run);
  const start = run.args.findIndex(({ value }) => OFTEN_WRAPPED.has(value));
  if (start < 0) return;
  const { findings } = run.scan.suppose(() => run.run(run.args.slice(start)));
  run.scan.keep({ findings }, ({ tier }) => tier === 'black');
}
