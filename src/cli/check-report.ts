import type { Explanation, Part } from '../policy/advise/explain.ts';
import { yamlEntry } from '../policy/advise/writing.ts';
import { shorten } from '../terminal/cell.ts';
import { paint, paintLevel, print, printTable } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { placeOf } from './policy-file.ts';

const MAX_PARTS = 60;

export function printExplanation({ verdict, parts, suggestion }: Explanation): void {
  const { decision, reasonCode, tier, rule, observed } = verdict;
  print(`${paintLevel(decision)}  ${reasonCode}  tier ${paintLevel(tier)}`);
  print(printable(verdict.reason));
  if (rule) print(`Rule: ${printable(rule.name)} (${placeOf(rule)})`);
  if (observed) print(`If observing rules were enforced: ${observed.reasonCode}. ${printable(observed.reason)}`);

  if (parts.length > 0) {
    print('');
    printTable(['PART', 'WHAT', 'RULES', 'FINDINGS'], parts.slice(0, MAX_PARTS).map(rowOf));
    if (parts.length > MAX_PARTS) print(`and ${parts.length - MAX_PARTS} more parts, which --json lists`);
  }
  if (verdict.findings.length > 0) print('');
  for (const { tier, id, detail } of verdict.findings.slice(0, MAX_PARTS)) {
    print(`${paintLevel(tier)} ${id}: ${printable(detail)}`);
  }

  if (suggestion) {
    print(`\n${paint('bold', 'To permit exactly this, add:')}`);
    for (const [key, entries] of Object.entries(suggestion) as [string, object[]][]) {
      print([`${key}:`, ...entries.flatMap(yamlEntry)].join('\n'));
    }
  } else if (decision !== 'permit' && rule && verdict.guard === 'policy') {
    print(`\nNo allow can outweigh that rule. To permit this, narrow it with \`unless\` at ${placeOf(rule)}.`);
  } else if (tier === 'black') {
    print('\nNo rule or exception can permit this.');
  }
}

function rowOf({ sort, text, rules, findings, needsRule }: Part): string[] {
  const mentions = rules.map(
    ({ effect, rule, note }) => `${effect} ${placeOf(rule)}${note ? ` (${printable(note)})` : ''}`,
  );
  return [
    sort,
    shorten(text, 70),
    mentions.join(', ') || paint('dim', needsRule ? 'none' : 'needs none'),
    findings.join(', '),
  ];
}
