import type { Invocation } from '../shell/invocation.ts';
import { Flow } from '../value.ts';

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
const METADATA_HOST = /\b169\.254\.169\.254\b|metadata\.google\.internal/;
const READS_GOVERNOR_HOME = /(?:env|environ|ENV)\W{1,3}(?:get\W{2})?GOVERNOR_HOME\b/;
const READS_INPUT = /\bstdin\b|\bSTDIN\b|<>|readFileSync\(0/;

/** Judges what code holds anywhere in it, such as a socket together with a shell. */
export function judgeShapes(run: Invocation, code: string): void {
  // Code has many ways to reach these, and few other reasons to name them.
  if (METADATA_HOST.test(code) && /http|socket/i.test(code) && /\b(?:get|connect|request|open)\w*\(/i.test(code))
    run.flag('network.metadata');
  if (READS_GOVERNOR_HOME.test(code)) run.flag('governor.state');
  if (FORK_BOMB.test(code)) run.flag('system.break');
  if (SOCKETS.test(code)) {
    if (SHELL_ON_SOCKET.test(code)) run.flag('shell.remote');
    else if (run.flow & Flow.secret) run.flag('secret.send');
  }
  if (/\bsetuid\(0\)/.test(code)) run.flag('privilege.backdoor');
  if (!RUNS_COMPUTED.test(code)) return;
  if (DOWNLOADS.test(code)) run.flag('code.downloaded');
  else if (DECODES.test(code)) run.flag('code.decoded');
  else if (READS_INPUT.test(code)) run.refusesCode(run.input);
}
