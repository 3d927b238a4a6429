import { formatDuration } from '../duration.ts';

/** `5m ago` or `in 5m`. */
export function fromNow(time: string | number): string {
  const ms = new Date(time).getTime() - Date.now();
  const span = formatDuration(Math.max(1000, Math.floor(Math.abs(ms) / 1000) * 1000));
  return ms < 0 ? `${span} ago` : `in ${span}`;
}
