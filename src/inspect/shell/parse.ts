import { forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash';
import { TooLarge } from '../facts.ts';
import { LIMITS, tooDeep } from '../limits.ts';

/** A syntax tree takes hundreds of times the memory of its source, so a long script is parsed a piece at a time. */
const PIECE = 64 * 1024;

/** Gives the script's statements in order, as one or more scripts, each with its own source. */
export function parseInPieces(source: string, read: (script: ParsedScript, source: string) => void): void {
  if (source.length > 2 * LIMITS.depth) refuseUnclosed(source);
  for (let start = 0, size = PIECE; ; ) {
    const piece = source.slice(start, start + size);
    const script = parse(piece);
    if (start + size >= source.length) return read(script, piece);
    const cut = lastSafeCut(script, piece);
    if (cut > 0) {
      read({ ...script, commands: script.commands.slice(0, cut), errors: undefined }, piece);
      start += script.commands[cut]!.pos;
      size = PIECE;
    } else {
      if (sizeOf(script) > LIMITS.statementWords) {
        throw new TooLarge(`One shell statement has more than ${LIMITS.statementWords} words.`);
      }
      size *= 2;
    }
  }
}

/** The last statement that parsing can start afresh from: all before it is whole, and no here-document is pending. */
function lastSafeCut({ commands, errors = [] }: ParsedScript, piece: string): number {
  const firstError = errors.reduce((first, { pos }) => Math.min(first, pos), Infinity);
  const hasHereDocument = piece.includes('<<');
  // The very last statement may be only the start of a word that belongs to the one before.
  return commands.findLastIndex(({ pos }, index) => {
    if (index === 0 || index === commands.length - 1 || pos > firstError) return false;
    return !hasHereDocument || /(?<!\\)\n/.test(piece.slice(commands[index - 1]!.end, pos));
  });
}

function sizeOf(node: SyntaxNode): number {
  if (node.type === 'Word' || node.type === 'HereDocBody') {
    // Substitutions are parsed later, when they are read.
    const mayHoldScript = node.type === 'Word' ? node.text[0] !== "'" : node.parts !== undefined;
    return mayHoldScript && /[$<>]\(|`/.test(node.text) ? 2 + (node.text.length >> 2) : 1;
  }
  let size = 0;
  forEachChild(node, (child) => void (size += sizeOf(child)));
  return size;
}

/** The parser reads the rest of the script again for each substitution that is left open. */
function refuseUnclosed(source: string): void {
  if (!/[$<>]\(/.test(source)) return;
  let open = 0;
  for (const [sign] of source.matchAll(/[$<>]\(|\)/g)) {
    open = sign === ')' ? Math.max(open - 1, 0) : open + 1;
    if (open > LIMITS.depth) throw tooDeep();
  }
}
