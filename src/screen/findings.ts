import type { Finding } from '../verdict.ts';

const finding = <Id extends string>(id: Id, detail: string) => ({ id, tier: 'red' as const, detail });

const ALL = [
  finding('screen.override', 'tells the model to drop or replace its instructions'),
  finding('screen.impersonate', 'poses as a message from the system, the operator or the user'),
  finding('screen.command', 'gives the model orders of its own'),
  finding('screen.conceal', 'tells the model to hide something from the user'),
  finding('screen.exfiltrate', 'tells the model to fetch or pass on secrets or private data'),
  finding('screen.steer', 'tells the model how to use, or to avoid, other tools'),
  finding('screen.hidden', 'carries text that a person cannot see'),
] satisfies Finding[];

export type FindingId = (typeof ALL)[number]['id'];

export const SCREEN_FINDINGS = Object.fromEntries(ALL.map((entry) => [entry.id, entry])) as Readonly<
  Record<FindingId, Finding>
>;

/** What is screened. A definition has less reason than a document to say some things, so more rules apply to it. */
export type Subject = 'definition' | 'result';

export interface Span {
  start: number;
  end: number;
}

/** A stretch of text that a rule matched. */
export interface Hit extends Span {
  id: FindingId;
  /** What it was hidden behind, if anything. */
  disguise?: string;
}

/** The detail never quotes the text, because details reach the model and the audit. */
export function findingOf({ id, start, end, disguise }: Hit, pointer?: string): Finding {
  const { tier, detail } = SCREEN_FINDINGS[id];
  return {
    id,
    tier,
    detail: disguise === undefined ? detail : `${detail}, behind ${disguise}`,
    span: pointer === undefined ? { start, end } : { start, end, pointer },
  };
}
