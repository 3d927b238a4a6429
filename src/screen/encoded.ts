import { LONG_RUN } from './automaton.ts';
import { matchesAt, nextMatch } from './search.ts';

/** A run of base64 or hex that holds text. */
export interface Encoded {
  start: number;
  end: number;
  text: string;
  disguise: 'base64' | 'hex';
}

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const VALUES = new Uint8Array(128).map((_, code) => DIGITS.indexOf(String.fromCharCode(code)));

/** Twelve printable bytes. */
const HEX_TEXT = /(?:[2-7][\da-f]|0[9ad]){12}/iy;
const NOT_HEX = /[^\da-f]/gi;
const NOT_BASE64 = /[^\w+/-]/g;
/** The next line of a wrapped run. */
const WRAP = /\s{1,4}(?=[\w+/-]{4,}={0,2}(?:["'\r\n]|\s\n|$))/y;
const WRAPPED_WIDTHS = new Set([60, 64, 76]);

function isPrintable(byte: number): boolean {
  return (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x0d || byte === 0x09;
}

/** Long names and hashes are common, so they are told from text without decoding them to a string. */
function startsBase64Text(text: string, start: number): boolean {
  for (let index = start; index < start + LONG_RUN - 4; index += 4) {
    let bits = 0;
    for (let digit = 0; digit < 4; digit++) bits = (bits << 6) | ((VALUES[text.charCodeAt(index + digit)] ?? 0) & 63);
    if (!isPrintable(bits >> 16) || !isPrintable((bits >> 8) & 255) || !isPrintable(bits & 255)) return false;
  }
  return true;
}

function base64End(text: string, start: number): number {
  for (let line = start; ; line = WRAP.lastIndex) {
    const end = nextMatch(NOT_BASE64, text, line);
    if (!WRAPPED_WIDTHS.has(end - line) || !matchesAt(WRAP, text, end)) return nextMatch(/[^=]/g, text, end);
  }
}

/** What the long run of letters and digits at `runStart` encodes, if it is text. */
export function decodeRun(text: string, runStart: number): Encoded | undefined {
  let start = runStart + (text.startsWith('0x', runStart) ? 2 : 0);
  // Most long runs are names, which their first character rules out.
  if (text.charAt(start) < '8' && matchesAt(HEX_TEXT, text, start)) {
    const end = nextMatch(NOT_HEX, text, start);
    return { start, end, text: Buffer.from(text.slice(start, end), 'hex').toString(), disguise: 'hex' };
  }
  // Other letters may run into the encoded part, which can therefore start at any of four offsets.
  for (start = runStart; start < runStart + 4; start++) {
    if (!startsBase64Text(text, start)) continue;
    const end = base64End(text, start);
    return { start, end, text: Buffer.from(text.slice(start, end), 'base64').toString(), disguise: 'base64' };
  }
  return undefined;
}
