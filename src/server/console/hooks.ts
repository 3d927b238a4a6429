import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../errors.ts';
import type { Status } from '../operator-routes.ts';
import { get, type Query, queryText } from './api.ts';

const RETRY_MS = 1500;
/** Longer than the server holds a request for news. */
const STATUS_PATIENCE_MS = 35_000;

let clockOffset = 0;

/** The store's time, by which requests expire, whatever this device's clock says. */
export function now(): number {
  return Date.now() + clockOffset;
}

export function useNow(): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return now();
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Follows the server by long polling, which unlike a timer is not slowed in a background tab. */
export function useStatus(): { status?: Status; fault?: string } {
  const [state, setState] = useState<{ status?: Status; fault?: string }>({});
  useTask([], async (signal) => {
    for (let after: string | undefined; !signal.aborted; ) {
      try {
        const limited = AbortSignal.any([signal, AbortSignal.timeout(STATUS_PATIENCE_MS)]);
        const status = await get<Status>('status', { after }, limited);
        after = status.revision;
        clockOffset = Date.parse(status.now) - Date.now();
        setState({ status });
      } catch (error) {
        after = undefined;
        setState(({ status }) => ({ status, fault: messageOf(error) }));
        await pause(RETRY_MS);
      }
    }
  });
  return state;
}

/** Runs `task` whenever `keys` change, and aborts the run before. */
export function useTask(keys: readonly unknown[], task: (signal: AbortSignal) => Promise<void>): void {
  useEffect(() => {
    const controller = new AbortController();
    void task(controller.signal);
    return () => controller.abort();
  }, keys);
}

export interface Loaded<Value> {
  value?: Value;
  fault?: string;
  /** `value`, if there is one, answers an earlier query. */
  isLoading: boolean;
}

/** Reads a path, and again every `everyMs` while the tab is in view. */
export function useLoaded<Value>(path: string, query: Query = {}, everyMs?: number): Loaded<Value> {
  const key = path + queryText(query);
  const [state, setState] = useState<{ key?: string; value?: Value; fault?: string }>({});
  useTask([key], async (signal) => {
    do {
      const outcome = await get<Value>(path, query, signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ fault: messageOf(error) }),
      );
      if (signal.aborted) return;
      setState((before) => ({ key, value: before.key === key ? before.value : undefined, ...outcome }));
    } while (everyMs !== undefined && (await nextLook(everyMs, signal)));
  });
  return { ...state, isLoading: state.key !== key };
}

/** Waits for a while, and until the tab is in view. False if the wait was called off. */
export async function nextLook(ms: number, signal: AbortSignal): Promise<boolean> {
  await pause(ms);
  while (document.hidden && !signal.aborted) await pause(500);
  return !signal.aborted;
}

/** Runs one act at a time, and keeps its failure to show beside the button. */
export function useAct() {
  const [state, setState] = useState<{ isBusy: boolean; fault?: string }>({ isBusy: false });
  const isBusy = useRef(false);
  async function attempt(work: () => Promise<unknown>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isBusy: true });
    const fault = await work().then(() => undefined, messageOf);
    isBusy.current = false;
    setState({ isBusy: false, fault });
  }
  return { ...state, act: (work: () => Promise<unknown>) => void attempt(work) };
}

export function useWindowEvent<Type extends Event>(name: string, listener: (event: Type) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const forward = (event: Event) => latest.current(event as Type);
    addEventListener(name, forward);
    return () => removeEventListener(name, forward);
  }, [name]);
}

/** Single keys, which are ignored while typing and under a dialog. */
export function useKeys(actions: Record<string, () => void>): void {
  useWindowEvent<KeyboardEvent>('keydown', (event) => {
    const isTyping = (event.target as Element).matches('input, select, textarea');
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isModified || document.querySelector('dialog[open]') || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]?.();
  });
}

/** Moves the focus along the page's list. */
export function stepFocus(step: 1 | -1): void {
  const items = [...document.querySelectorAll<HTMLElement>('[data-step]')];
  const at = items.findIndex((item) => item.contains(document.activeElement));
  items[at < 0 ? 0 : at + step]?.focus();
}
