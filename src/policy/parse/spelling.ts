/** Words that other policy languages use for ours. */
const SYNONYMS: Record<string, string> = {
  tool: 'resource',
  tools: 'resource',
  action: 'effect',
  decision: 'effect',
  if: 'when',
  condition: 'when',
  except: 'unless',
  description: 'reason',
  message: 'reason',
  domains: 'hosts',
  files: 'paths',
  window: 'per',
  version: 'apiVersion',
  ask: 'review',
  forbid: 'block',
};

const MAX_TYPOS = 3;
const LETTERS_PER_TYPO = 3;
const LONGEST_COMPARED = 64;
const MAX_LISTED = 25;

/** "Did you mean…", or else the choices if they are few. */
export function likelyFix(word: string, choices: readonly string[]): string {
  const lower = word.toLowerCase();
  const distances = choices.map((choice) => editDistance(lower.slice(0, LONGEST_COMPARED), choice.toLowerCase()));
  const least = Math.min(...distances);
  const tolerated = Math.max(1, Math.min(MAX_TYPOS, word.length / LETTERS_PER_TYPO));
  const nearest = least <= tolerated ? choices[distances.indexOf(least)] : undefined;
  const meant = choices.find((choice) => choice === SYNONYMS[lower]) ?? nearest;
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return choices.length > 0 && choices.length <= MAX_LISTED ? `Use one of: ${choices.join(', ')}.` : '';
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number) => rows[row]?.[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}
