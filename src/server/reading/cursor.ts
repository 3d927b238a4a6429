import type { Position } from '../../audit/read/filter.ts';

export const CURSOR = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z_[\da-f]{16}-\d{1,15}$/;

/** Where a page ended. It means the same on every instance. */
export function cursorOf({ time, receiptId }: Position): string {
  return `${time}_${receiptId}`;
}

export function positionOf(cursor: string): Position {
  const [time = '', receiptId = ''] = cursor.split('_');
  return { time, receiptId };
}
