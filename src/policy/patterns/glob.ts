export type Test = (text: string) => boolean;

/** An escaped character, a [class], or any one character. */
const TOKEN = /\\.|\[[!^]?[^\]]+\]|./gsu;

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** `*` is any run of characters, and nothing else is special. */
export function wildcard(pattern: string): Test {
  if (!pattern.includes('*')) return (text) => text === pattern;
  return inOrder(pattern.split('*').map(escapeRegExp), '');
}

/** `*`, `?`, `[a-z]` and `[!a-z]`; a backslash makes the next character plain. */
export function glob(pattern: string, { caseBlind = false } = {}): Test {
  const pieces = [''];
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === '*') pieces.push('');
    else pieces[pieces.length - 1] += sourceOf(token);
  }
  return inOrder(pieces, caseBlind ? 'i' : '');
}

export function isGlob(pattern: string): boolean {
  return /[*?[\\]/.test(pattern);
}

/** `a.{js,ts}` as `a.js` and `a.ts`. */
export function expandBraces(pattern: string): string[] {
  const group = /(?<!\\)\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const before = pattern.slice(0, group.index);
  const after = pattern.slice(group.index + group[0].length);
  return (group[1] ?? '').split(',').flatMap((choice) => expandBraces(before + choice + after));
}

function sourceOf(token: string): string {
  if (token === '?') return '.';
  if (token.length > 1 && token[0] === '\\') return escapeRegExp(token.slice(1));
  if (token.length > 2 && token[0] === '[')
    return `[${token.slice(1, -1).replace(/^!/, '^').replace(/[\\[]/g, '\\$&')}]`;
  return escapeRegExp(token);
}

/** Finds each piece after the last. No piece has a quantifier, so nothing backtracks and time is linear in the text. */
function inOrder(pieces: readonly string[], flags: string): Test {
  const last = pieces.length - 1;
  const steps = pieces.flatMap((piece, index) =>
    piece === '' && last > 0 ? [] : new RegExp(index === last ? `${piece}$` : piece, `${flags}su${index ? 'g' : 'y'}`),
  );
  return (text) => {
    let position = 0;
    for (const step of steps) {
      step.lastIndex = position;
      if (!step.test(text)) return false;
      position = step.lastIndex;
    }
    return true;
  };
}
