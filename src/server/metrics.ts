import type { Verdict } from '../verdict.ts';
import type { Situation } from './situation.ts';

type Labels = Record<string, string | number>;

const BUCKET_SECONDS = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5];

/** One metric in Prometheus's text format. */
class Family {
  readonly #name: string;
  readonly #header: string;
  readonly #values = new Map<string, number>();

  constructor(name: string, type: 'counter' | 'gauge' | 'histogram', help: string) {
    this.#name = `governor_${name}`;
    this.#header = `# HELP ${this.#name} ${help}\n# TYPE ${this.#name} ${type}\n`;
  }

  add(amount: number, labels: Labels = {}, suffix = ''): this {
    const series = seriesOf(labels, suffix);
    this.#values.set(series, (this.#values.get(series) ?? 0) + amount);
    return this;
  }

  get(labels: Labels): number {
    return this.#values.get(seriesOf(labels, '')) ?? 0;
  }

  toString(): string {
    return this.#header + [...this.#values].map(([series, value]) => `${this.#name}${series} ${value}\n`).join('');
  }
}

function seriesOf(labels: Labels, suffix: string): string {
  const escape = (value: string) => value.replace(/["\\\n]/g, (found) => (found === '\n' ? '\\n' : `\\${found}`));
  const pairs = Object.entries(labels).map(([name, value]) => `${name}="${escape(String(value))}"`);
  return pairs.length === 0 ? suffix : `${suffix}{${pairs.join(',')}}`;
}

/** No label holds text that an agent chooses, so the number of series is bounded by the credentials issued. */
export class Metrics {
  readonly #decisions = new Family('decisions_total', 'counter', 'Calls that this instance decided.');
  readonly #waiting = new Family('waiting_calls', 'gauge', 'Calls that wait for a person on this instance.');
  readonly #requests = new Family('http_requests_total', 'counter', 'API requests that this instance answered.');
  readonly #durations = { counts: [...BUCKET_SECONDS, Infinity].map((limit) => ({ limit, count: 0 })), sum: 0 };

  noteRequest(operation: string, status: number): void {
    this.#requests.add(1, { operation, status });
  }

  waitingOf(agentId: string): number {
    return this.#waiting.get({ agent_id: agentId });
  }

  startDecision(agentId: string): { wait(): void; end(verdict: Verdict): void } {
    const startedAt = performance.now();
    const agent = { agent_id: agentId };
    let hasWaited = false;
    return {
      wait: () => {
        hasWaited = true;
        this.#waiting.add(1, agent);
      },
      end: ({ decision, reasonCode, tier }) => {
        this.#decisions.add(1, { ...agent, decision, reason_code: reasonCode, tier });
        if (hasWaited) return void this.#waiting.add(-1, agent);
        const seconds = (performance.now() - startedAt) / 1000;
        this.#durations.sum += seconds;
        for (const bucket of this.#durations.counts) if (seconds <= bucket.limit) bucket.count++;
      },
    };
  }

  /** `situation` is undefined while the store cannot be read. */
  render(situation: Situation | undefined): string {
    const gauge = (name: string, help: string, value: number) => new Family(name, 'gauge', help).add(value);
    const oldest = situation?.approvals[0];
    const oldestMs = situation && oldest ? Date.parse(situation.now) - Date.parse(oldest.createdAt) : 0;
    const shared = situation && [
      gauge('pending_approvals', 'Requests that wait for an answer, in the whole store.', situation.approvals.length),
      gauge('oldest_pending_approval_seconds', 'The age of the oldest of them.', oldestMs / 1000),
      gauge('halts', 'Halts in force.', situation.halts.length),
      gauge('changed_pins', 'Tools whose definition differs from its pin.', situation.changedPins.length),
    ];
    const isUp = gauge('store_up', 'Whether the store answers.', situation ? 1 : 0);
    return [this.#decisions, this.#histogram(), this.#waiting, this.#requests, isUp, ...(shared ?? [])].join('');
  }

  #histogram(): Family {
    const { counts, sum } = this.#durations;
    const family = new Family('decision_seconds', 'histogram', 'Time to decide a call that waited for nobody.');
    for (const { limit, count } of counts) family.add(count, { le: limit === Infinity ? '+Inf' : limit }, '_bucket');
    return family.add(sum, {}, '_sum').add(counts.at(-1)?.count ?? 0, {}, '_count');
  }
}
