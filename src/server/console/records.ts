import { useState } from 'preact/hooks';
import { compareRecords } from '../../audit/read/filter.ts';
import { messageOf } from '../../errors.ts';
import { cursorOf } from '../reading/cursor.ts';
import type { RecordPage } from '../reading/jobs.ts';
import { get, type Query, queryText } from './api.ts';
import { nextLook, now, useTask } from './hooks.ts';

const REFRESH_MS = 2000;
/** A replica ships its records a little after it writes them. */
const OVERLAP_MS = 30_000;
const MOST_KEPT_LIVE = 300;

interface Records extends RecordPage {
  key?: string;
  fault?: string;
  /** Older pages were asked for, so the list holds still. */
  isPaused?: boolean;
}

/** The newest records that match, kept up to date until older ones are asked for. */
export function useRecords(query: Query, windowMs: number) {
  const [restarts, setRestarts] = useState(0);
  const key = `${queryText(query)} ${windowMs} ${restarts}`;
  const [state, setState] = useState<Records>({ records: [] });
  const earliest = () => (query.since ? Date.parse(query.since) : now() - windowMs);
  const from = (time: number) => (time > 0 ? new Date(time).toISOString() : undefined);

  useTask([key], async (signal) => {
    let readAt: number | undefined;
    do {
      const startedAt = now();
      const isFirst = readAt === undefined;
      try {
        const since = from(Math.max(earliest(), (readAt ?? 0) - OVERLAP_MS));
        const page = await get<RecordPage>('audit', { ...query, since }, signal);
        if (!signal.aborted) setState((before) => (isFirst ? { key, ...page } : withNews(before, page)));
        readAt = startedAt;
      } catch (error) {
        const fault = messageOf(error);
        if (!signal.aborted) setState((before) => (isFirst ? { key, records: [], fault } : { ...before, fault }));
      }
    } while (await nextLook(REFRESH_MS, signal));
  });

  async function loadOlder(): Promise<void> {
    setState((before) => ({ ...before, isPaused: true }));
    const page = await get<RecordPage>('audit', { ...query, since: from(earliest()), before: state.next });
    setState((before) =>
      before.key === key ? { ...before, records: [...before.records, ...page.records], next: page.next } : before,
    );
  }

  return { ...state, isLoading: state.key !== key, loadOlder, resume: () => setRestarts(restarts + 1) };
}

function withNews(before: Records, news: RecordPage): Records {
  // Rows must not slide away from someone who is reading or choosing one.
  if (before.isPaused || document.querySelector('.records:hover, .records :focus-visible')) {
    const isBehind = news.records.some(({ receiptId }) => !before.records.some((old) => old.receiptId === receiptId));
    return { ...before, fault: undefined, isPaused: before.isPaused || isBehind };
  }
  const known = new Set(before.records.map(({ receiptId }) => receiptId));
  const fresh = news.records.filter(({ receiptId }) => !known.has(receiptId));
  // A whole page of news may not reach back to the old rows, and a list with a gap in it would mislead.
  if (news.next && fresh.length === news.records.length) return { key: before.key, ...news };
  const records = [...fresh, ...before.records].sort((a, b) => compareRecords(b, a)).slice(0, MOST_KEPT_LIVE);
  const last = records.at(-1);
  const hasOlder = before.next !== undefined || records.length === MOST_KEPT_LIVE;
  return { key: before.key, records, next: hasOlder && last ? cursorOf(last) : undefined };
}
