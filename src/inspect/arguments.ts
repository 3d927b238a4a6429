import { memoize } from '../bounded-map.ts';
import { isRecord } from '../json.ts';
import type { Role } from './facts.ts';
import { type Budget, checkWords, LIMITS, tooDeep } from './limits.ts';
import { nameParts, type ToolProfile } from './tools.ts';

/** Finer than a policy's roles: these also say what part an argument plays. */
export type Use =
  | Role
  | 'argv'
  | 'folder'
  | 'source'
  | 'target'
  | 'host'
  | 'code'
  | 'patch'
  | 'content'
  | 'verb'
  | 'keys'
  | 'language'
  | 'runnable';

export interface Argument {
  use: Use;
  /** A list only where it is one command's words. */
  value: string | readonly string[];
  /** The object that holds it. Arguments of one object belong together, as a command and its folder do. */
  owner: object;
}

/** `vague`, `from` and `to` mean something only for some tools; `unnamed` is judged by its shape. */
type Meaning = Use | 'vague' | 'from' | 'to' | 'unnamed';

const MEANINGS: readonly (readonly [Meaning, RegExp])[] = [
  ['powershell', /(?:^|_)(?:powershell|pwsh)(?:_command|_script)?$/],
  ['shell', /(?:^|_)(?:commands?|cmds?|command_?line|cmdline)$|^(?:shell|bash|sh)(?:_script|_code)?$|^entrypoint$/],
  ['argv', /^(?:args|argv|arguments)$/],
  ['keys', /^(?:chars|keystrokes)$/],
  ['folder', /^(?:cwd|work_?dir|working_?(?:dir|directory|folder)|exec_dir)$/],
  ['sql', /(?:^|_)(?:sql|ddl|cypher)(?:_query|_statements?|_text)?$/],
  ['url', /(?:^|_)(?:urls?|uris?|href|endpoint|webhook)$/],
  ['host', /^(?:host|hostname)$/],
  ['source', /^(?:source|src|old|from|input|local)_?(?:path|file|dir|directory|folder)s?$|^attachments?$/],
  [
    'target',
    /^(?:dest|destination|dst|new|to|output|out|save|download)_?(?:path|file|filename|dir|directory|folder)$|^(?:move_to|save_(?:as|to))$/,
  ],
  ['unnamed', /(?:^|_)(?:json|x|url|api|key|field|import|module|class)_?path$/],
  ['path', /(?:^|_)(?:paths?|files?|file_?names?|filepaths?|dirs?|director(?:y|ies)|folders?)$/],
  ['from', /^(?:source|src|from)$/],
  ['to', /^(?:destination|dest|dst|to|target)$/],
  ['patch', /^(?:patch|diff)$/],
  ['language', /^(?:language|lang|runtime|interpreter)$/],
  ['verb', /^(?:type|action|operation|op|method|mode)$/],
  ['vague', /^(?:input|query|queries|q|statements?|script|code|source_code|snippet|expression|line)$/],
  ['content', /(?:^|_)(?:contents?|text|body|data|payload|json|form|new_str|new_string)$/],
  [
    'text',
    /(?:^|_)(?:message|description|title|subject|comment|notes?|prompt|reason|summary|pattern|regex|old_str|old_string|justification|question|answer)$/,
  ],
];

const meaningOf = memoize((key): Meaning => {
  const name = nameParts(key.slice(0, 200)).join('_');
  return MEANINGS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'unnamed';
});

/** A request's body is sent whatever its fields are called. */
function meaningWithin(outer: Meaning, key: string): Meaning {
  const meaning = meaningOf(key);
  return outer === 'content' && (meaning === 'unnamed' || meaning === 'text') ? outer : meaning;
}

/** A whole value that is a URL, whose scheme is captured, or a path that leaves no doubt. */
const SHAPED = /^(?:((?:https?|file|ftp|wss?|gopher):\/\/)|\/[\w.]|~\/|\.\.\/|[A-Za-z]:\\)\S*$/i;

/** Walks a call's arguments, whatever their nesting, and picks out those that are more than text. */
export class ArgumentWalk {
  readonly found: Argument[] = [];
  /** Every string, if they were asked for. */
  readonly texts: string[] | undefined;
  readonly #profile: ToolProfile;
  readonly #roles: Readonly<Record<string, Role>> | undefined;
  readonly #budget: Budget;

