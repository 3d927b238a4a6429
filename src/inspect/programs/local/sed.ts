import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { derive, type Value } from '../../value.ts';
import { edit } from './files.ts';

const sedOptions = optionParser('e f l expression file');

const SED_ADDRESS = String.raw`(?:\d{1,9}(?:~\d{1,9})?|\$|/(?:[^/\\\n]|\\.){0,500}/I?)`;
/** Skips a command's addresses, and captures its letter. */
const SED_COMMAND = new RegExp(
  String.raw`[\s;{}]*(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?)? ?!?[ {]{0,4}(.?)`,
  'sy',
);
const WITH_SUFFIX = /^(-[nErsuz]*i).+/;
const SED_PRINT = /^[\d,$]+[pdq]$/;

/** The end of a part of `s/…/…/`. */
function partEnd(script: string, from: number, delimiter: string): number {
  let at = from;
  while (at < script.length && script[at] !== delimiter) at += script[at] === '\\' ? 2 : 1;
  return at;
}

/** GNU sed's `e` runs a command and its `w` writes a file, as a command or as a flag of `s`. */
function readSedScript(run: Invocation, script: Value): void {
  const text = script.value;
  if (SED_PRINT.test(text)) return;
  // After a letter that is no command, either sed refuses the script or this reading has lost its place.
  let isLost = false;
  for (let at = 0; at < text.length; ) {
    SED_COMMAND.lastIndex = at;
    let command = SED_COMMAND.exec(text)![1]!;
    at = SED_COMMAND.lastIndex;
    isLost ||= /[^aicewWrR#:btTsydDgGhHlnNpPqQxzFv=\d]/.test(command);
    if (isLost && !(/[ewW]/.test(command) && text[at] === ' ' && /[;\n/\d]/.test(text[at - 2] ?? ''))) continue;
    if (command === 's' || command === 'y') {
      const middle = partEnd(text, at + 1, text[at]!);
      const end = partEnd(text, middle + 1, text[at]!);
      const flags = /^[gpiImMe\d]*w?/.exec(text.slice(end + 1, end + 20))![0];
      if (flags.includes('e')) run.flag('program.hidden', script);
      at = end + 1 + flags.length;
      command = flags.endsWith('w') ? 'w' : 's';
    }
    // These take the rest of the line, or for a label the rest of the command.
    if (!/[aicewWrR#:btT]/.test(command)) continue;
    const end = /[:btT]/.test(command) ? at + text.slice(at, at + 200).search(/[;\n]|$/) : partEnd(text, at, '\n');
    const argument = derive(script, text.slice(at, end).trim());
    if (command === 'e') run.flag('program.hidden', script);
    else if (command === 'w' || command === 'W') run.write(argument);
    else if (command === 'r' || command === 'R') run.read(argument);
    at = end;
  }
}

export function sed(run: Invocation): void {
  // In `-i.bak`, what follows the `i` is a suffix and no cluster. BSD's sed takes an empty one as the next word.
  const args = run.args
    .filter(({ value }, index) => value !== '' || run.args[index - 1]?.value !== '-i')
    .map((word) => (WITH_SUFFIX.test(word.value) ? derive(word, word.value.replace(WITH_SUFFIX, '$1')) : word));
  const options = sedOptions(args);
  const scripts = options.values('e', 'expression');
  const files = options.operands;
  const scriptFile = options.value('f', 'file');
  if (scriptFile) scripts.push(run.read(scriptFile));
  else if (scripts.length === 0) scripts.push(...files.splice(0, 1));
  for (const script of scripts) readSedScript(run, script);
  if (!options.has('i', 'in-place')) for (const file of files) run.read(file);
  else for (const file of files) edit(run, file, scripts);
}
