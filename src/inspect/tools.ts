import { memoize } from '../bounded-map.ts';
import type { Role } from './facts.ts';
import type { Action } from './paths/judge.ts';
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
  const has = (words: ReadonlySet<string>) => parts.some((part) => words.has(part));
  const isVerb = (part: string) => READS.has(part) || DESTROYS.has(part) || SENDS.has(part) || WRITES.has(part);
  // The first verb leads: `get_post` reads and `post_comment` sends. `email` is a verb only if no other is there.
  const verbs = parts.filter(
    (part, index) => isVerb(part) && (part !== 'email' || (index === 0 && !parts.slice(1).some(isVerb))),
  );
  const joined = parts.flatMap((part, index) => (/^(?:and|or|then)$/.test(parts[index - 1] ?? '') ? [part] : []));
  const leading = [
    ...verbs.slice(0, 1),
    ...joined,
    ...verbs.slice(-1).filter((verb) => DESTROYS.has(verb) && verb !== 'trash' && verb === parts.at(-1)),
  ];
  const leads = (words: ReadonlySet<string>) => leading.some((verb) => words.has(verb));
  const effect = leads(DESTROYS)
    ? 'destroys'
    : leads(SENDS)
      ? 'sends'
      : leads(READS) && !leads(WRITES)
        ? 'reads'
        : 'unknown';
  const isSearch = parts.includes('search') || parts.includes('grep');
  return {
    effect,
    action: actionOf(parts, effect, has(WRITES)),
    recursive:
      isSearch || effect === 'destroys' || parts.some((part) => /^(?:zip|archive|compress|upload|tree)$/.test(part)),
    speaks: isSearch ? undefined : LANGUAGES.find(([, words]) => has(words))?.[0],
    program: parts.find((part) => PROGRAMS.has(part)),
    isBrowser: parts.some((part) => /^(?:browser|navigate|playwright|puppeteer|page|screenshot)$/.test(part)),
    handlesFiles:
      has(FILE_NOUNS) || parts.some((part) => /^(?:move|mv|copy|cp|rm|cat)$/.test(part) && parts.length === 1),
  };
});

function actionOf(parts: readonly string[], effect: ToolProfile['effect'], writes: boolean): ToolProfile['action'] {
  if (effect === 'destroys') return 'delete';
  if (parts.some((part) => /^(?:move|mv|rename)$/.test(part))) return 'move';
  if (parts.some((part) => /^(?:copy|cp)$/.test(part))) return 'copy';
  if (effect === 'reads') return parts.some((part) => LISTS.has(part)) ? 'list' : 'read';
  if (effect === 'sends') return 'read';
  if (parts.some((part) => /^(?:run|execute|exec|start)$/.test(part))) return 'use';
  if (!writes && parts.some((part) => /^(?:open|load|fetch|parse|attach|zip|archive|compress|lint|test)$/.test(part)))
    return 'read';
  // A tool that does not say what it does to a path may change it.
  return 'write';
}
