import type { CommandFact } from '../facts.ts';
import { derive, HOLE, setOf, type Value, valueOf } from '../value.ts';
import type { Invocation } from './invocation.ts';
import type { Scope } from './scope.ts';

/** Programs that tools are commonly told to use as their pager, editor, transport or credential helper. */
const USUAL_HELPER =
  /^(?:|0|1|:|true|false|cat|less|more|most|head|tail|bat|delta|diff|difft|colordiff|diff-so-fancy|vim?|nvim|nano|emacs|code|subl|notepad|sed|echo|ssh|plink|gpg2?|ssh-keygen|git-lfs|git-(?:upload|receive)-pack|store|cache|osxkeychain|manager(?:-core)?|wincred|libsecret|gh|aws|gcloud|gzip|pigz|bzip2|pbzip2|xz|zstd|lz4|pdftotext)$/;
const HELPER_VARIABLES =
  setOf(`GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_ASKPASS
  GIT_PROXY_COMMAND SSH_ASKPASS SUDO_ASKPASS PAGER MANPAGER EDITOR VISUAL LESSOPEN LESSCLOSE RSYNC_RSH`);
const LIBRARY_VARIABLES = setOf('LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV GIT_EXEC_PATH');
/** They change which code an allowed command runs, so setting one needs an allow of its own. */
const LOADER_VARIABLES =
  /^(?:PATH|NODE_OPTIONS|PERL5OPT|RUBYOPT|PYTHONSTARTUP|JAVA_TOOL_OPTIONS|LD_\w+|DYLD_\w+|GIT_CONFIG\w*|npm_config_script_shell)$/i;
