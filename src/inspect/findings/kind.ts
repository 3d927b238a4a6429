/** A shell command, or another tool's call. They assume a workspace with its policy in `security.yaml`. */
export type Example = string | { tool: string; args: object };

export interface FindingKind {
  tier: 'red' | 'black';
  /** Opens the finding's detail. */
  summary: string;
  /** Why it has its tier, and where it ends. */
  reason: string;
  matches: readonly Example[];
  passes: readonly Example[];
}

export function withTier<Id extends string>(
  tier: FindingKind['tier'],
  kinds: Record<Id, Omit<FindingKind, 'tier'>>,
): Record<Id, FindingKind> {
  const entries = Object.entries<Omit<FindingKind, 'tier'>>(kinds).map(([id, kind]) => [id, { tier, ...kind }]);
  return Object.fromEntries(entries) as Record<Id, FindingKind>;
}
