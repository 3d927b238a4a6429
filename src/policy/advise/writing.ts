// From what a call did to the patterns that name it, and from rules to YAML. Whatever a call held stays plain text.
import { relative, sep } from 'node:path';
import type { Call } from '../../call.ts';
import type { CommandFact, HostFact, Surroundings } from '../../inspect/facts.ts';
import { isRecord } from '../../json.ts';
import { hostFault } from '../parse/faults.ts';
import type { SelectorsDocument } from '../parse/schema.ts';
import { isInside } from '../patterns/paths.ts';

export function toolSelectors({ tool, server }: Pick<Call, 'tool' | 'server'>): SelectorsDocument {
  const resource = [tool.replace(/[^\w.-]/g, '_') || '_'];
  return server ? { server: [server.replace(/[^\p{L}\p{N}.-]/gu, '_')], resource } : { resource };
}

/** The first `count` words, with `*` for the rest and for any that cannot be resolved. Undefined without a program. */
export function commandPattern({ words }: CommandFact, count = words.length): string | undefined {
  const kept = words.slice(0, words.includes(null) ? Math.min(count, words.indexOf(null)) : count);
  if (kept.length === 0) return undefined;
  const quote = (word: string) => (/^[\w@%+=:,./~^-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
  const pattern = kept.map((word) => quote(word ?? '')).join(' ');
  return kept.length < words.length ? `${pattern} *` : pattern;
}

const GLOB_CHARACTER = /[*?[\]{}]/g;
/** What the parser takes for a typing mistake: a stray backslash, a list's comma, curly quotes and unseen spaces. */
const REFUSED_IN_PATHS = /\\(?![*?[\]{}])|,(?=\s)|[“”„‘’\u00a0\u200b\u2060\ufeff]/g;

export function pathPattern(path: string, { workspace: [root], userHome }: Surroundings): string {
  const plain = (text: string) =>
    text.replaceAll(sep, '/').replace(GLOB_CHARACTER, '\\$&').replace(REFUSED_IN_PATHS, '?');
  if (root !== undefined && isInside(path, root))
    return plain(relative(root, path)).replace(/^(?=[!~$\s])/, './') || '.';
  return isInside(path, userHome) ? `~/${plain(relative(userHome, path))}` : plain(path);
}

export function hostPattern({ host }: HostFact): string | undefined {
  return host === null || /[*/]/.test(host) || hostFault(host) ? undefined : host;
}

/** What YAML reads as itself without quotes, inside brackets too, unless it is `NOT_TEXT`. */
const PLAIN_SCALAR = /^[a-zA-Z_](?:[\w ./*=-]*[\w./*=-])?$/;
/** Printable ASCII without a single quote. */
const SINGLE_QUOTABLE = /^[ -&(-~]+$/;
const NOT_TEXT = /^(?:true|false|null|yes|no|on|off)$/i;

/** On one line, in ASCII, so that it cannot steer a terminal. A list of one is written bare, unless it `isData`. */
export function yamlValue(value: unknown, isData = false): string {
  if (Array.isArray(value)) {
    const items = value.map((item) => yamlValue(item, isData)).join(', ');
    return value.length === 1 && !isData ? items : `[${items}]`;
  }
  if (isRecord(value)) {
    const entries = Object.entries(value).filter(([, each]) => each !== undefined);
    return `{ ${entries.map(([key, each]) => `${yamlValue(key)}: ${yamlValue(each, isData)}`).join(', ')} }`;
  }
  if (typeof value === 'string' && PLAIN_SCALAR.test(value) && !NOT_TEXT.test(value)) return value;
  if (typeof value === 'string' && value.includes('"') && SINGLE_QUOTABLE.test(value)) return `'${value}'`;
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escape);
}

const MAX_LINE = 100;

/** An entry of a list, a key to a line. */
export function yamlEntry(entry: object): string[] {
  const lines = Object.entries(entry).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const line = `${key}: ${yamlValue(value)}`;
    const isLongList = Array.isArray(value) && value.length > 1 && line.length > MAX_LINE;
    return isLongList ? [`${key}:`, ...value.map((item) => `  - ${yamlValue(item)}`)] : line;
  });
  return lines.map((line, index) => `  ${index === 0 ? '-' : ' '} ${line}`);
}
