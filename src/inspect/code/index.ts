import { type Destination, openUrl, send } from '../network.ts';
import type { Invocation } from '../shell/invocation.ts';
import {
  derive,
  EMPTY,
  Flow,
  HOLE,
  isBlank,
  isKnown,
  joinValues,
  unknown,
  type Value,
  valueOf,
  wordsOf,
} from '../value.ts';
import { ArgumentReader } from './arguments.ts';
import { judgeShapes } from './shapes.ts';

type Effect = 'runs' | 'wipes' | 'deletes' | 'opens' | 'writes' | 'moves' | 'copies' | 'fetches' | 'posts' | 'mayRun';

/** Calls of Python, JavaScript, Ruby, Perl and PHP that act on the machine, by the function's last name. */
const CALLS: Record<Effect, string> = {
  runs: `system popen Popen getoutput getstatusoutput check_output check_call execSync execFileSync execFile spawnSync spawn
    shell_exec passthru proc_open execv execvp execl execlp subprocess.run subprocess.call qx`,
  wipes: 'rmtree rm_rf rm_r rmSync rmdirSync fs.rm remove_tree remove_dir removeSync',
  deletes: 'os.remove unlink unlinkSync File.delete',
  opens: 'open fopen Path readFileSync readFile createReadStream File.read file_get_contents sqlite3.connect',
  writes:
    'writeFileSync writeFile appendFileSync appendFile createWriteStream File.write file_put_contents truncateSync os.truncate',
  moves: 'os.rename os.replace shutil.move renameSync',
  copies: 'shutil.copy shutil.copy2 copyfile copytree copyFileSync cpSync',
  fetches:
    'urlopen urlretrieve fetch requests.get httpx.get http.get https.get axios.get Request URI HTTPConnection HTTPSConnection',
  posts: 'requests.post requests.put httpx.post axios.post',
  mayRun: 'exec',
};

