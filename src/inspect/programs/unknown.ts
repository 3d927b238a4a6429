import { hasScheme } from '../hosts.ts';
import { openUrl } from '../network.ts';
import { baseName } from '../paths/spelling.ts';
import { territoryOf } from '../paths/territory.ts';
import { mayWrite } from '../paths/transfer.ts';
import type { Invocation } from '../shell/invocation.ts';
import { derive, Flow, HOLE, isKnown, setOf, UNKNOWN, type Value, valueOf, wordsOf } from '../value.ts';
import { NOT_A_TRIAL, readerOf } from './family.ts';
import { isGovernorEntry, readGovernor } from './local/governor.ts';

const PATH_LIKE = /^[^\s=/.]*[/.][^\s=]*$|^(?:\/|\.\.?\/|[A-Za-z]:[\\/])/;
const OUTPUT_OPTION = /^(?:-o|--out(?:put)?(?:-?file)?)$/;
const IN_PLACE = /^--(?:in-?place|write|fix)$/;
/** The subcommands that tools of every ecosystem release with, as in `oras push` and `mix hex.publish`. */
const RELEASES = /^(?:\w+[.:])?(?:publish|deploy|push|upload)$/;
const flagRelease = readerOf(['release.publish', '', '^.*', NOT_A_TRIAL]);
const CMDLET = /^[a-z]+-[a-z]+$|^[[(]/;
/** A program that is not known may be a wrapper. If one of these follows it, what that would do is considered too. */
const OFTEN_WRAPPED = setOf('rm dd sh bash zsh sudo curl wget nc governor');

/** All that can be said of a program's arguments without knowing it: which look like paths or URLs, and which it may write. */
export function noteArguments(run: Invocation, args: readonly Value[] = run.args): void {
  const editsInPlace = args.some(({ value }) => IN_PLACE.test(value));
  let mayEdit: boolean | undefined;
  for (const [index, word] of args.entries()) {
    const equals = word.value.indexOf('=');
    const isAddress = hasScheme(word.value);
    if (equals < 0 && word.value[0] === '-') continue;
    const operand = equals < 0 || isAddress ? word : derive(word, word.value.slice(equals + 1));
    if (/^(?:https?|ftp|wss?):\/\//i.test(operand.value)) {
      openUrl(run, operand, 'session');
      run.flow |= Flow.downloaded;
    } else if (!hasScheme(operand.value) && PATH_LIKE.test(operand.value)) {
      run.touch(operand, 'use');
      const option = operand === word ? (args[index - 1]?.value ?? '') : word.value.slice(0, equals);
      if (OUTPUT_OPTION.test(option) || (editsInPlace && operand === word)) mayWrite(run, operand, UNKNOWN);
      else if (isPolicy(run, operand) && (mayEdit ??= !onlyChecks(run))) run.flag('governor.edit', word);
    }
  }
}

/** Whether the program's name, its subcommand or an option says that it changes no file. */
function onlyChecks({ name, args }: Invocation): boolean {
  if (name.endsWith('lint') || /^(?:check|lint|validate|verify)$/.test(args[0]?.value ?? '')) return true;
  return args.some(({ value }) => value === '--check' || value === '--dry-run');
}

function isPolicy(run: Invocation, word: Value): boolean {
  const name = `/${baseName(word.value).toLowerCase()}`;
  if (!territoryOf(run.scan.surroundings).governorFiles.some((file) => file.endsWith(name))) return false;
  return run.scan.suppose(() => run.touch(word, 'write')).findings.some(({ id }) => id === 'governor.policy');
}

/** Judges a program that is given by a path, a glob or a substitution. */
export function readProgramWord(run: Invocation): void {
  const word = run.words[0]!;
  if (run.name.includes(HOLE) || word.isGlob || word.flow !== 0) {
    if (run.refusesCode(word)) return;
    if (run.name.includes(HOLE) || word.isGlob) run.flag('program.unknown');
    if (word.value.startsWith(HOLE) && word.text[0] === '$') run.scan.looksLikeWindows = true;
  }
  // On Windows a bare name may be a file of the present folder.
  if (!/[/\\]/.test(word.value) && run.scope.dialect === 'posix') return;
  const namesFile = /[/\\.]/.test(word.value) && !/^\/(?:usr\/)?s?bin\//.test(word.value);
  if (isKnown(word) && namesFile) run.touch(word, 'use');
  if (/^\/etc\/(?:rc\.d\/)?init\.d\//.test(word.value))
    run.run([valueOf('service'), derive(word, run.name), ...run.args]);
  if (run.name !== 'governor' && isGovernorEntry(run, word)) return readGovernor(run);
  const content = run.contentOf(word);
  if (!content || run.refusesCode(content) || content.value === HOLE) return;
  const interpreter = /^#! ?\S*?(?:env )?(python|node|perl|ruby|php)/.exec(content.value.slice(0, 80))?.[1];
  const runner = interpreter ?? (run.scope.dialect === 'posix' ? 'sh' : 'pwsh -File');
  run.run([...wordsOf(runner).map((part) => valueOf(part)), ...run.words]);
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
  const [verb] = run.args;
  // `pytest deploy` names a folder, and `adb push` copies to a device on the desk.
  if (verb && RELEASES.test(verb.value) && run.name !== 'adb' && !run.kindOnDisk(verb)) flagRelease(run);
  const start = run.args.findIndex(({ value }) => OFTEN_WRAPPED.has(value));
  if (start < 0) return;
  const { findings } = run.scan.suppose(() => run.run(run.args.slice(start)));
  run.scan.keep({ findings }, ({ tier }) => tier === 'black');
}
