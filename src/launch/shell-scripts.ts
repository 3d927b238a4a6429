// A shell script that sets NODE_OPTIONS, as many do for the heap's size, would start its agent without the preload.
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { distFile } from '../dist.ts';
import { withPreload } from './environment.ts';

const SHEBANG_BYTES = 256;
const NODE_SHEBANG = /^#!.*\bnode\b/;

// Quoted and escaped text is matched too, only to be passed over.
const NODE_OPTIONS_ASSIGNMENT =
  /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?=NODE_OPTIONS=)(?<=(?:^|[;&|(\n])\s*(?:(?:export|env)\s+)?(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*)(NODE_OPTIONS=)/g;

/** The variables that make a shell find bin/governor-shim/node, which puts the preload back. */
export function shimVariables({ PATH }: NodeJS.ProcessEnv): Record<string, string> {
  if (!PATH) return {};
  return {
    PATH: distFile('../bin/governor-shim') + delimiter + PATH,
    GOVERNOR_PRELOAD: withPreload(undefined),
    GOVERNOR_NODE: process.execPath,
  };
}

/** Such a program is spared the shim, whose shell would drop variables with names like `a.b`. */
export function isNodeProgram(program: string): boolean {
  if (/^node(?:js|\.exe)?$/.test(basename(program))) return true;
  const folders = program === basename(program) ? (process.env.PATH ?? '').split(delimiter) : [''];
  const file = folders.map((folder) => join(folder, program)).find(existsSync);
  return file !== undefined && NODE_SHEBANG.test(openingOf(file));
}

function openingOf(file: string): string {
  const opening = Buffer.alloc(SHEBANG_BYTES);
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, opening);
    closeSync(descriptor);
  } catch {
    // Starting it will say what is wrong.
  }
  return opening.toString();
}

/** A package's script is in our hands as text, so it keeps the preload even if it names node by its path. */
export function keepingPreload(script: string): string {
  const preload = `'${withPreload(undefined).replaceAll("'", String.raw`'\''`)} '`;
  return script.replace(NODE_OPTIONS_ASSIGNMENT, (text, assignment) => (assignment ? text + preload : text));
}
