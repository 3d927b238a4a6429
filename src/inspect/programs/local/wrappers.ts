import { splitWords } from '../../limits.ts';
import { judgeRemoval, takeAssignments } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { leadingOptions, optionParser } from '../../shell/options.ts';
import { derive, EMPTY, Flow, HOLE, isKnown, UNKNOWN, unknown, type Value, valueOf } from '../../value.ts';
import type { Family, Reader } from '../family.ts';

const sudoOptions = leadingOptions('u g h p C D R T U r t user group host prompt chdir chroot role type');
const suOptions = optionParser('c s g G u command shell group user');
const envOptions = leadingOptions('u C S P unset chdir split-string');
const xargsOptions = leadingOptions('I n P L s d E a J max-args max-procs max-lines delimiter arg-file');
const flockOptions = leadingOptions('w E timeout');
const commandOptions = leadingOptions('a');
const NODE_PROGRAM = /(?:^|\/)(?:node(?:js)?|tsx|ts-node|np[mx]|pnp[mx]|yarn)$|\.[cm]?[jt]s$/;

/** A reader for a program that runs the rest of its words, after its options and `skipped` operands. */
export function wrapper(valued = '', { skipped = 0, isPlain = false } = {}): Reader {
  const parse = leadingOptions(valued);
  return (run) => {
    const options = parse(run.args);
    const command = options.operands.slice(skipped);
    for (const log of options.values('o', 'output')) if (/time|trace/.test(run.name)) run.write(log);
    if (command.length === 0) return;
    if (isPlain) run.passThrough();
    run.output = run.run(command);
  };
}

/** Runs a command after the `NAME=value` words that lead it, in a scope of its own. */
function runWithVariables(run: Invocation, words: readonly Value[], folder: Value | undefined): void {
  const scope = run.scope.fork();
  if (folder) scope.changeFolder(folder.value);
  const command = takeAssignments(run, words, scope);
  run.output = run.run(command, scope);
}

function sudo(run: Invocation): void {
  const options = sudoOptions(run.args);
  run.flag('privilege.raise');
  if (options.has('e', 'edit')) for (const file of options.operands) run.write(file);
  else if (!options.has('s', 'i', 'shell', 'login'))
    runWithVariables(run, options.operands, options.value('D', 'chdir'));
  else if (options.operands.length > 1) run.run(options.operands);
  else run.runScript(options.operands[0] ?? run.input);
}

function env(run: Invocation): void {
  const options = envOptions(run.args[0]?.value === '-' ? run.args.slice(1) : run.args);
  const split = options.value('S', 'split-string');
  for (const name of options.values('u', 'unset')) judgeRemoval(run, name);
  const { commands } = run.scan;
  const firstInner = commands.length;
  if (split) run.output = run.runScript([split, ...options.operands]);
  else runWithVariables(run, options.operands, options.value('C', 'chdir'));
  const clears = run.args[0]?.value === '-' ? run.args[0] : options.has('i', 'ignore-environment');
  if (clears && commands.slice(firstInner).some(({ words: [program] }) => NODE_PROGRAM.test(program ?? '')))
    run.flag('governor.unload', clears);
  if (split || options.operands.some(({ value }) => !value.includes('='))) run.passThrough();
  else run.output = unknown(Flow.secret);
}

