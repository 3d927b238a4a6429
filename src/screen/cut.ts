import type { Hit } from './findings.ts';
import { passageAround } from './passage.ts';

/** Free of quotes, commas, colons and backslashes, so that it fits in a field of CSV, YAML or JSON. */
export const NOTICE = '(governor removed a suspected prompt injection here)';

/** Replaces the passage around each hit with the notice. Text that is JSON stays JSON. */
export function cut(text: string, hits: readonly Hit[], hitsIn: (text: string) => readonly Hit[]): string {
  if (hits.length === 0) return text;
  return isJson(text) ? cutInJson(text, hitsIn) : cutPassages(text, hits);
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
function cutInJson(json: string, hitsIn: (text: string) => readonly Hit[]): string {
  const pieces: string[] = [];
  let done = 0;
  for (let start = json.indexOf('"'); start !== -1; ) {
    let end = start + 1;
    while (json[end] !== '"') end += json[end] === '\\' ? 2 : 1;
    end++;
    const text = JSON.parse(json.slice(start, end)) as string;
    const screened = cut(text, hitsIn(text), hitsIn);
    if (screened !== text) {
      KEY_END.lastIndex = end;
      // Numbered, so that two keys that were cut do not become one.
      const suffix = KEY_END.test(json) ? ` (${pieces.length / 2 + 1})` : '';
      pieces.push(json.slice(done, start), JSON.stringify(screened + suffix));
      done = end;
    }
    start = json.indexOf('"', end);
  }
  return pieces.join('') + json.slice(done);
}

const KEY_END = /\s*:/y;
