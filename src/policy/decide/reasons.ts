// The sentences that say why a call was refused. They reach the model and the audit.
import type { CommandFact, RiskFinding } from '../../inspect/facts.ts';
import { truncate } from '../../wording.ts';
import type { Situation } from '../compile/selectors.ts';
import { wordsThatName } from '../patterns/command-names.ts';
import type { Fact } from '../patterns/fact-selector.ts';
import { factsToCover, type Matches, type Restriction, runsCommands } from './matching.ts';

const MAX_DETAILS = 3;
const MAX_NAME_LENGTH = 120;
const MAX_NAMING_WORDS = 4;
const SUBCOMMAND = /^[a-z][a-z-]{0,15}$/;

const shorten = (name: string) => truncate(name, MAX_NAME_LENGTH);

export function detailsOf(findings: readonly RiskFinding[]): string {
  const details = [...new Set(findings.map(({ detail }) => (/[.!?]$/.test(detail) ? detail : `${detail}.`)))];
  const unlisted = details.length - MAX_DETAILS;
  return details.slice(0, MAX_DETAILS).join(' ') + (unlisted > 0 ? ` And ${unlisted} more.` : '');
}

export function reasonOf({ rule, doubt, unresolved }: Restriction): string {
  if (unresolved) {
    return `The rule "${rule.ref.name}" might apply: what ${describeFact(unresolved)} stands for cannot be resolved before it runs.`;
  }
  return doubt
    ? `${rule.reason} The rule's condition could not be evaluated (${doubt.why}), so it applies.`
    : rule.reason;
}

/** A path or host that the tool's own allow does not cover. */
function missedFact({ rules, inspection, place }: Situation): Fact | undefined {
  const allow = rules.find(({ effect, selectors }) => effect === 'allow' && selectors.resource);
  for (const selector of allow?.selectors.facts ?? []) {
    const [fact] = inspection[selector.sort];
    if (fact && !selector.covers(fact, place)) return fact;
  }
  return undefined;
}

export function whyUnlisted({ doubted, restrictions }: Matches, gap: Fact | undefined, situation: Situation): string {
  const fact = gap ?? (runsCommands(situation) ? factsToCover('commands', situation)[0] : missedFact(situation));
  const subject = fact ? describeFact(fact) : `this call to ${shorten(situation.call.tool)}`;
  const reason = `No rule allows ${subject}${fact && !isResolved(fact) ? ', which cannot be resolved before it runs' : ''}.`;
  const unsure = doubted[0] ?? restrictions.find(({ doubt }) => doubt);
  if (!unsure?.doubt) return reason;
  return `${reason} The condition of the rule "${unsure.rule.ref.name}" could not be evaluated (${unsure.doubt.why}).`;
}

function isResolved(fact: Fact): boolean {
  if ('words' in fact) return !fact.words.includes(null);
  return ('host' in fact ? fact.host : fact.path) !== null;
}

/** `git status …`, so that a refusal does not seem to be of all of `git`. */
function nameOf({ words }: CommandFact): string {
  const [program, ...rest] = words.slice(0, wordsThatName(words.slice(0, MAX_NAMING_WORDS)));
  const end = rest.findIndex((word) => !SUBCOMMAND.test(word ?? ''));
  const named = [program, ...(end < 0 ? rest : rest.slice(0, end))];
  return named.join(' ') + (named.length < words.length ? ' …' : '');
}

/** Names a fact in a reason. A command's arguments are left out, since they can hold secrets. */
function describeFact(fact: Fact): string {
  if ('words' in fact) return fact.words[0] ? `the command "${shorten(nameOf(fact))}"` : 'a command';
  if ('host' in fact) return fact.host === null ? 'a host' : `the host ${shorten(fact.host)}`;
  return `${fact.access === 'read' ? 'reading' : 'writing'} ${shorten(fact.path ?? 'a path')}`;
}