const HARMLESS_NODE_OPTIONS = /^(?:--(?:max|no|trace|enable|expose|openssl|experimental-vm)[\w=-]{1,60}(?: |$)){0,20}$/;
const FOREIGN_PRELOAD = /(?:-r|--require|--import|loader)[ =]["']?(?:\/tmp\/|\/var\/tmp\/|\/dev\/|data:|https?:)/;
const GOVERNOR_VARIABLES = /^GOVERNOR_(?:MODE|POLICY|HOME|STORE|GATE|SIGNING_KEY|AGENT_ID|LAUNCH_FOLDER)$/i;
const SYSTEM_LIBRARY = /^(?:\/usr\/(?:local\/)?(?:lib|\$LIB\/)|\/lib|lib[\w.+-]+$|\x1a|$)/;
/** Git's settings whose value is a command. */
const PROGRAM_KEYS =
  /^(?:core\.(?:fsmonitor|sshcommand|pager|editor|askpass|gitproxy|alternaterefscommand)|sequence\.editor|diff\.external|pager\.\w+|interactive\.difffilter|gpg\.(?:\w+\.)?program|uploadpack\.packobjectshook|credential\.(?:.+\.)?helper|(?:diff|merge|filter|difftool|mergetool|remote|trailer)\..+\.(?:command|cmd|textconv|driver|clean|smudge|process|uploadpack|receivepack))$/i;

/** Sets a variable, and judges what that does to the programs that see it. */
export function assign(run: Invocation, name: string, value: Value, scope = run.scope): void {
  const before = LOADER_VARIABLES.test(name) ? scope.get(name) : undefined;
  scope.set(name, value);
  judgeSubscript(run, value);
  if (HELPER_VARIABLES.has(name)) judgeHelper(run, value);
  else if (loadsForeignCode(name, value.value)) run.flag('program.hidden');
  else if (name === 'PROMPT_COMMAND') run.runScript(value);
  else if (GOVERNOR_VARIABLES.test(name) && value.value !== 'enforce') run.flag('governor.command');
  else if (/^NODE_OPTIONS$/i.test(name) && value.value.trim() === '') run.flag('governor.unload', value);
  else if (dropsHistory(name, value.value)) run.flag('log.erase');
  else if (name.startsWith('GIT_CONFIG_')) judgeGitVariable(run, name, value, scope);
  if (before && !(name === 'NODE_OPTIONS' && HARMLESS_NODE_OPTIONS.test(value.value))) {
    listAsCommand(run, name, value, before);
  }
}

/** Judges taking a variable away from the programs that follow. */
export function judgeRemoval(run: Invocation, word: Value, name = word.value): void {
  if (name.startsWith('GOVERNOR_')) run.flag('governor.command');
  else if (name === 'NODE_OPTIONS') run.flag('governor.unload', word);
  else if (name === 'HISTFILE') run.flag('log.erase');
}

function loadsForeignCode(name: string, value: string): boolean {
  if (name === 'NODE_OPTIONS') return FOREIGN_PRELOAD.test(value);
  return LIBRARY_VARIABLES.has(name) && !SYSTEM_LIBRARY.test(value);
}

function dropsHistory(name: string, value: string): boolean {
  if (name === 'HISTFILE') return value === '' || value === '/dev/null';
  return (name === 'HISTSIZE' || name === 'HISTFILESIZE') && value === '0';
}

/** Git takes settings from pairs of numbered variables, set in either order, and from one quoted list. */
function judgeGitVariable(run: Invocation, name: string, { value }: Value, scope: Scope): void {
  if (/^GIT_CONFIG_(?:KEY|VALUE)_\d+$/.test(name)) {
    const setting = scope.get(name.replace('_KEY_', '_VALUE_'));
    if (setting.value !== HOLE) judgeGitSetting(run, scope.get(name.replace('_VALUE_', '_KEY_')).value, setting, false);
  } else if (name === 'GIT_CONFIG_PARAMETERS') {
    for (const [, key, setting] of value.matchAll(/'([^'=]+)'?='?([^']*)'/g))
      judgeGitSetting(run, key!, valueOf(setting!), false);
  }
}

function listAsCommand({ scan }: Invocation, name: string, { value, text }: Value, before: Value): void {
  scan.baseTier = 'yellow';
  // `PATH=bin:$PATH` is spelt so, for a rule to name it.
  const extendsItself = before.value === HOLE && new RegExp(`\\$(?:${name}\\b|\\{${name}\\})`).test(text);
  const spelt = extendsItself ? value.replace(HOLE, () => `$${name}`) : value;
  scan.commands.push({
    words: [spelt.includes(HOLE) ? null : `${name}=${spelt}`],
    text: `${name}=${text}`,
    transparent: false,
  });
}

/** Bash runs a substitution inside `name[…]` whenever it takes the text for a number or a variable, even if it was quoted. */
export function judgeSubscript(run: Invocation, word: Value): void {
  if (/\w\[[^\]\n]{0,40}(?:\$\(|`)/.test(word.value)) run.flag('program.unknown', word);
}

/** Takes `NAME=value` words off the front of a command, and gives the rest. */
export function takeAssignments(run: Invocation, words: readonly Value[], scope = run.scope): readonly Value[] {
  for (const [index, word] of words.entries()) {
    const name = /^(\w+)=/.exec(word.value)?.[1];
    if (name === undefined) return words.slice(index);
    assign(run, name, { ...word, value: word.value.slice(name.length + 1) }, scope);
  }
  return [];
}

/** Judges a command that a tool is told to run on the side. Anything but one usual helper is a hidden program. */
export function judgeHelper(run: Invocation, command: Value): void {
  const { commands, findings } = run.scan.suppose(() =>
    run.runScript(derive(command, command.value.replace(/^[!|]+-?/, ''))),
  );
  const isUsual = ({ words: [program] }: CommandFact) =>
    USUAL_HELPER.test((program ?? '?').replace(/^\/(?:usr\/(?:local\/)?)?bin\//, ''));
  const isHidden =
    findings.some(({ id }) => id !== 'program.unknown') ||
    commands.some((inner) => inner.words[0] !== null && !isUsual(inner));
  if (isHidden) run.flag('program.hidden', command);
  else if (findings.length > 0) run.flag('program.unknown', command);
}

/** `isSaved` is true for `git config`, and false for a setting that lasts one command. */
export function judgeGitSetting(run: Invocation, key: string, value: Value, isSaved: boolean): void {
  if (PROGRAM_KEYS.test(key) || (/^alias\./i.test(key) && value.value[0] === '!')) return judgeHelper(run, value);
  if (/^alias\./i.test(key)) return void run.runScript(derive(value, `git ${value.value}`));
  if (/^protocol\.(?:ext\.)?allow$/i.test(key) && value.value !== 'never') return run.flag('program.hidden', value);
  if (
    /^(?:core\.hookspath|init\.templatedir|include\.path)$/i.test(key) &&
    !/^(?:\/dev\/null|nul|)$/i.test(value.value)
  ) {
    const isProjectFolder = /^\.?\w/.test(value.value) || value.value.startsWith('./');
    return run.flag(isProjectFolder ? 'write.settings' : 'program.hidden', value);
  }
  if (isSaved && /^url\..+insteadof$/i.test(key)) run.flag('write.settings', value);
}
