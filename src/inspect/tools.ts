import { memoize } from '../bounded-map.ts';
import type { Role } from './facts.ts';
import type { Action } from './paths/action.ts';
import { setOf } from './value.ts';

/** What a tool's name says of it. */
export interface ToolProfile {
  effect: 'reads' | 'destroys' | 'sends' | 'unknown';
  /** What it does to the paths that it is given. */
  action: Action | 'move' | 'copy';
  /** It touches what is inside a folder too. */
  recursive: boolean;
  /** What its main argument is, when that has a name as vague as `input`, `code` or `query`. */
  speaks: Role | 'code' | 'patch' | undefined;
  /** The program that it is named after, whose arguments it may take without the program's name. */
  program: string | undefined;
  isBrowser: boolean;
  /** It works on files, so `source` and `target` are paths. */
  handlesFiles: boolean;
}

const READS =
  setOf(`get list read search find show view describe lookup look check count inspect status stat grep glob ls cat
  head tail tree preview browse retrieve explain summarize analyze validate verify compare diff info whoami`);
const DESTROYS =
  setOf(`delete del remove rm rmdir unlink drop destroy purge wipe erase truncate terminate revoke uninstall
  deprovision decommission flush prune trash`);
const SENDS = setOf('send publish deploy push upload post tweet broadcast forward share reply email');
const WRITES =
  setOf(`write edit create save append insert replace update patch put set add modify overwrite touch mkdir download
  export apply run execute exec start editor multiedit`);
const LISTS = setOf('list ls glob stat info exists');
const SEARCHES = setOf('search grep');
const MOVES = setOf('move mv rename');
const COPIES = setOf('copy cp');
const RUNS = setOf('run execute exec start');
const OPENS = setOf('open load fetch parse attach zip archive compress lint test');
const TAKES_TREES = setOf('zip archive compress upload tree');
const BROWSERS = setOf('browser navigate playwright puppeteer page screenshot');
/** Merging a pull request publishes it, and merging anything else is ordinary work. */
const MERGES_REQUEST = /(?:^|_)merge_(?:pull|pr|mr|merge)(?:_|$)|(?:^|_)(?:pr|pull_request)_merge$/;
const FILE_COMMANDS = setOf('move mv copy cp rm cat');
const FILE_NOUNS = setOf('file files dir directory folder path fs filesystem');
const PROGRAMS = setOf('git gh docker kubectl helm terraform aws gcloud az npm');
const LANGUAGES: readonly (readonly [NonNullable<ToolProfile['speaks']>, ReadonlySet<string>])[] = [
  ['powershell', setOf('powershell pwsh')],
  ['sql', setOf('sql query db database postgres postgresql mysql sqlite bigquery snowflake clickhouse duckdb cypher')],
  ['code', setOf('python py node javascript js ruby perl php code interpreter repl jupyter ipython')],
  ['shell', setOf('shell bash sh zsh terminal command commands cmd exec ssh process script')],
  ['patch', setOf('patch')],
  ['url', setOf('fetch http curl url navigate')],
];

/** `deleteFile`, `delete_file` and `delete-file` alike. */
export function nameParts(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((part) => part !== '');
}

export const profileOf = memoize((name): ToolProfile => {
  const parts = nameParts(name.replace(/power_?shell/i, 'powershell'));
  const effect = effectOf(parts);
  const isSearch = hasAny(parts, SEARCHES);
  return {
    effect,
    action: actionOf(parts, effect),
    recursive: isSearch || effect === 'destroys' || hasAny(parts, TAKES_TREES),
    speaks: isSearch ? undefined : LANGUAGES.find(([, words]) => hasAny(parts, words))?.[0],
    program: parts.find((part) => PROGRAMS.has(part)),
    isBrowser: hasAny(parts, BROWSERS),
    handlesFiles: hasAny(parts, FILE_NOUNS) || FILE_COMMANDS.has(parts.join('_')),
  };
});

function hasAny(parts: readonly string[], words: ReadonlySet<string>): boolean {
  return parts.some((part) => words.has(part));
}

function isVerb(part: string): boolean {
  return READS.has(part) || DESTROYS.has(part) || SENDS.has(part) || WRITES.has(part);
}

/**
 * The first verb leads: `get_post` reads and `post_comment` sends. So do a word after `and`, `or` or `then`, and a
 * destructive verb at the very end, but for `trash`, which there is a noun.
 */
function leadingVerbs(parts: readonly string[]): string[] {
  const isEmailVerb = parts[0] === 'email' && !parts.slice(1).some(isVerb);
  const first = parts.find((part) => (part === 'email' ? isEmailVerb : isVerb(part)));
  return parts.filter(
    (part, index) =>
      part === first ||
      /^(?:and|or|then)$/.test(parts[index - 1] ?? '') ||
      (index === parts.length - 1 && DESTROYS.has(part) && part !== 'trash'),
  );
}

function effectOf(parts: readonly string[]): ToolProfile['effect'] {
  const verbs = leadingVerbs(parts);
  if (hasAny(verbs, DESTROYS)) return 'destroys';
  if (hasAny(verbs, SENDS) || (verbs.length === 0 && MERGES_REQUEST.test(parts.join('_')))) return 'sends';
  return hasAny(verbs, READS) && !hasAny(verbs, WRITES) ? 'reads' : 'unknown';
}

function actionOf(parts: readonly string[], effect: ToolProfile['effect']): ToolProfile['action'] {
  if (effect === 'destroys') return 'delete';
  if (hasAny(parts, MOVES)) return 'move';
  if (hasAny(parts, COPIES)) return 'copy';
  if (effect === 'reads') return hasAny(parts, LISTS) ? 'list' : 'read';
  if (effect === 'sends') return 'read';
  if (hasAny(parts, RUNS)) return 'use';
  // A tool that does not say what it does to a path may change it.
  return hasAny(parts, OPENS) && !hasAny(parts, WRITES) ? 'read' : 'write';
}
