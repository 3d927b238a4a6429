import { forEachChild, type ParsedScript, parse, type SyntaxNode } from 'unbash';
import { type Budget, COST, checkWords, LIMITS, tooDeep } from '../limits.ts';

/** A syntax tree takes hundreds of times the memory of its source, so a long script is parsed a piece at a time. */
const PIECE = 64 * 1024;
/** The most text, of a kind not yet known, that is added to a piece whose first statement has not ended. */
const LONGEST_STEP = 1024 * 1024;
const ONE_PART = /^(?:'[^']*'|"[^"\\$`]*")$/;

/** Gives the script's statements in order, as one or more scripts, each with its own source. */
export function parseInPieces(
  source: string,
  budget: Budget,
  read: (script: ParsedScript, source: string) => void,
): void {
  if (source.length > 2 * LIMITS.depth) refuseUnclosed(source);
  for (let start = 0, size = PIECE; ; ) {
    const piece = source.slice(start, start + size);
    const script = parse(piece);
    const open: OpenDocument = { end: piece.length };
    if (size > PIECE) chargeFor(script, open, budget);
    if (start + size >= source.length) return read(script, piece);
    const cut = lastSafeCut(script, piece);
    if (cut > 0) {
      read({ ...script, commands: script.commands.slice(0, cut), errors: undefined }, piece);
      start += script.commands[cut]!.pos;
      size = PIECE;
    } else {
      // The rest of a here-document is only text, however long it is.
      const from = start + size - (open.delimiter?.length ?? 0);
      const text = open.delimiter ? source.indexOf(open.delimiter, from) - from : 0;
      size += Math.max(text + PIECE, Math.min(size, LONGEST_STEP));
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

/** The here-document, if any, that is still open at the end of a piece. */
interface OpenDocument {
  readonly end: number;
  delimiter?: string;
}

/** A piece that had to grow is parsed again at each step, and is held in memory whole. */
function chargeFor({ commands, errors = [] }: ParsedScript, open: OpenDocument, budget: Budget): void {
  const size = commands.reduce((sum, statement) => sum + sizeOf(statement, open), errors.length);
  checkWords(size);
  budget.spend(size * COST.word);
}

/** About how many nodes it will have. Words and arithmetic are parsed only when they are read, so their text is measured. */
function sizeOf(node: SyntaxNode, open: OpenDocument): number {
  if (node.type === 'Word') return ONE_PART.test(node.text) ? 1 : partsIn(node.text, /[$'"*?[{,\\]/g);
  if (node.type === 'ArithmeticCommand' || node.type === 'ArithmeticFor') return (node.end - node.pos) >> 1;
  if (node.type === 'HereDoc') {
    if (node.body.end >= open.end) open.delimiter = node.delimiter?.value;
    return node.delimiter?.quoted ? 1 : partsIn(node.body.text, /\$/g);
  }
  let size = 0;
  forEachChild(node, (child) => void (size += sizeOf(child, open)));
  return size;
}

function partsIn(text: string, signs: RegExp): number {
  let count = 1;
  while (signs.test(text)) count++;
  return /[$<>]\(|\$\[|`/.test(text) ? Math.max(count, text.length >> 2) : count;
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
