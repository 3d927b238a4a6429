import type { Decision } from '../../verdict.ts';
import type { Counts } from '../reading/counts.ts';
import { clock, count } from './format.ts';

type Bucket = Counts['buckets'][number];

/** From the bottom up, so that the rare ones share a baseline. */
const STACK = ['deny', 'defer', 'permit'] as const;
const WORDS: Record<Decision, string> = { permit: 'permitted', defer: 'deferred', deny: 'denied' };
/** One denial among a million calls must still show. */
const LEAST_PERCENT = 3;

const totalOf = ({ permit, defer, deny }: Bucket) => permit + defer + deny;

export function Totals({ counts }: { counts: Counts | undefined }) {
  return (
    <ul class="totals">
      {STACK.toReversed().map((decision) => (
        <li>
          <strong>{counts ? count(counts.buckets.reduce((sum, bucket) => sum + bucket[decision], 0)) : '–'}</strong>
          <span class={`dot ${decision}`}>{WORDS[decision]}</span>
        </li>
      ))}
    </ul>
  );
}

interface ChartProps {
  counts: Counts | undefined;
  /** The start of the bucket that the list is narrowed to. */
  chosen?: string;
  onChoose?: (since: string, until: string) => void;
}

export function Chart({ counts, chosen, onChoose }: ChartProps) {
  const { buckets = [], bucketMs = 0 } = counts ?? {};
  const peak = Math.max(0, ...buckets.map(totalOf));
  const ticks = [0, 1, 2].flatMap((third) => buckets[Math.floor((third * buckets.length) / 3)] ?? []);
  return (
    <figure class={`chart ${chosen ? 'has-choice' : ''}`} aria-label="Decisions over time">
      <figcaption>{counts ? peak > 0 && `peak ${count(peak)}` : 'Counting…'}</figcaption>
      <div class="bars">
        {buckets.map((bucket) => {
          const { start } = bucket;
          const amounts = STACK.toReversed().map((decision) => `${count(bucket[decision])} ${WORDS[decision]}`);
          const label = `${clock(start, { seconds: false })}: ${amounts.join(', ')}`;
          const parts = STACK.filter((decision) => bucket[decision] > 0).map((decision) => (
            <i class={decision} style={{ height: `${Math.max(LEAST_PERCENT, (100 * bucket[decision]) / peak)}%` }} />
          ));
          if (!onChoose || totalOf(bucket) === 0) {
            return (
              <div key={start} class="bar" title={label}>
                {parts}
              </div>
            );
          }
          const choose = () => onChoose(start, new Date(Date.parse(start) + bucketMs).toISOString());
          return (
            <button
              key={start}
              type="button"
              class="bar"
              title={label}
              aria-pressed={start === chosen}
              onClick={choose}
            >
              {parts}
            </button>
          );
        })}
      </div>
      <div class="ticks" aria-hidden="true">
        {ticks.map(({ start }) => (
          <span>{clock(start, { seconds: false })}</span>
        ))}
        <span>now</span>
      </div>
    </figure>
  );
}
