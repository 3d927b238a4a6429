import { openUrl, send } from './network.ts';
import type { Invocation } from './shell/invocation.ts';
import { derive, EMPTY, Flow, HOLE, unknown, type Value, valueOf } from './value.ts';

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
  Object.entries(CALLS).flatMap(([effect, names]) =>
    names.split(/\s+/).map((name) => [name, effect as Effect] as const),
  ),
);
const CALL = new RegExp(`\\b(${[...EFFECTS.keys()].join('|').replaceAll('.', '\\.')})(?: ?\\(| (?=["']))`, 'g');
const STRING = /[rbuf]{0,2}("""|'''|["'`])/y;
const HOME =
  /(?:(?:pathlib\.)?Path\.home\(\)|(?:os|require\(.(?:node:)?os.\))\.homedir\(\)|Dir\.home|(?:process\.env\.|os\.environ(?:\[|\.get\().|os\.getenv\(.|\$?ENV[[{].?)(HOME|GOVERNOR_HOME)(?:["'][\])}]|\})?)/y;
const WRAPPER =
  /(?:os\.path\.(?:expanduser|expandvars|abspath|(join))|(?:path\.|File\.)(join|resolve)|File\.expand_path|str|(?:pathlib\.)?Path)\(/y;

const DOWNLOADS =
  /\b(?:urlopen|urllib|requests\.get|httpx\.|fetch\(|https?\.get|require\(.https?.\)|Net::HTTP|open-uri|URI\.open|LWP|(?:file_get_contents|open|get)\(.https?:)/;
const DECODES =
  /\b(?:b(?:64|32|85)decode|a85decode|atob|base64_decode|decode_?base64|decode64|fromhex|unhexlify|decompress|gzinflate|marshal\.loads|codecs\.decode|fromCharCode|str_rot13|pack\(?.H)|["'](?:base64|hex)["']\)/i;
const SOCKETS =
  /\b(?:socket\.socket|socket\(|create_connection|fsockopen|TCPSocket|TCPServer|IO::Socket|net\.(?:connect|Socket|createConnection|createServer)|require\(.(?:node:)?net.\)|socket\.tcp)|\/inet\/tcp\//;
const SHELL_ON_SOCKET =
  /\b(?:dup2|pty\.spawn|open\(STDIN|fileno\(\)|popen|getline|fdopen|system ?\(?\$|(?:exec|eval)\w{0,4}\((?!\W))|\/bin\/(?:ba|z|da)?sh\b|\bcmd\.exe|["'](?:ba)?sh(?: -i)?["' ]|shell=True/;
/** Runs something other than one literal. `model.eval()` and `pattern.exec(text)` are methods that only share a name. */
const RUNS_COMPUTED =
  /(?:(?<![.\w])(?:exec|eval|system|Function|popen)|\b(?:os\.system|os\.popen|execSync|runInThisContext)|\)\.exec)(?:\((?!\)|["'][^"']{0,200}["']\))| [\w$<][\w$<.:]{0,40}[(>;]| \$|\))/;
const FORK_BOMB =
  /\bfork(?:\(\))? while (?:fork|1)|(?:while (?:True|1):|loop ?\{)\s{0,9}(?:os\.)?fork\b|\bfork\(\) for \w+ in iter/;
const WHOLE_ENVIRONMENT =
  /\bos\.environ(?![[.\w])|\bos\.environ\.(?:items|copy)|\bprocess\.env(?![[.\w])|\bENV\.to_h|%ENV\b/;
/** An argument list longer than this is not followed further, which keeps the scan linear. */
const LONGEST_CALL = 4096;

/** The literal arguments of one call. What is computed becomes a HOLE. */
class ArgumentReader {
  readonly #code: string;
  readonly #run: Invocation;
  at = 0;

  constructor(code: string, run: Invocation) {
    this.#code = code;
    this.#run = run;
  }

  list(depth = 0): string[] {
    const values = [];
    let current: string | undefined;
    for (const code = this.#code; this.at < code.length; ) {
      const sign = code[this.at]!;
      if (/[)\];\n]/.test(sign) && (sign !== '\n' || current !== undefined)) break;
      if (sign === ',' || sign === '[' || /[\s+.]/.test(sign)) {
        if (sign === ',') values.push(current ?? HOLE);
        if (sign === ',') current = undefined;
        this.at++;
        if (sign === '[' && depth < 8) {
          const items = this.list(depth + 1);
          current = items.pop();
          values.push(...items);
        }
      } else if (sign === '/' && current !== undefined) {
        current += code[this.at++];
      } else {
        current = (current ?? '') + this.#term(depth);
      }
    }
    this.at++;
    return current === undefined ? values : [...values, current];
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.#code);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  #term(depth: number): string {
    const quote = this.#match(STRING);
    if (quote) return this.#string(quote[1]!, quote[0].includes('f') || quote[1] === '`');
    const home = this.#match(HOME);
    if (home) return this.#run.scope.get(home[1] ?? 'HOME').value;
    const wrapper = depth < 8 && this.#match(WRAPPER);
    if (wrapper) return this.list(depth + 1).join('/');
    const name = this.#match(/[^\s,()[\]"'`;+]+|./sy)![0];
    if (this.#code[this.at] === '(' && depth < 8) {
      this.at++;
      this.list(depth + 1);
    }
    if (name === 'split') return '';
    return name === 'sys.executable' ? 'python' : /^\w+=|^\{/.test(name) ? `${HOLE}=` : HOLE;
  }

  #string(quote: string, interpolates: boolean): string {
    const code = this.#code;
    const start = this.at;
    while (this.at < code.length && !code.startsWith(quote, this.at)) this.at += code[this.at] === '\\' ? 2 : 1;
    const text = code
      .slice(start, this.at)
      .replace(/\\(?:x([\da-f]{2})|(["'\\n]))/gi, (_, hex?: string, sign?: string) =>
        hex ? String.fromCharCode(Number.parseInt(hex, 16)) : sign === 'n' ? '\n' : sign!,
      );
    this.at += quote.length;
    return interpolates ? text.replace(/\$?\{[^{}]*\}/g, HOLE) : text;
  }
}

/**
 * Looks through an interpreter's code for calls with literal arguments, and for the shapes of a remote shell or a
 * loader. It is no interpreter: what the code computes is not followed.
 */
export function readCode(run: Invocation, source: Value, language = ''): void {
  if (
    run.refusesCode({
      ...source,
      flow: /^[\s\x1a]*$/.test(source.value) || !source.value.includes(HOLE) ? source.flow : 0,
    })
  )
    return;
  const code = source.value;
  run.scan.baseTier = 'yellow';
  if (/perl|ruby|php/.test(language)) {
    for (const [, command] of code.matchAll(/`([^`]+)`/g)) run.runScript(derive(source, command!));
  }
  const execRunsCommands = /perl|ruby|php/.test(language) || code.includes('child_process');

  const destinations = [];
  for (const match of code.matchAll(CALL)) {
    const start = match.index + match[0].length;
    const reader = new ArgumentReader(code.slice(start, start + LONGEST_CALL), run);
    const args = reader.list();
    run.scan.budget.spend(reader.at);
    let effect = EFFECTS.get(match[1]!);
    // `exec` runs a command in most languages, code in Python, and a pattern on a regular expression.
    if (match[1] === 'exec' && args[0] !== HOLE && execRunsCommands && code[match.index - 2] !== '/') effect = 'runs';
    if (/^(?:https?|ftp):\/\//.test(args[0] ?? '') && effect === 'opens') effect = 'fetches';
    if (match[1] === 'Path') effect = pathEffect(code.slice(start + reader.at, start + reader.at + 30));

    const words = args.filter((text) => !text.startsWith(`${HOLE}=`)).map((text) => derive(source, text));
    if (effect === 'fetches' || effect === 'posts') {
      const isAddress = words[0] && (words[0].value.includes('://') || match[1]!.endsWith('Connection'));
      const destination = isAddress ? openUrl(run, { ...words[0]!, flow: 0 }) : undefined;
      if (match[1] === 'urlretrieve' && words[1]) run.write(words[1], unknown(Flow.downloaded));
      if (destination)
        destinations.push({
          destination,
          posts: effect === 'posts' || /\bdata\b|\bbody\b|POST/.test(code.slice(start, start + reader.at)),
        });
    } else if (effect && words[0]) {
      // Perl's `open` names its handle first, and may give its mode apart.
      if (language === 'perl' && effect === 'opens')
        words.splice(
          0,
          3,
          derive(
            source,
            words
              .slice(1, 3)
              .map(({ value }) => value)
              .join('')
              .replace(/^</, '') || HOLE,
          ),
        );
      apply(run, effect, words, source, code.slice(start, start + reader.at));
    }
  }
  const leaks = run.flow & Flow.secret || (destinations.length > 0 && WHOLE_ENVIRONMENT.test(code));
  for (const { destination, posts } of destinations)
    if (posts || leaks) send(run, [destination], [leaks ? unknown(Flow.secret) : EMPTY]);
  if (destinations.length > 0) run.flow |= Flow.downloaded;
  // Code has many ways to reach these, and few other reasons to name them.
  if (
    /\b169\.254\.169\.254\b|metadata\.google\.internal/.test(code) &&
    /http|socket/i.test(code) &&
    /\b(?:get|connect|request|open)\w*\(/i.test(code)
  )
    run.flag('network.metadata');
  if (/(?:env|environ|ENV)\W{1,3}(?:get\W{2})?GOVERNOR_HOME\b/.test(code)) run.flag('governor.state');
  if (FORK_BOMB.test(code)) run.flag('system.break');
  if (SOCKETS.test(code)) {
    if (SHELL_ON_SOCKET.test(code)) run.flag('shell.remote');
    else if (run.flow & Flow.secret) run.flag('secret.send');
  }

  if (/\bsetuid\(0\)/.test(code)) run.flag('privilege.backdoor');
  if (!RUNS_COMPUTED.test(code)) return;
  if (DOWNLOADS.test(code)) run.flag('code.downloaded');
  else if (DECODES.test(code)) run.flag('code.decoded');
  else if (/\bstdin\b|\bSTDIN\b|<>|readFileSync\(0/.test(code)) run.refusesCode(run.input);
}

function pathEffect(after: string): Effect | undefined {
  if (/^\.(?:write_|open\(["'][wa])/.test(after)) return 'writes';
  return after.startsWith('.unlink') ? 'deletes' : /^\.(?:read_|open)/.test(after) ? 'opens' : undefined;
}

function apply(run: Invocation, effect: Effect, [first, ...rest]: readonly Value[], source: Value, call: string): void {
  if (first!.value === HOLE) return;
  const asPath = ({ value }: Value) =>
    valueOf(
      value.replace(/^(?:~|\$HOME)(?=\/|$)/, () => run.scope.get('HOME').value),
      source.text.length > 200 ? value : source.text,
    );
  const path = asPath(first!);
  if (effect === 'runs') {
    if (/\s/.test(first!.value) || rest.length === 0) run.runScript({ ...first!, flow: 0 });
    else
      run.run(
        [first!, ...rest.filter(({ value }, index) => index > 0 || value !== first!.value)].map(({ value }) =>
          valueOf(value),
        ),
      );
  } else if (effect === 'wipes' || effect === 'deletes') {
    if (path.value[0] !== HOLE) run.touch(path, 'delete', effect === 'wipes');
  } else if (effect === 'writes') {
    run.write(path, rest[0]);
  } else if (effect === 'opens') {
    if (path.value[0] === '>') run.write(asPath(derive(path, path.value.replace(/^>+ ?/, ''))));
    else if (/,\s*(?:mode=)?["'](?:[wax]|r\+)[bt+]{0,2}["']/.test(call)) run.write(path);
    else run.read(path);
  } else if ((effect === 'moves' || effect === 'copies') && rest[0]) {
    run.write(asPath(rest[0]), run.read(path, true));
    if (effect === 'moves') run.touch(path, 'delete', true);
  }
}
