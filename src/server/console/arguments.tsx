import { useMemo, useState } from 'preact/hooks';
import { isRecord } from '../../json.ts';
import type { Finding } from '../../verdict.ts';
import { plural } from './format.ts';
import { piecesOf, riskyPhrases } from './marks.ts';
import { Text } from './parts.tsx';

const COMMAND_KEYS = /^(cmd|commands?|script|chars)$/i;
const PATCH_START = /^(\*\*\* Begin Patch|diff --git |--- \S|@@)/m;
/** Past these, the rest is folded behind a button that says how much there is. A risky line is not folded. */
const FIRST = { lines: 20, fields: 30, riskyLines: 50 };
const MORE = 500;
/** A longer line is shown as several, so that folding bounds the text too. */
const LINE_PARTS = /[^]{1,2000}/gu;

type Sort = 'command' | 'patch' | 'text';

/** A call's arguments, with the words behind each finding marked. */
export function Arguments({ args, findings = [] }: { args: unknown; findings?: readonly Finding[] }) {
  const [shown, setShown] = useState(FIRST.fields);
  const phrases = useMemo(() => riskyPhrases(findings), [findings]);
  const fields = isRecord(args) ? Object.entries(args) : args === undefined ? [] : [['value', args] as const];
  if (fields.length === 0) return <p class="arguments none">No arguments</p>;
  return (
    <dl class="arguments">
      {fields.slice(0, shown).map(([name, value]) => (
        <div key={name}>
          <dt>
            <Text of={name} />
          </dt>
          <dd>
            <Value name={name} value={value} phrases={phrases} />
          </dd>
        </div>
      ))}
      {fields.length > shown && (
        <button type="button" class="fold" onClick={() => setShown(shown + MORE)}>
          {plural(fields.length - shown, 'more argument')} not shown
        </button>
      )}
    </dl>
  );
}

function Value({ name, value, phrases }: { name: string; value: unknown; phrases: string[] }) {
  const isCommand = COMMAND_KEYS.test(name);
  if (
    name === 'commands' &&
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((each) => typeof each === 'string')
  )
    return <Lines text={value.join('\n')} sort="command" phrases={phrases} />;
  if (typeof value !== 'string') return <Lines text={JSON.stringify(value, null, 2)} sort="text" phrases={phrases} />;
  if (isCommand) return <Lines text={value} sort="command" phrases={phrases} />;
  if (name === 'diff' || PATCH_START.test(value)) return <Lines text={value} sort="patch" phrases={phrases} />;
  // Quotes tell "5" from 5, and show spaces at the ends.
  return <Lines text={value.includes('\n') ? value : `"${value}"`} sort="text" phrases={phrases} />;
}

function Lines({ text, sort, phrases }: { text: string; sort: Sort; phrases: string[] }) {
  const [shown, setShown] = useState(FIRST.lines);
  const lines = useMemo(() => text.split(/\r?\n/).flatMap((line) => line.match(LINE_PARTS) ?? ['']), [text]);
  const risky = useMemo(
    () => lines.flatMap((line, at) => (piecesOf(line, phrases).some(({ isRisky }) => isRisky) ? [at] : [])),
    [lines, phrases],
  );
  const later = risky.filter((at) => at >= shown).slice(0, FIRST.riskyLines);
  const fold = (from: number, to: number) =>
    to > from && (
      <button type="button" class="fold" onClick={() => setShown(from + MORE)}>
        {plural(to - from, 'more line')} not shown
      </button>
    );
  const line = (text: string) => (
    <div class={`line ${sort === 'patch' ? patchRole(text) : ''}`}>
      {piecesOf(text, phrases).map(({ text, isRisky }) =>
        isRisky ? (
          <mark>
            <Text of={text} />
          </mark>
        ) : (
          <Text of={text} />
        ),
      )}
    </div>
  );
  const after = (index: number) => (later[index - 1] ?? shown - 1) + 1;
  return (
    <div class={`lines is-${sort}`}>
      {lines.slice(0, shown).map(line)}
      {later.map((at, index) => [fold(after(index), at), line(lines[at] ?? '')])}
      {fold(after(later.length), lines.length)}
    </div>
  );
}

function patchRole(line: string): string {
  if (/^(\*\*\* |@@|diff --git )/.test(line)) return 'hunk';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : '';
}
