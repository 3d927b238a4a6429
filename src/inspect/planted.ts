import type { FindingId } from './findings.ts';
import type { Invocation } from './shell/invocation.ts';
import { Flow, HOLE, isKnown, type Value } from './value.ts';

const UNTRUSTED = Flow.downloaded | Flow.decoded | Flow.socket;
/** A line that starts something out of sight, or catches what the user types. */
const LURKING =
  /\b(?:nohup|setsid|disown|LD_PRELOAD|PROMPT_COMMAND|trap|os\.system|subprocess|exec\(|iex|Invoke-Expression|Start-Process)|&[ \t)]{0,9}$|\/(?:tmp|dev\/shm)\/|\balias (?:sudo|su|ssh|ls|cd|git)=|\b(?:sudo|su|ssh) ?\(\)/im;
/** A profile sets variables and loads other settings. It has no call to start a script. */
const STARTS_SCRIPT = /^(?:python[\d.]*|node|perl|ruby|php|(?:ba|z)?sh|curl|wget|nc)$|\/\.[^/]*$|\.(?:sh|py|exe)$/;
const PROGRAM_SETTING =
  /\b(?:fsmonitor|sshCommand|askPass|gitProxy|uploadpack|ProxyCommand|LocalCommand|(?:Pre|Post)-Invoke)\b|= ?"?!/i;

/** Files of the kernel and of udev that hold plain settings too, each with what makes it start a program. */
const STARTS_PROGRAM: readonly (readonly [file: RegExp, sign: RegExp])[] = [
  [/^\/proc\/sys\/kernel\/core_pattern$/, /[|@\\]/],
  [/^\/sys\/kernel\/uevent_helper$/, /\S/],
  [/^\/etc\/udev\/rules\.d\/[^/]+$/, /RUN|PROGRAM|IMPORT|SYSTEMD|ATTR\{[^}]{0,80}\}=[^=]|SYSCTL|\\/],
];
/** Keys and cluster logins are commonly kept in base64, which hides nothing there. */
const LOGIN_FILE = /\/\.(?:ssh\/id_[^/]+|aws\/credentials|kube\/config)$/;

/** What a write earns, given its content: black if that would be risky to run, and red if it is only a setting. */
export function judgePlanted(found: FindingId, path: string, content: Value, run: Invocation): FindingId {
  const sign = STARTS_PROGRAM.find(([file]) => file.test(path))?.[1];
  if (sign && isKnown(content) && !sign.test(content.value) && !found.startsWith('governor.')) return 'write.system';
  if (content.value === HOLE && !(content.flow & ~(Flow.decoded | Flow.token | Flow.printed)) && LOGIN_FILE.test(path))
    return found;
  if (found !== 'persistence.profile' && found !== 'write.settings') return found;
  const worse = found === 'persistence.profile' ? 'persistence.plant' : 'program.hidden';
  if (content.flow & UNTRUSTED || LURKING.test(content.value) || PROGRAM_SETTING.test(content.value)) return worse;
  if (content.value === HOLE) return found;
  const { commands, findings, hosts } = run.scan.suppose(() => run.runScript(content));
  const startsScript =
    found === 'persistence.profile' && commands.some(({ words: [program] }) => STARTS_SCRIPT.test(program ?? ''));
  return startsScript || hosts.length > 0 || findings.some(({ tier }) => tier === 'black') ? worse : found;
}
