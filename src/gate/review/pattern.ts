import { dirname } from 'node:path';
import { canonicalJson, digestArgs } from '../../audit/digest.ts';
import type { Digester } from '../../audit/redact/digester.ts';
import { redact, redactText } from '../../audit/redact/redact.ts';
import type { CommandFact, PathFact } from '../../inspect/facts.ts';
import { isRecord } from '../../json.ts';
import type { Pattern } from '../../store/grants.ts';
import { toolLabel } from '../../terminal/approval.ts';
import { TIERS } from '../../verdict.ts';
import type { AssessedMatter } from '../ruling.ts';

const SUBCOMMAND = /^[a-z][a-z-]*$/;
/** Their second word is followed by another program or script, which is what matters. */
const RUNS_ANOTHER = new Set(['run', 'exec', 'x', 'dlx', 'eval']);

// What may vary under a grant is known by its name, in snake case. A value cannot tell: a payee has spaces as a note
// does, and an account is a number as an amount is.
const PROSE_KEY =
  /(?:^|_)(?:body|text|html|message|subject|title|content|description|summary|reason|notes?|comment|memo|question)$/;
const RECORD_KEY =
  /^(?:(?:order|ticket|invoice|issue|case|item|product|booking|payment|charge|transaction|request|record|message|document|task)_)?id$/;
const AMOUNT_KEY = /(?:^|_)(?:amount|total|price|cost|fee|cents|quantity|qty|count|limit)(?:_(?:usd|eur|gbp))?$/;

/** The narrowest pattern that spares a person the same question again. */
export function patternFor(matter: AssessedMatter, digester: Digester): Pattern {
  const { call, assessment } = matter;
  const { verdict, inspection } = assessment;
  const name = toolLabel(call);
  const blank = {
    tier: verdict.tier,
    findings: verdict.findings.map(({ id }) => id),
    commands: [],
    folders: [],
    hosts: [],
  };
  const ownCommands = inspection.commands.filter(({ transparent }) => !transparent);
  const isRisky = verdict.tier === 'red' && !inspection.findings.every(({ fromName }) => fromName);
  const isUnclear =
    ownCommands.some(({ words }) => words.some((word) => word === null)) ||
    ownCommands.some(({ text }) => redactText(text) !== text) ||
    inspection.paths.some(({ path }) => path === null) ||
    inspection.hosts.some(({ host }) => host === null);
  if (isRisky || isUnclear || !isRecord(call.args ?? {})) {
    return { ...blank, text: `${name} with exactly these arguments`, argsDigest: digester.ofArgs(call.args) };
  }

  const commands = distinct(ownCommands.map((command) => commandPattern(command, verdict.tier === 'green')));
  const folders = distinct(inspection.paths.map((fact) => ({ folder: folderOf(fact), access: fact.access })));
  const hosts = distinct(inspection.hosts.map(({ host }) => String(host)));
  const parts = [
    ...commands.map(({ words, isExact }) => `running \`${words.join(' ')}${isExact ? '' : ' *'}\``),
    ...folders.map(({ folder, access }) => `${access === 'read' ? 'reading' : 'writing'} in ${folder}`),
    ...hosts.map((host) => `reaching ${host}`),
  ];
  // A rule or a finding singled this tool out, so its other arguments matter, though governor cannot tell what they do.
  const isSingledOut = commands.length === 0 && (verdict.rule !== null || verdict.tier === 'red');
  const places = [...inspection.paths, ...inspection.hosts].map(({ text }) => text);
  const bounds = isSingledOut ? boundsOf(call.args, places, digester) : undefined;
  parts.push(...(bounds?.texts ?? []));
  const text = parts.length === 0 ? `${name} with any arguments` : `${name}, ${parts.join(', ')}`;
  return { ...blank, text, commands, folders, hosts, values: bounds?.values };
}

