// How much of a command says what it does, as against what it does it to.
import { programKey } from './command-pattern.ts';

const setOf = (words: string) => new Set(words.split(' '));

const WITH_SUBCOMMANDS = setOf(
  'apk apt apt-get brew bun bundle cargo composer conda deno dnf docker dotnet gem git go gradle gradlew helm just ' +
    'kubectl make mvn npm pip pip3 pipx pnpm podman poetry rake rustup systemctl task terraform uv yarn yum',
);
const WITH_TWO_LEVELS = setOf('aws az gcloud gh glab');
/** Subcommands whose next word is the real one. */
const GROUPS = setOf('compose config container dlx exec image mod network pip remote run stash tool volume worktree');
/** The first operand is the script, module or package that they run. */
const RUNNERS = /^(?:python[\d.]*|node|tsx|ts-node|ruby|perl|php|java|bash|sh|zsh|source|\.|npx|bunx|uvx)$/;
/** Flags that take a value before the subcommand, as in `git -C api status` and `kubectl -n prod get`. */
const TAKES_VALUE = /^-[Ccfn]$/;
/** `python job.py *`, with the extension captured. */
const RUNS_SCRIPT = /^\S+ \w[\w./-]*(\.\w+)(?: \*)?$/;
const INLINE_CODE = /^-[a-zA-Z]*[ce]$|^--eval$|^-p$/;

/** `git status -s` is named by two words, `npm run build` by three and `ls -l src` by one. */
export function wordsThatName(words: readonly (string | null)[]): number {
  const program = programKey(words[0] ?? '');
  const isRunner = RUNNERS.test(program);
  let levels = WITH_TWO_LEVELS.has(program) ? 2 : Number(isRunner || WITH_SUBCOMMANDS.has(program));
  let count = 1;
  for (; levels > 0 && count < words.length; count++) {
    const word = words[count] ?? '';
    if (isRunner && INLINE_CODE.test(word)) return count + 2;
    const isFlagValue = !isRunner && TAKES_VALUE.test(words[count - 1] ?? '');
    if (word.startsWith('-') || isFlagValue) continue;
    if (isRunner || count > 1 || !GROUPS.has(word)) levels--;
  }
  return count;
}

/** `python -c *`, or an interpreter that reads its program from stdin. */
export function runsAnyProgram(pattern: string): boolean {
  const [program = '', ...rest] = pattern.split(' ');
  if (!RUNNERS.test(programKey(program))) return false;
  const flags = rest.filter((word) => word !== '*');
  return flags.every((word) => word === '-' || INLINE_CODE.test(word));
}

const MAX_SCRIPTS_BY_NAME = 10;

/** An agent that has run many scripts makes up their names as it goes, so the next will have another. */
export function widenScripts(patterns: ReadonlySet<string>): Set<string> {
  const widen = (pattern: string) => {
    const [program = '', flag = ''] = pattern.split(' ', 2);
    if (!RUNNERS.test(programKey(program))) return pattern;
    if (INLINE_CODE.test(flag)) return `${program} ${flag} *`;
    const [, extension] = RUNS_SCRIPT.exec(pattern) ?? [];
    return extension ? `${program} *${extension} *` : pattern;
  };
  const counts = new Map<string, number>();
  for (const wide of [...patterns].map(widen)) counts.set(wide, (counts.get(wide) ?? 0) + 1);
  const isCommon = (pattern: string) => (counts.get(widen(pattern)) ?? 0) > MAX_SCRIPTS_BY_NAME;
  return new Set([...patterns].map((pattern) => (isCommon(pattern) ? widen(pattern) : pattern)));
}
