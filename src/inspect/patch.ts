import type { Invocation } from './shell/invocation.ts';
import { derive, type Value, valueOf } from './value.ts';

/** The file headers of an `apply_patch` envelope and of a unified diff. */
const HEADER =
  /^(?:[ \t]{0,16}\*\*\* (Add File|Update File|Delete File|Move to): |(\+\+\+|---) (?:[ab]\/)?|(rename (?:from|to)) )([^\t\r\n]+)/gm;

/** What a diff adds to its file. */
export function addedText(diff: string): string {
  return diff.replace(/^(?:[^+\n].*|\+\+\+ .*)?(?:\n|$)|^\+/gm, '');
}

/** Notes the files that a patch changes. */
export function readPatch(run: Invocation, patch: Value): void {
  const text = patch.value;
  const headers = [...text.matchAll(HEADER)];
  for (const [index, header] of headers.entries()) {
    const [, verb, side, rename, name] = header;
    const next = headers[index + 1];
    const path = valueOf(name!.trim().replace(/^"(?:[ab]\/)?(.*)"$/, '$1'));
    // A removed line that began with `-- ` looks like a header, but no `+++` follows it.
    if (side === '---') {
      if (next?.[2] === '+++' && next[4]!.trim() === '/dev/null') run.touch(path, 'delete');
    } else if (verb === 'Delete File' || rename === 'rename from' || next?.[1] === 'Move to') {
      run.touch(path, 'delete');
    } else if (side === undefined || headers[index - 1]?.[2] === '---') {
      run.write(path, derive(patch, addedText(text.slice(header.index + header[0].length, next?.index))));
    }
  }
}
