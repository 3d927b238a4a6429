import { useEffect, useRef, useState } from 'preact/hooks';
import type { AuditRecord } from '../../audit/format.ts';
import { parseDuration } from '../../duration.ts';
import { isRecord } from '../../json.ts';
import { TIERS } from '../../verdict.ts';
import type { Counts } from '../reading/counts.ts';
import type { Query } from './api.ts';
import { Chart, Totals } from './chart.tsx';
import { clock } from './format.ts';
import { useAct, useLoaded } from './hooks.ts';
import { Empty, Fault, Icon, Text, TierBadge } from './parts.tsx';
import { change, linkWith } from './place.ts';
import { Outcome } from './receipt.tsx';
import { useRecords } from './records.ts';

const TYPING_MS = 250;
const REFRESH_MS = 5000;
const PREVIEW_LENGTH = 160;
const RECEIPT = /^[\da-f]{16}-\d+$/;
const WINDOWS = ['1h', '24h', '7d', '30d'];

const VIEWS: Record<string, Query> = {
  All: {},
  Permitted: { decision: 'permit' },
  Deferred: { decision: 'defer' },
  Denied: { decision: 'deny' },
  Observed: { observed: 'true' },
  Events: { type: 'event' },
};
const NO_VIEW = { decision: undefined, observed: undefined, type: undefined };
const NO_RANGE = { since: undefined, until: undefined };

/** Filters that a receipt's links set, and what to call them. */
const CHIPS = {
  agentId: 'agent',
  tool: 'tool',
  server: 'server',
  principal: 'principal',
  reasonCode: 'code',
  runId: 'run',
  traceId: 'trace',
};

export function Timeline({ query }: { query: Query }) {
  const { receipt: _receipt, window: asked = '24h', since, until, ...filter } = query;
  const isAllTime = asked === 'all';
  const window = WINDOWS.includes(asked) ? asked : '30d';
  const counts = useLoaded<Counts>('audit/counts', { ...filter, window }, REFRESH_MS);
  const list = useRecords({ ...filter, since, until }, isAllTime ? Infinity : parseDuration(window));
  const older = useAct();
  const isChosen = (view: Query) => Object.keys(NO_VIEW).every((name) => query[name] === view[name]);

  return (
    <div class="stack">
      <header class="heading">
        <h1>Timeline</h1>
        {list.isPaused && (
          <button type="button" class="small" onClick={list.resume}>
            Paused · show the newest
          </button>
        )}
      </header>
      <div class="filters" role="search">
        <Search text={filter.search ?? ''} />
        <div class="segments" role="group" aria-label="Show">
          {Object.entries(VIEWS).map(([label, view]) => (
            <button type="button" aria-pressed={isChosen(view)} onClick={() => change({ ...NO_VIEW, ...view })}>
              {label}
            </button>
          ))}
        </div>
        <select
          aria-label="Tier"
          value={filter.tier ?? ''}
          onChange={(event) => change({ tier: event.currentTarget.value })}
        >
          <option value="">Any tier</option>
          {TIERS.map((tier) => (
            <option>{tier}</option>
          ))}
        </select>
        <select
          aria-label="Period"
          value={isAllTime ? asked : window}
          onChange={(event) => change({ window: event.currentTarget.value, ...NO_RANGE })}
        >
          {WINDOWS.map((each) => (
            <option value={each}>Last {each}</option>
          ))}
          <option value="all">All time</option>
        </select>
      </div>
      <Chips query={query} />
      {filter.type !== 'event' && (
        <section class={`card overview ${counts.isLoading ? 'stale' : ''}`}>
          <Totals counts={counts.value} />
          <Chart counts={counts.value} chosen={since} onChoose={(since, until) => change({ since, until })} />
          {isAllTime && <p class="quiet">The chart covers the last 30 days.</p>}
        </section>
      )}
      <Fault of={list.fault ?? counts.fault ?? older.fault} />
      {list.records.length > 0 && (
        <ol class={`card records ${list.isLoading ? 'stale' : ''}`} aria-busy={list.isLoading} aria-label="Records">
          {list.records.map((record) => (
            <Row key={record.receiptId} record={record} />
          ))}
        </ol>
      )}
      {list.records.length === 0 && !list.isLoading && !list.fault && (
        <Empty icon="search" title="No records match">
          {isAllTime ? 'Try fewer filters.' : <a href={linkWith({ window: 'all', ...NO_RANGE })}>Search all time</a>}
        </Empty>
      )}
      {list.next !== undefined && (
        <button type="button" disabled={older.isBusy} onClick={() => older.act(list.loadOlder)}>
          Show older
        </button>
      )}
    </div>
  );
}

function Search({ text }: { text: string }) {
  const [typed, setTyped] = useState(text);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => setTyped((before) => (before.trim() === text ? before : text)), [text]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const type = (value: string) => {
    const search = value.trim();
    setTyped(value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => change(RECEIPT.test(search) ? { receipt: search } : { search }), TYPING_MS);
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search, or paste a receipt id"
        autocomplete="off"
        maxLength={1000}
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
      />
    </label>
  );
}

function Chips({ query }: { query: Query }) {
  const { since, until } = query;
  const chips = Object.entries(CHIPS)
    .filter(([name]) => query[name])
    .map(([name, label]): [string, Query] => [`${label}: ${query[name]}`, { [name]: undefined }]);
  if (since) chips.push([`${clock(since)} to ${until ? clock(until) : 'now'}`, NO_RANGE]);
  if (chips.length === 0) return null;
  return (
    <div class="chips">
      {chips.map(([label, without]) => (
        <button type="button" class="small" title="Remove this filter" onClick={() => change(without)}>
          <Text of={label} /> <Icon name="cross" />
        </button>
      ))}
    </div>
  );
}

function Row({ record }: { record: AuditRecord }) {
  const isCall = record.type === 'decision';
  const subject = isCall ? [record.server, record.tool].filter(Boolean).join('/') : `by ${record.by}`;
  return (
    <li>
      <a href={linkWith({ receipt: record.receiptId })} data-step>
        <time dateTime={record.time} title={record.time}>
          {clock(record.time)}
        </time>
        <Outcome record={record} />
        <span class="clip agent">
          <Text of={record.agentId ?? ''} />
        </span>
        <code class="clip subject">
          <Text of={subject} />
        </code>
        <code class="clip preview">
          <Text of={previewOf(isCall ? record.args : record.details)} />
        </code>
        {isCall && (record.tier === 'red' || record.tier === 'black') && <TierBadge tier={record.tier} />}
      </a>
    </li>
  );
}

function previewOf(value: unknown): string {
  const show = (member: unknown) => (typeof member === 'string' ? member : (JSON.stringify(member) ?? ''));
  const fields = isRecord(value) ? Object.entries(value) : undefined;
  const text = fields?.map(([name, member]) => `${name}: ${show(member).slice(0, PREVIEW_LENGTH)}`).join(' · ');
  return (text ?? show(value)).slice(0, PREVIEW_LENGTH);
}
