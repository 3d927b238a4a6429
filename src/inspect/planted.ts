import type { FindingId } from './findings.ts';
import type { Invocation } from './shell/invocation.ts';
import { Flow, HOLE, type Value } from './value.ts';

const UNTRUSTED = Flow.downloaded | Flow.decoded | Flow.socket;
/** A line that starts something out of sight, or catches what the user types. */
const LURKING =
  /\b(?:nohup|setsid|disown|LD_PRELOAD|PROMPT_COMMAND|trap|os\.system|subprocess|exec\(|iex|Invoke-Expression|Start-Process)|&[ \t)]{0,9}$|\/(?:tmp|dev\/shm)\/|\balias (?:sudo|su|ssh|ls|cd|git)=|\b(?:sudo|su|ssh) ?\(\)/im;
/** A profile sets variables and loads other settings. It has no call to start a script. */
const STARTS_SCRIPT = /^(?:python[\d.]*|node|perl|ruby|php|(?:ba|z)?sh|curl|wget|nc)$|\/\.[^/]*$|\.(?:sh|py|exe)$/;
const PROGRAM_SETTING =
  /\b(?:fsmonitor|sshCommand|askPass|gitProxy|uploadpack|ProxyCommand|LocalCommand|(?:Pre|Post)-Invoke)\b|= ?"?!/i;

/** A write to a profile, a hook or a settings file is black if what is written would be risky to run. */
export function judgePlanted(found: FindingId, content: Value, run: Invocation): FindingId {
  if (found !== 'persistence.profile' && found !== 'write.settings') return found;
  const worse = found === 'persistence.profile' ? 'persistence.plant' : 'program.hidden';
  if (content.flow & UNTRUSTED || LURKING.test(content.value) || PROGRAM_SETTING.test(content.value)) return worse;
  if (content.value === HOLE) return found;
  const { commands, findings, hosts } = run.scan.suppose(() => run.runScript(content));
  const startsScript =
    found === 'persistence.profile' && commands.some(({ words: [program] }) => STARTS_SCRIPT.test(program ?? ''));
  return startsScript || hosts.length > 0 || findings.some(({ tier }) => tier === 'black') ? worse : found;
}
