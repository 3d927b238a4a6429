// What suggests Windows in a line that is being read as POSIX, told without loading the Windows tables.
import { setOf } from '../value.ts';

/** A drive, a path with backslashes, a share, `%NAME%`, a registry key, `$env:` or cmd's `^` escape. */
const WINDOWS_WORD =
  /(?:^|[=@])["']?(?:[a-z]:\\|[~.]{1,2}\\[\w.]|\\\\[\w.?]|\$home\\|\$profile\b|%\w{3,60}%|hk\w{1,20}:?\\)|\$env:|^\w+\^\w/i;
/** A longer word is a script or a text, and says nothing of the shell that it is given to. */
const LONGEST_PATH = 300;

// A test holds that these two cover every name in the tables.
const CMDLET_VERB =
  /^(?:add|clear|compress|convertfrom|convertto|copy|disable|enable|export|foreach|format|get|import|initialize|invoke|join|manage|measure|move|new|out|push|register|remove|rename|resolve|restart|select|send|set|sort|start|stop|tee|test|uninstall|where|write)-/;
const OTHER_PROGRAMS =
  setOf(`% ? ac attrib auditpol bcdedit bitsadmin cacls call certutil cipher clc cls cmd cmdkey copy cpi
  createdump cscript del dir diskpart erase esentutl findstr fltmc forfiles format fsutil gc gci gi gps gsecdump gsv gwmi
  icacls iex ii ipmo irm iwr mi mimikatz move mpcmdrun mshta msiexec nal nanodump net net1 netsh ni ntdsutil powercat
  powershell procdump procdump64 psexec psexec64 pwdump pwsh rd reagentc reg regsvr32 ren ri rni robocopy rubeus runas
  rundll32 safetykatz sal saps sc schtasks sdelete sdelete64 select setx sl sls sp spsv start sysmon sysmon64 takeown
  taskkill vaultcmd ver vssadmin wbadmin wevtutil where wmic write wscript wsl xcopy`);

export function isWindowsWord(text: string): boolean {
  return text.length < LONGEST_PATH && WINDOWS_WORD.test(text);
}

/** Whether it is one line that only Windows runs any of: PowerShell's `& program`, or cmd's `if exist` with no `then`. */
export function isWindowsOnly(line: string): boolean {
  if (!/^(?:& |if (?:not )?(?:exist|defined|errorlevel) )/i.test(line) || line.trimEnd().includes('\n')) return false;
  return line[0] === '&' || !/[;{]|\bthen\b/.test(line);
}

export function mayBeWindowsProgram(name: string): boolean {
  return OTHER_PROGRAMS.has(name) || CMDLET_VERB.test(name);
}