/** What a program that takes its arguments from its input would be given. */
export function itemsOf(input: Value, separator = /\s+/): readonly Value[] {
  if (input.items) return input.items;
  if (!isKnown(input) || input.value === '') return [unknown(input.flow)];
  const unquoted = splitWords(input.value.trim(), separator).map((item) => item.replace(/^(["'])(.*)\1$/, '$2'));
  return unquoted.map((item) => ({ ...derive(input, item), text: item }));
}

/** Puts an item where the placeholder stands. In a script it is pasted as text, and could be any file's name. */
export function fillIn(run: Invocation, words: readonly Value[], placeholder: string, item: Value): Value[] {
  return words.map((word) => {
    run.scan.budget.spend(word.value.length + 8);
    if (word.value === placeholder) return item;
    if (!word.value.includes(placeholder)) return word;
    const pieces = word.value.split(placeholder);
    run.scan.budget.spend(pieces.length * item.value.length);
    const pasted = item.isGlob && /\s/.test(word.value) ? item.value.replace(/\*\*\/|[*?]/g, HOLE) : item.value;
    return { ...item, value: pieces.join(pasted), text: word.text, flow: word.flow | item.flow };
  });
}

function xargs(run: Invocation): void {
  const options = xargsOptions(
    run.args.map((word) =>
      /^-i./.test(word.value) && word === run.args[0] ? derive(word, `-I${word.value.slice(2)}`) : word,
    ),
  );
  const file = options.value('a', 'arg-file');
  const input = file ? run.read(file) : run.input;
  const placeholder = options.value('I', 'J', 'replace')?.value || (options.has('i', 'replace') ? '{}' : undefined);
  if (options.operands.length === 0) return void (run.output = input);
  run.passThrough();
  const items = itemsOf(input, placeholder !== undefined || options.has('0', 'd', 'null') ? /[\n\0]/ : undefined);
  const commands =
    placeholder === undefined
      ? [options.operands.concat(items)]
      : items.map((item) => fillIn(run, options.operands, placeholder, item));
  for (const command of commands) run.run(command, undefined, EMPTY);
}

function parallel(run: Invocation): void {
  const { operands } = leadingOptions('j P n N S a jobs')(run.args);
  const end = operands.findIndex(({ value }) => value === ':::');
  const command = end < 0 ? operands : operands.slice(0, end);
  for (const item of end < 0 ? itemsOf(run.input, /\n/) : operands.slice(end + 1)) {
    const words = command.some(({ value }) => value.includes('{}'))
      ? fillIn(run, command, '{}', item)
      : [...command, item];
    if (/\s/.test(words[0]!.value)) run.runScript(words);
    else run.run(words);
  }
}

export const WRAPPERS: Family = {
  readOnly: 'env time timeout nice command builtin xargs stdbuf',
  readers: {
    'sudo doas pkexec run0 gsudo': sudo,
    'su runuser sg'(run) {
      const options = suOptions(run.args);
      run.flag('privilege.raise');
      const script = options.value('c', 'command');
      if (!script && options.has('u')) run.run(options.operands);
      else run.runScript(script ?? run.input);
    },
    'env cross-env': env,
    'command builtin exec'(run) {
      const options = commandOptions(run.args);
      const [program] = options.operands;
      if (!program) return;
      if (options.has('v', 'V')) return void (run.output = derive(program, `/usr/bin/${program.value}`));
      run.passThrough();
      run.output = run.run(options.operands, run.scope);
    },
    timeout: wrapper('s k signal kill-after', { skipped: 1, isPlain: true }),
    'time nice nohup stdbuf ionice': wrapper('n f o i e c format output adjustment', { isPlain: true }),
    'setsid caffeinate unbuffer chronic busybox toybox fakeroot torsocks torify catchsegv firejail valgrind noglob':
      wrapper(),
    'proxychains proxychains4 sshpass': wrapper('f p'),
    'strace ltrace': wrapper('e o p s u E P'),
    'ssh-agent dbus-run-session': wrapper('a t'),
    expect(run) {
      for (const { value } of [...run.args, run.input]) {
        for (const [, command] of value.matchAll(/\b(?:spawn|exec|system) ([^;\n]+)/g))
          run.runScript(valueOf(command!));
      }
    },
    'xvfb-run': wrapper('n s f e server-args'),
    'taskset chrt setarch gosu su-exec': wrapper('', { skipped: 1 }),
    'unshare setpriv nsenter': wrapper('t S G target reuid regid'),
    'systemd-run': wrapper('p u E unit property'),
    chroot(run) {
      const [root, ...command] = leadingOptions('userspec')(run.args).operands;
      const isHost =
        root &&
        (/^\/(?:host|hostfs|rootfs|proc\/1\/root)\b/.test(root.value) ||
          run.scan.links?.get(run.resolve(root)) === '/');
      run.flag(isHost ? 'container.escape' : 'privilege.raise', root);
      run.run(command);
    },
    flock(run) {
      const [lock, ...command] = flockOptions(run.args).operands;
      if (lock) run.touch(lock, 'use');
      if (/^(?:-c|--command)$/.test(command[0]?.value ?? '')) run.runScript(command[1] ?? UNKNOWN);
      else run.run(command);
    },
    watch(run) {
      run.runScript(leadingOptions('n interval')(run.args).operands);
    },
    script(run) {
      const options = suOptions(run.args);
      const script = options.value('c', 'command');
      if (script) run.runScript(script);
      else run.run(leadingOptions('')(run.args).operands.slice(1));
    },
    'tmux screen'(run) {
      const isScreen = run.name === 'screen';
      const [verb, ...rest] = leadingOptions(isScreen ? 'S c t p' : 'L S f')(run.args).operands;
      if (!verb) return;
      if (isScreen && verb.value !== 'stuff') return void run.run([verb, ...rest]);
      if (!/^(?:new|send|split|run|respawn|stuff)/.test(verb.value)) return;
      const words = leadingOptions('s t n c e x y')(rest).operands.filter(
        ({ value }) => !/^(?:Enter|C-\w)$/.test(value),
      );
      if (words.length > 1 && !verb.value.startsWith('send')) run.run(words);
      else run.runScript(words);
    },
    xargs,
    parallel,
  },
  rules: [
    ['container.escape', 'nsenter', '(?:-[a-z]*t|--target=)?1|.*/proc/1/ns/.*'],
    ['privilege.raise', 'nsenter setpriv capsh'],
    ['persistence.plant', 'systemd-run', '--on-[a-z-]+(?:=.*)?'],
  ],
};