  constructor(profile: ToolProfile, roles: Readonly<Record<string, Role>> | undefined, budget: Budget) {
    this.#profile = profile;
    this.#roles = roles;
    this.#budget = budget;
    this.texts = profile.effect === 'sends' || profile.speaks === 'url' ? [] : undefined;
  }

  walk(args: unknown): void {
    this.#visit(args, 'vague', this, '', 0);
  }

  #visit(value: unknown, meaning: Meaning, owner: object, trail: string, depth: number): void {
    if (typeof value === 'string') {
      this.#budget.admit(value.length + 1);
      this.texts?.push(value);
      const use = this.#useOf(meaning, value);
      if (use !== 'text') checkWords(this.found.push({ use, value, owner }));
      return;
    }
    this.#budget.admit(1);
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.depth) throw tooDeep();
    if (value instanceof URL) return this.#visit(value.href, 'url', owner, trail, depth);
    if (ArrayBuffer.isView(value)) return this.#budget.admit(value.byteLength);
    const mayBeWords = Array.isArray(value) && (meaning === 'argv' || meaning === 'shell');
    if (mayBeWords && this.#takeWords(value, meaning, owner, trail)) return;
    if (Array.isArray(value) || value instanceof Set) {
      for (const item of value) this.#visit(item, meaning, owner, trail, depth + 1);
      return;
    }
    const record: unknown = value instanceof Map ? Object.fromEntries(value) : value;
    if (isRecord(record)) this.#visitFields(record, meaning, trail, depth + 1);
  }

  #visitFields(record: Record<string, unknown>, outer: Meaning, trail: string, depth: number): void {
    // All that is inside an argument declared as text is text, whatever its keys are called.
    const isText = this.#declared(trail) === 'text';
    for (const key of Object.keys(record)) {
      this.#budget.admit(key.length);
      const path = this.#roles && trail !== '' ? `${trail}.${key}` : key;
      const meaning = isText ? 'text' : (this.#declared(path) ?? this.#declared(key) ?? meaningWithin(outer, key));
      this.#visit(record[key], meaning, record, isText ? trail : path, depth);
    }
  }

  #declared(name: string): Role | undefined {
    return this.#roles && Object.hasOwn(this.#roles, name) ? this.#roles[name] : undefined;
  }

  /** `command: ['git', 'status']` is one command, and `commands: ['ls', 'pwd']` two. */
  #takeWords(list: readonly unknown[], use: 'argv' | 'shell', owner: object, trail: string): boolean {
    if (list.length === 0 || !list.every((item) => typeof item === 'string' || typeof item === 'number')) return false;
    checkWords(list.length);
    const words = list.map(String);
    if (use === 'shell' && (/s$/i.test(trail) || /\s/.test(words[0]!))) return false;
    for (const word of words) this.#budget.admit(word.length + 1);
    this.found.push({ use, value: words, owner });
    return true;
  }

  #useOf(meaning: Meaning, value: string): Use {
    const { speaks, handlesFiles, effect } = this.#profile;
    switch (meaning) {
      case 'vague':
        if (speaks !== undefined && !(effect === 'reads' && (speaks === 'shell' || speaks === 'code'))) return speaks;
        if (value.startsWith('*** Begin Patch')) return 'patch';
        if (this.#profile.action === 'use') return 'runnable';
        return handlesFiles && effect !== 'reads' ? shapeOf(value) : 'text';
      case 'shell':
        return speaks === 'powershell' ? speaks : meaning;
      case 'from':
        return handlesFiles && !value.includes('://') ? 'source' : shapeOf(value);
      case 'to':
        if (!handlesFiles || value.includes('://')) return shapeOf(value);
        return effect === 'unknown' ? 'target' : effect === 'sends' ? 'text' : 'path';
      case 'unnamed':
        return shapeOf(value);
      default:
        return meaning;
    }
  }
}

function shapeOf(value: string): Use {
  const match = SHAPED.exec(value);
  return match ? (match[1] ? 'url' : 'path') : 'text';
}
