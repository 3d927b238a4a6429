// What can be wrong with one value. A pattern that could never match is an error, since a block would fail in silence.
import { parseDuration } from '../../duration.ts';
import { messageOf } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { loadCel } from '../compile/conditions.ts';
import { operatorIn, unquoted } from '../patterns/command-pattern.ts';
import { glob } from '../patterns/glob.ts';
import { HostSelector } from '../patterns/hosts.ts';

type Fault = string | undefined;

const MAX_BRACE_CHOICES = 1000;

function thrownBy(attempt: () => unknown): Fault {
  try {
    attempt();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A CEL error's message goes on to draw the expression. */
function summaryOf(error: unknown): string {
  return isRecord(error) && typeof error.summary === 'string' ? error.summary : messageOf(error);
}

function typographyFault(value: string): Fault {
  if (/^[“”„‘’]|[“”‘’]$/.test(value)) return `has curly quotes (${value}). Use straight ones.`;
  if (/[\u00a0\u200b\u2060\ufeff]/.test(value)) return 'has a no-break or zero-width space. Type it again.';
  return undefined;
}

export function nameFault(name: string): Fault {
  if (/[,|]| - /.test(name)) return `"${name}" looks like several names. Write a list: [a, b].`;
  if (/^\.\*|[_-]\.\*|\.\+/.test(name)) return `"${name}" looks like a regular expression. For any text write * alone.`;
  if (/^[!^]|[?[\]{}$\\]/.test(name))
    return `"${name}" is not a name. The only wildcard is *; use \`unless\` to exclude.`;
  return typographyFault(name);
}

export function commandFault(pattern: string): Fault {
  const operator = operatorIn(pattern);
  if (operator === undefined) return typographyFault(pattern);
  return `has ${JSON.stringify(operator)}, but a pattern is one command. List each command, and use \`paths\` for redirections.`;
}

export function globFault(pattern: string): Fault {
  return thrownBy(() => glob(pattern)) ? `"${pattern}" has a bad [range].` : typographyFault(pattern);
}

export function pathFault(pattern: string): Fault {
  if (pattern.startsWith('!')) return 'cannot start with "!". Put what is excluded under `unless: { paths: … }`.';
  if (/\\[\w.]/.test(pattern)) return `"${pattern}" has a backslash. Write paths with /, on Windows too.`;
  if (/,\s/.test(pattern)) return `"${pattern}" looks like several paths. Write a list: [a, b].`;
  const choices = (pattern.match(/\{[^}]*/g) ?? []).reduce((count, group) => count * group.split(',').length, 1);
  return choices > MAX_BRACE_CHOICES ? `has more than ${MAX_BRACE_CHOICES} choices in braces.` : globFault(pattern);
}

export function hostFault(pattern: string): Fault {
  if (!thrownBy(() => new HostSelector([pattern]))) return typographyFault(pattern);
  return `"${pattern}" is not a host. Write example.com, *.example.com or 10.0.0.0/8, with no scheme, port or path.`;
}

/** `types` are those that it may give. What depends on the arguments is `dyn`, and is known only at the call. */
export function expressionFault(source: string, types: readonly string[]): Fault {
  const { compileExpression } = loadCel();
  try {
    const { type = 'dyn' } = compileExpression(source);
    return type === 'dyn' || types.includes(type) ? undefined : `must give ${types.join(' or ')}, but gives ${type}.`;
  } catch (error) {
    const fault = summaryOf(error);
    return `is not valid CEL: ${fault.replace('matchesRE2', 'matches')}.${expressionFix(source, fault)}`;
  }
}

function expressionFix(source: string, fault: string): string {
  if (/(?:^|[\s()])(?:and|or|not)[\s(]/i.test(unquoted(source))) return ' For and, or and not, write &&, || and !.';
  const unknown = /^Unknown variable: (\w+)/.exec(fault)?.[1];
  return unknown ? ` For an argument write args.${unknown}; for text, "${unknown}".` : '';
}

export function durationFault(value: string | number): Fault {
  const fault = thrownBy(() => parseDuration(value));
  return fault ?? (parseDuration(value) > 0 ? undefined : 'must be longer than 0.');
}

export function urlFault(url: string): Fault {
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? undefined : 'must be an http or https URL.';
}

export function variableFault(name: string): Fault {
  return /^[A-Za-z_]\w*$/.test(name) ? undefined : 'must be the name of an environment variable, without $.';
}