const EFFECTS = new Map(
  Object.entries(CALLS).flatMap(([effect, names]) => wordsOf(names).map((name) => [name, effect as Effect] as const)),
);
const CALL = new RegExp(`\\b(${[...EFFECTS.keys()].join('|').replaceAll('.', '\\.')})(?: ?\\(| (?=["']))`, 'g');
const WHOLE_ENVIRONMENT =
  /\bos\.environ(?![[.\w])|\bos\.environ\.(?:items|copy)|\bprocess\.env(?![[.\w])|\bENV\.to_h|%ENV\b/;
/** The languages in which backticks and `exec` run commands. */
const SHELL_MINDED = /perl|ruby|php/;
const WRITING_MODE = /,\s*(?:mode=)?["'](?:[wax]|r\+)[bt+]{0,2}["']/;
/** An argument list longer than this is not followed further, which keeps the scan linear. */
const LONGEST_CALL = 4096;

interface LiteralCall {
  name: string;
  effect: Effect;
  args: readonly [Value, ...Value[]];
  /** Its arguments as they were written. */
  text: string;
}

/**
 * Looks through an interpreter's code for calls with literal arguments, and for the shapes of a remote shell or a
 * loader. It is no interpreter: what the code computes is not followed.
 */
export function readCode(run: Invocation, source: Value, language = ''): void {
  // A download that is only pasted into the code is most likely its data.
  if ((isKnown(source) || isBlank(source)) && run.refusesCode(source)) return;
  const code = source.value;
  run.scan.baseTier = 'yellow';
  run.scan.budget.spend(code.length);
  if (SHELL_MINDED.test(language)) {
    for (const [, command] of code.matchAll(/`([^`]+)`/g)) run.runScript(derive(source, command!));
  }
  const requests = [];
  for (const call of callsIn(run, source, language)) {
    if (call.effect === 'fetches' || call.effect === 'posts') requests.push(...request(run, call));
    else apply(run, call, source);
  }
  if (requests.length > 0) {
    const leaks = run.flow & Flow.secret || WHOLE_ENVIRONMENT.test(code);
    for (const { destination, posts } of requests)
      if (posts || leaks) send(run, [destination], [leaks ? unknown(Flow.secret) : EMPTY]);
    run.flow |= Flow.downloaded;
  }
  judgeShapes(run, code);
}

function* callsIn(run: Invocation, source: Value, language: string): Generator<LiteralCall> {
  const code = source.value;
  const execRunsCommands = SHELL_MINDED.test(language) || code.includes('child_process');
  for (const match of code.matchAll(CALL)) {
    const name = match[1]!;
    const start = match.index + match[0].length;
    const reader = new ArgumentReader(code.slice(start, start + LONGEST_CALL), run.scope);
    const texts = reader.list();
    const end = start + reader.at;
    run.scan.budget.spend(2 * reader.at);

    let effect = name === 'Path' ? pathEffect(code.slice(end, end + 30)) : EFFECTS.get(name);
    // `exec` runs a command in most languages, code in Python, and a pattern on a regular expression.
    if (name === 'exec' && execRunsCommands && code[match.index - 2] !== '/') effect = 'runs';
    if (effect === 'opens' && /^(?:https?|ftp):\/\//.test(texts[0] ?? '')) effect = 'fetches';

    const words = texts.filter((text) => !text.startsWith(`${HOLE}=`)).map((text) => derive(source, text));
    const [first, ...rest] = words;
    if (!effect || !first) continue;
    const args =
      language === 'perl' && effect === 'opens' ? ([perlFile(rest, source)] as const) : ([first, ...rest] as const);
    yield { name, effect, args, text: code.slice(start, end) };
  }
}

/** Perl's `open` names its handle first, and may give its mode apart from the file. */
function perlFile(afterHandle: readonly Value[], source: Value): Value {
  return derive(source, joinValues(afterHandle.slice(0, 2), '').value.replace(/^</, '') || HOLE);
}

/** What is done with a `Path(…)`, by the method after it. */
function pathEffect(after: string): Effect | undefined {
  if (/^\.(?:write_|open\(["'][wa])/.test(after)) return 'writes';
  if (after.startsWith('.unlink')) return 'deletes';
  return /^\.(?:read_|open)/.test(after) ? 'opens' : undefined;
}

function request(
  run: Invocation,
  { name, effect, args: [url, file], text }: LiteralCall,
): { destination: Destination; posts: boolean }[] {
  const isAddress = url.value.includes('://') || name.endsWith('Connection');
  const destination = isAddress ? openUrl(run, { ...url, flow: 0 }) : undefined;
  if (name === 'urlretrieve' && file) run.write(file, unknown(Flow.downloaded));
  return destination ? [{ destination, posts: effect === 'posts' || /\bdata\b|\bbody\b|POST/.test(text) }] : [];
}

function apply(run: Invocation, { effect, args: [first, ...rest], text }: LiteralCall, source: Value): void {
  if (first.value === HOLE) return;
  const asPath = (written: string) => {
    const path = written.replace(/^(?:~|\$HOME)(?=\/|$)/, () => run.scope.get('HOME').value);
    return valueOf(path, source.text.length > 200 ? written : source.text);
  };
  const path = asPath(first.value);
  if (effect === 'runs') {
    runCommand(run, first, rest);
  } else if (effect === 'wipes' || effect === 'deletes') {
    if (path.value[0] !== HOLE) run.touch(path, 'delete', effect === 'wipes');
  } else if (effect === 'writes') {
    run.write(path, rest[0]);
  } else if (effect === 'opens') {
    if (path.value[0] === '>') run.write(asPath(path.value.replace(/^>+ ?/, '')));
    else if (WRITING_MODE.test(text)) run.write(path);
    else run.read(path);
  } else if ((effect === 'moves' || effect === 'copies') && rest[0]) {
    run.write(asPath(rest[0].value), run.read(path, true));
    if (effect === 'moves') run.touch(path, 'delete', true);
  }
}

function runCommand(run: Invocation, first: Value, rest: readonly Value[]): void {
  if (/\s/.test(first.value) || rest.length === 0) return void run.runScript({ ...first, flow: 0 });
  // `execv` and its like repeat the program as the first of its arguments.
  const args = rest[0]!.value === first.value ? rest.slice(1) : rest;
  run.run([first, ...args].map(({ value }) => valueOf(value)));
}