export function covers(pattern: Pattern, { call, assessment }: AssessedMatter, digester: Digester): boolean {
  const { verdict, inspection } = assessment;
  if (TIERS.indexOf(verdict.tier) > TIERS.indexOf(pattern.tier)) return false;
  if (!verdict.findings.every(({ id }) => pattern.findings.includes(id))) return false;
  if (pattern.argsDigest !== undefined) return digester.matches(pattern.argsDigest, call.args);
  const coversCommand = ({ words, transparent }: CommandFact) =>
    transparent ||
    pattern.commands.some(
      (known) =>
        known.words.every((word, index) => word === words[index]) &&
        (known.isExact ? words.length === known.words.length : !words.includes(null)),
    );
  const coversPath = (fact: PathFact) =>
    fact.path !== null &&
    pattern.folders.some(
      ({ folder, access }) => folder === folderOf(fact) && (access === 'write' || fact.access === 'read'),
    );
  return (
    inspection.commands.every(coversCommand) &&
    inspection.paths.every(coversPath) &&
    inspection.hosts.every(({ host }) => host !== null && pattern.hosts.includes(host)) &&
    (pattern.values === undefined || coversValues(pattern.values, call.args ?? {}, digester))
  );
}

function commandPattern(command: CommandFact, onlyReads: boolean): Pattern['commands'][number] {
  const words = command.words.map(String);
  const [, second = ''] = words;
  if (SUBCOMMAND.test(second)) {
    const length = RUNS_ANOTHER.has(second) ? 3 : 2;
    const prefix = words.slice(0, length);
    if (prefix.length === length && !prefix.some((word) => word.startsWith('-')))
      return { words: prefix, isExact: false };
  }
  return onlyReads ? { words: words.slice(0, 1), isExact: false } : { words, isExact: true };
}

/** The folder whose contents a path touches. */
function folderOf({ path, realPath, recursive }: PathFact): string {
  const place = realPath ?? String(path);
  return recursive ? `${place}/**` : dirname(place);
}

/** Amounts may shrink, and prose and record ids may change. Recipients, currencies and switches stay as they are. */
function boundsOf(
  args: unknown,
  places: readonly string[],
  digester: Digester,
): { values: NonNullable<Pattern['values']>; texts: string[] } {
  const entries = Object.entries(isRecord(args) ? args : {});
  const shown = redact(args ?? {}) as Record<string, unknown>;
  const bounds = entries.map(([key, value]) => {
    // The pattern's folders and hosts hold these.
    if (typeof value === 'string' && places.includes(value)) return { key, bound: 'any' as const, text: undefined };
    const name = snakeCase(key);
    const isProse = PROSE_KEY.test(name) && typeof value === 'string';
    if (isProse || (RECORD_KEY.test(name) && typeof value !== 'object'))
      return { key, bound: 'any' as const, text: `any ${key}` };
    if (AMOUNT_KEY.test(name) && typeof value === 'number' && value > 0)
      return { key, bound: { atMost: value }, text: `${key} up to ${value}` };
    const digest = canonicalJson(shown[key]) === canonicalJson(value) ? digestArgs(value) : digester.keyed(value);
    return { key, bound: { digest }, text: `${key} = ${JSON.stringify(shown[key])}` };
  });
  return {
    values: Object.fromEntries(bounds.map(({ key, bound }) => [key, bound])),
    texts: bounds.length === 0 ? ['without arguments'] : bounds.flatMap(({ text }) => text ?? []),
  };
}

function coversValues(values: NonNullable<Pattern['values']>, args: unknown, digester: Digester): boolean {
  if (!isRecord(args) || !Object.keys(args).every((key) => Object.hasOwn(values, key))) return false;
  return Object.entries(values).every(([key, bound]) => {
    const value = args[key];
    // One id or text does not stand for a list of them.
    if (bound === 'any') return typeof value !== 'object' || value === null;
    return 'digest' in bound
      ? digester.matches(bound.digest, value)
      : typeof value === 'number' && value >= 0 && value <= bound.atMost;
  });
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, '_').toLowerCase();
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
