// A client starts one proxy for each of its servers. They find that they serve one client by looking up at it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';

/** What may stand between a client and a proxy, once for each proxy. */
const WRAPPER = /^(?:(?:ba|da|a|z|k)?sh|env|timeout|sudo|doas|npx|p?npm|yarn)(?: |$)/;

interface Ancestor {
  parent: number;
  /** With the process id, this tells it from any earlier process. */
  started: string;
  words: string[];
}

/** Equal in every proxy that one process started, and in no other. */
export function clientProcessId(): string {
  let pid = process.ppid;
  try {
    let ancestor = lookUp(pid);
    while (isWrapper(ancestor) && ancestor.parent > 0) ancestor = lookUp((pid = ancestor.parent));
    return `${hostname()}:${pid}:${ancestor.started}`;
  } catch {
    // The id alone may be used again, and a later client then starts with marks that it did not earn.
    return `${hostname()}:${pid}`;
  }
}

function isWrapper({ words: [program = '', script = ''] }: Ancestor): boolean {
  // npm sets its title to its whole command line, as one word that may end in a path.
  if (WRAPPER.test(program)) return true;
  const name = basename(program);
  return WRAPPER.test(name === 'node' ? basename(script).replace(/(?:-cli)?\.c?js$/, '') : name);
}

function lookUp(pid: number): Ancestor {
  if (process.platform !== 'linux') {
    const line = execFileSync('ps', ['-o', 'ppid=,lstart=,command=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
    });
    const [parent, ...rest] = line.trim().split(/\s+/);
    return { parent: Number(parent), started: rest.slice(0, 5).join('-'), words: rest.slice(5) };
  }
  const read = (file: string) => readFileSync(`/proc/${file}`, 'utf8');
  const stat = read(`${pid}/stat`);
  // The fields that follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const started = `${read('sys/kernel/random/boot_id').trim()}:${fields[19]}`;
  return { parent: Number(fields[1]), started, words: read(`${pid}/cmdline`).split('\0') };
}
