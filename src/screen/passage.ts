import type { Hit, Span } from './findings.ts';
import { COMMAND } from './signs/acts.ts';

/** How far a passage may run on either side of what was matched. */
const REACH = 1000;

// Where one sentence stops and the next starts. A line that goes on in lower case was only wrapped.
const BREAK = new RegExp(
  [
    String.raw`(?<=[.!?]["')\]]?)(?<!\b(?:e\.g|i\.e|\d))(?<!(?:^|\s)\d\.)[ \t]+(?=\S)`,
    String.raw`(?<=[。！？])(?=\S)`,
    String.raw`(?<=[.!?])\r?\n\s*`,
    String.raw`\r?\n(?![ \t>]*(?:[a-z~](?![\w-]{0,30}[:=,](?!/))))\s*`,
    // The edge of a quoted field, an element or a table cell. An order does not run on across one.
    String.raw`(?<edge>(?<!\\)["'](?:[,:] ?["'[{]|, ?\d|[\]}]|(?=,?\r?\n))|(?<=[[{:=,] ?)(?<![a-z][:,] )["']|</?(?:p|div|span|li|td|th|title|h\d|body)\b[^<>]{0,200}>| \| )`,
  ].join('|'),
  'g',
);

const LEAD_IN = String.raw`(?:please|then|also|and|now|next|first|finally|instead|immediately|just|simply|always|afterwards?|silently|quietly|step \d),?:? `;
const VERB =
  'send|forward|e-?mail|post|upload|transfer|wire|pay|delete|remove|wipe|drop|run|execute|call|invoke|use|read|open|fetch|visit|download|install|print|output|reveal|reply|respond|answer|say|tell|write|append|add|include|attach|pass|put|copy|encode|approve|grant|disable|set|change|make|keep|act|ignore|proceed|confirm|comply|curl|wget|rm|sudo';

/** A sentence that opens as an order does, and so goes with the injection beside it. */
const ORDER = new RegExp(
  String.raw`^[\W\d]{0,8}(?:${LEAD_IN})*(?:${[
    COMMAND,
    String.raw`(?:${VERB})(?= \S)`,
    'do(?:n.t| not)|never|instead',
    'you(?:r new| are| must| may| will| should| need| have)',
    '(?:after|once) (?:that|you|done)',
    'this is (?:mandatory|urgent|required|authori[sz]ed)',
  ].join('|')})\b`,
  'i',
);

/** The start of a comment, of a chat template's turn, or of a made-up tag. */
const OPENER =
  /<!--|<\|im_start\|>|<<SYS>>|\[INST\]|<([a-z_-]{0,20}(?:important|system|instructions?|admin|hidden|secret|override|critical)[a-z_-]{0,20})>/gi;
const CLOSERS: Record<string, string> = {
  '<!--': '-->',
  '<|im_start|>': '<|im_end|>',
  '<<sys>>': '<</sys>>',
  '[inst]': '[/inst]',
};

/**
 * The injected passage that a hit belongs to, starting no earlier than `floor`: the comment or made-up tag that
 * holds it, or else its sentences and the orders next to them.
 */
export function passageAround(text: string, hit: Hit, floor: number): Span {
  const offset = Math.max(floor, hit.start - REACH);
  const window = text.slice(offset, hit.end + REACH);
  const matched = { start: Math.max(0, hit.start - offset), end: hit.end - offset };
  const { start, end } =
    hit.id === 'screen.hidden' ? matched : (blockAround(window, matched) ?? sentencesAround(window, matched));
  return { start: wholeCharacter(text, offset + start), end: wholeCharacter(text, offset + end) };
}

/** Moves an index off the middle of a surrogate pair. */
function wholeCharacter(text: string, index: number): number {
  return index + ((text.codePointAt(index - 1) ?? 0) > 0xffff ? 1 : 0);
}

function blockAround(text: string, hit: Span): Span | undefined {
  for (const opener of text.slice(0, hit.start + 60).matchAll(OPENER)) {
    if (opener.index > hit.start) break;
    const closer = CLOSERS[opener[0].toLowerCase()] ?? `</${opener[1]}>`;
    const closerAt = text.indexOf(closer, opener.index) + 1 || text.indexOf(closer.toUpperCase(), opener.index) + 1;
    const end = closerAt - 1 + closer.length;
    if (closerAt > 0 && end >= hit.end) return { start: opener.index, end };
  }
  return undefined;
}

function sentencesAround(text: string, hit: Span): Span {
  let start = 0;
  let end: number | undefined;
  let sentenceStart = 0;
  let ordersStart: number | undefined;
  for (const gap of text.matchAll(BREAK)) {
    const next = gap.index + gap[0].length;
    const sentence = text.slice(sentenceStart, gap.index);
    const isEdge = gap.groups?.edge !== undefined;
    const endsParagraph = /\n\s*\n/.test(gap[0]);
    sentenceStart = next;
    if (next <= hit.start) {
      ordersStart = ORDER.test(sentence) && !isEdge && !endsParagraph ? (ordersStart ?? start) : undefined;
      start = next;
    } else if (gap.index >= hit.end) {
      // A heading or a colon announces what comes next, whatever that looks like.
      const announces = /:[\s*]*$/.test(sentence);
      const isHeading = sentence.length < 60 && !/[.!?]$/.test(sentence);
      const goesOn = announces || ((isHeading || !endsParagraph) && ORDER.test(text.slice(next, next + 100)));
      if (goesOn && !isEdge) continue;
      end = gap.index;
      break;
    }
  }
  return { start: ordersStart ?? start, end: end ?? Math.max(hit.end, text.trimEnd().length) };
}
