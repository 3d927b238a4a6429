import { truncate } from '../wording.ts';
import { printable } from './text.ts';

/** Untrusted text of any size, as one safe line that fits a column. */
export function shorten(text: string, width: number): string {
  return truncate(printable(text.slice(0, width + 1)), width);
}
