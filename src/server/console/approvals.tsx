import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { GrantView } from '../../gate/review/answers.ts';
import type { Status } from '../operator-routes.ts';
import type { Counts } from '../reading/counts.ts';
import { post } from './api.ts';
import { Approval } from './approval.tsx';
import { Chart, Totals } from './chart.tsx';
import { clock, plural, span } from './format.ts';
import { useAct, useKeys, useLoaded, useNow } from './hooks.ts';
import { Empty, Fault, Text } from './parts.tsx';
import { linkTo, linkWith } from './place.ts';
import { useRecords } from './records.ts';

const SETTLE_MS = 600;
const PAGE = 25;
const DENIALS_SHOWN = 5;
const REFRESH_MS = 5000;
const HOUR_MS = 3_600_000;

export function Approvals({ status, say }: { status: Status; say: (text: string) => void }) {
  const [limit, setLimit] = useState(PAGE);
  // A call that blocks its agent comes before one that was left pending.
  const queue = status.approvals.toSorted((a, b) => Number(b.isWaiting) - Number(a.isWaiting));
  const shown = queue.slice(0, limit);
  const isSettling = useSettling(shown.map(({ token }) => token));
  const inFocus = (selector: string) =>
    document.activeElement?.closest('article')?.querySelector<HTMLElement>(selector);
  useKeys({ a: () => inFocus('[data-approve]')?.focus(), d: () => inFocus('[data-deny]')?.click() });

  return (
    <div class="columns">
      <section class="stack">
        <header class="heading">
          <h1>Approvals</h1>
          {queue.length > 0 && <p>{plural(queue.length, 'call')} to answer</p>}
        </header>
        {queue.length === 0 && (
          <Empty icon="check" title="Nothing is waiting">
            A call that needs a person appears here as it happens.
          </Empty>
        )}
        {shown.map((approval) => (
          <Approval key={approval.token} approval={approval} isSettling={isSettling} onAnswer={say} />
        ))}
        {queue.length > limit && (
          <button type="button" onClick={() => setLimit(limit + PAGE)}>
            Show more ({queue.length - limit} left)
          </button>
        )}
      </section>
      <aside class="stack">
        <LastHour />
        <Denials />
        {status.grants.length > 0 && (
          <section class="card">
            <h2>Lasting approvals</h2>
            <ul class="rows">
              {status.grants.map((grant) => (
                <Grant key={grant.id} grant={grant} />
              ))}
            </ul>
          </section>
        )}
      </aside>
    </div>
  );
}

/** True for a moment after any request has moved into another's place. */
function useSettling(tokens: readonly string[]): boolean {
  const before = useRef(tokens);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [isSettling, setSettling] = useState(false);
  useLayoutEffect(() => {
    const hasMoved = before.current.some((token, at) => at < tokens.length && tokens[at] !== token);
    before.current = tokens;
    if (!hasMoved) return;
    setSettling(true);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setSettling(false), SETTLE_MS);
  }, [tokens.join()]);
  return isSettling;
}

function LastHour() {
  const { value, fault } = useLoaded<Counts>('audit/counts', { window: '1h' }, REFRESH_MS);
  return (
    <section class="card">
      <h2>
        <a href={linkTo('timeline', { window: '1h' })}>Last hour</a>
      </h2>
      <Totals counts={value} />
      <Chart counts={value} />
      <Fault of={fault} />
    </section>
  );
}

function Denials() {
  const latest = useRecords({ decision: 'deny' }, HOUR_MS).records.slice(0, DENIALS_SHOWN);
  const records = latest.filter((record) => record.type === 'decision');
  if (records.length === 0) return null;
  return (
    <section class="card">
      <h2>
        <a href={linkTo('timeline', { decision: 'deny' })}>Latest denials</a>
      </h2>
      <ul class="rows">
        {records.map(({ receiptId, tool, agentId, reasonCode, time }) => (
          <li key={receiptId}>
            <a href={linkWith({ receipt: receiptId })}>
              <code class="clip">
                <Text of={tool} />
              </code>
              <small class="clip">
                <Text of={`${agentId} · ${reasonCode}`} />
              </small>
            </a>
            <time dateTime={time}>{clock(time, { seconds: false })}</time>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Grant({ grant: { id, pattern, agentId, by, scope, expiresAt } }: { grant: GrantView }) {
  const { act, isBusy, fault } = useAct();
  const left = `${span(Date.parse(expiresAt) - useNow())} left`;
  return (
    <li>
      <div>
        <Text of={pattern} />
        <small>
          <Text of={`${agentId} · by ${by} · ${scope === 'conversation' ? 'one conversation' : left}`} />
        </small>
        <Fault of={fault} />
      </div>
      <button type="button" class="small" disabled={isBusy} onClick={() => act(() => post(`grants/${id}/revoke`))}>
        Revoke
      </button>
    </li>
  );
}
