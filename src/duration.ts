import { UserError } from './errors.ts';

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** `500ms`, `30s`, `5m`, `24h`, `7d` or a bare number of seconds, as milliseconds. */
export function parseDuration(text: string | number): number {
  const match = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(String(text).trim());
  if (!match) throw new UserError(`"${text}" is not a duration. Write 500ms, 30s, 5m, 24h, 7d or a number of seconds.`);
  return Math.round(Number(match[1]) * UNIT_MS[(match[2] ?? 's') as keyof typeof UNIT_MS]);
}

/** In the largest unit that fits, rounded up. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).find(([, size]) => ms >= 2 * size || ms === size) ?? ['ms', 1];
  return `${Math.ceil(ms / size)}${unit}`;
}
