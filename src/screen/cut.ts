import type { Hit } from './findings.ts';
import { passageAround } from './passage.ts';
import { matchesAt } from './search.ts';

/** Free of quotes, commas, colons and backslashes, so that it fits in a field of CSV, YAML or JSON. */
export const NOTICE = '(governor removed a suspected prompt injection here)';

/** JSON in a string in JSON. Each level is scanned again, so deeper ones are cut as plain text. */
const MAX_JSON_DEPTH = 8;
const KEY_END = /\s*:/y;

type HitsIn = (text: string) => readonly Hit[];

/** Replaces the passage around each hit with the notice. Text that is JSON stays JSON. */
export function cut(text: string, hits: readonly Hit[], hitsIn: HitsIn, depth = 0): string {
  if (hits.length === 0) return text;
  return depth < MAX_JSON_DEPTH && isJson(text) ? cutInJson(text, hitsIn, depth) : cutPassages(text, hits);
}

function cutPassages(text: string, hits: readonly Hit[]): string {
  const pieces: string[] = [];
  let done = 0;
  for (const hit of hits) {
    if (hit.end <= done) continue;
    const { start, end } = passageAround(text, hit, done);
    const kept = text.slice(done, start);
    if (done === 0 || kept.trim() !== '') pieces.push(kept, NOTICE);
    done = end;
  }
  return pieces.join('') + text.slice(done);
}

function isJson(text: string): boolean {
  if (!/^\s*["[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** String by string, so that the layout and big numbers stay as they were written. */
function cutInJson(json: string, hitsIn: HitsIn, depth: number): string {
  const pieces: string[] = [];
  let done = 0;
  for (let start = json.indexOf('"'); start !== -1; ) {
    let end = start + 1;
    while (json[end] !== '"') end += json[end] === '\\' ? 2 : 1;
    end++;
    const text = JSON.parse(json.slice(start, end)) as string;
    const screened = cut(text, hitsIn(text), hitsIn, depth + 1);
    if (screened !== text) {
      // Numbered, so that two keys that were cut do not become one.
      const suffix = matchesAt(KEY_END, json, end) ? ` (${pieces.length / 2 + 1})` : '';
      pieces.push(json.slice(done, start), JSON.stringify(screened + suffix));
      done = end;
    }
    start = json.indexOf('"', end);
  }
  return pieces.join('') + json.slice(done);
}
