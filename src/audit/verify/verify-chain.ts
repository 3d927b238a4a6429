// Checks one chain against docs/audit-format.md. It needs bytes and public keys, and nothing else of governor.
import { hash, verify } from 'node:crypto';
import {
  type ChainHead,
  type EventRecord,
  FIRST_LINK,
  FORMAT_VERSION,
  HASH_CLOSING,
  HASH_LENGTH,
  HASH_OPENING,
  type SignatureLine,
  signedMessage,
} from '../format.ts';
import type { TrustedKeys } from '../keys.ts';

export interface StoredChain {
  chain: string;
  /** Where it is, for reports. */
  file: string;
  bytes: number;
  /** Its bytes from the start, in blocks of whole lines. The blocks are overwritten while they are checked. */
  blocks(): Iterable<Buffer> | AsyncIterable<Buffer>;
}

/** A point that the chain is known, from elsewhere, to have reached. */
export interface Anchor extends ChainHead {
  knownFrom: string;
  file?: string;
  /** The chain ended there. */
  final?: boolean;
}

export interface ChainReport extends ChainHead {
  decisions: number;
  signedDecisions: number;
  signedRecords: number;
  final: boolean;
  torn: boolean;
  /** The chains that signed notes in this one say were pruned. */
  pruned: string[];
}

export class ChainFault extends Error {
  /** The seq of the first bad record. */
  readonly at: number;

  constructor(at: number, problem: string) {
    super(problem);
    this.at = at;
  }
}

export interface ChainRules {
  keys: TrustedKeys;
  anchors?: readonly Anchor[];
  onBlock?: (bytes: number) => void;
}

const DECISION_START = `{"v":${FORMAT_VERSION},"type":"decision","seq":`;
const ZERO = '0'.charCodeAt(0);
/** A byte-order mark, read as Latin-1, or a carriage return. */
const RESAVED = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\r/;
const ENDING_LENGTH = HASH_OPENING.length + HASH_LENGTH + HASH_CLOSING.length;
const ENDING = /,"hash":"[\da-f]{64}"\}$/;

/** Throws a `ChainFault` for the first thing that is wrong. */
export async function verifyChain(stored: StoredChain, rules: ChainRules): Promise<ChainReport> {
  // The last signature covers every line before it, so the others matter only for placing a fault.
  try {
    return await new ChainCheck(stored, rules, 'last').run();
  } catch (error) {
    if (!(error instanceof ChainFault)) throw error;
    await new ChainCheck(stored, { ...rules, onBlock: undefined }, 'every').run();
    throw error;
  }
}

class ChainCheck {
  readonly #stored: StoredChain;
  readonly #rules: ChainRules;
  readonly #signaturesToCheck: 'last' | 'every';
  readonly #report: ChainReport;
  #unmetAnchors: readonly Anchor[];
  #lastSignature: SignatureLine | undefined;
  #unsignedPrunes: string[] = [];

  constructor(stored: StoredChain, rules: ChainRules, signaturesToCheck: 'last' | 'every') {
    this.#stored = stored;
    this.#rules = rules;
    this.#signaturesToCheck = signaturesToCheck;
    this.#unmetAnchors = (rules.anchors ?? []).filter(({ head }) => head !== FIRST_LINK);
    const counts = { records: 0, decisions: 0, signedRecords: 0, signedDecisions: 0 };
    this.#report = { chain: stored.chain, head: FIRST_LINK, ...counts, final: false, torn: false, pruned: [] };
  }

  async run(): Promise<ChainReport> {
    for await (const block of this.#stored.blocks()) {
      this.#checkBlock(block);
      this.#rules.onBlock?.(block.length);
    }
    if (this.#lastSignature) this.#checkSignature(this.#lastSignature);
    this.#checkAnchors();
    return this.#report;
  }

  #checkBlock(block: Buffer): void {
    // One character a byte, so offsets in the text are offsets in the block.
    const text = block.toString('latin1');
    for (let start = 0; start < text.length; ) {
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      if (this.#report.final) throw this.#fault('Something was added after the closing signature.');
      if (newline < 0 && !ENDING.test(text.slice(-ENDING_LENGTH))) {
        this.#checkTornLine(text.slice(start));
        return;
      }
      const link = this.#linkOf(block, start, end);
      if (text.slice(end - ENDING_LENGTH, end) !== HASH_OPENING + link + HASH_CLOSING) {
        throw this.#brokenLink(text.slice(start, end));
      }
      if (isDecisionAt(text, start, this.#report.records)) this.#countDecision();
      else this.#checkOtherLine(text.slice(start, end));
      this.#advanceTo(link);
      start = end + 1;
    }
  }

  #linkOf(block: Buffer, start: number, end: number): string {
    const bodyEnd = Math.max(start, end - ENDING_LENGTH);
    if (start === 0) return hash('sha256', Buffer.concat([Buffer.from(this.#report.head), block.subarray(0, bodyEnd)]));
    // The previous line ends with its hash. Moving that up against this line saves copying the line.
    const previousEnd = start - 1 - HASH_CLOSING.length;
    const from = start - HASH_LENGTH;
    block.copyWithin(from, previousEnd - HASH_LENGTH, previousEnd);
    return hash('sha256', new Uint8Array(block.buffer, block.byteOffset + from, bodyEnd - from));
  }

  #countDecision(): void {
    this.#report.records++;
    this.#report.decisions++;
  }

  #advanceTo(link: string): void {
    this.#report.head = link;
    for (const anchor of this.#unmetAnchors) {
      if (anchor.head === link) this.#unmetAnchors = this.#unmetAnchors.filter((other) => other !== anchor);
    }
  }

  #checkOtherLine(text: string): void {
    const line = parseLine(text);
    if (line?.v === FORMAT_VERSION && line.type === 'signature') return this.#takeSignature(line);
    if (line?.v !== FORMAT_VERSION || line.type !== 'event' || line.seq !== this.#report.records) {
      throw this.#brokenLink(text);
    }
    this.#report.records++;
    if (line.event === 'prune') this.#unsignedPrunes.push(...prunedBy(line));
  }

  #takeSignature(line: SignatureLine): void {
    const report = this.#report;
    if (line.chain !== report.chain || line.records !== report.records || line.head !== report.head) {
      throw this.#unsignedFault('A signature is for other records than those before it: the chain was rewritten.');
    }
    if (this.#signaturesToCheck === 'every') this.#checkSignature(line);
    this.#lastSignature = line;
    report.signedRecords = report.records;
    report.signedDecisions = report.decisions;
    report.final = line.final;
    report.pruned.push(...this.#unsignedPrunes.splice(0));
  }

  #checkSignature(line: SignatureLine): void {
    const key = this.#rules.keys.get(line.key);
    if (!key) {
      throw this.#unsignedFault(
        `The chain is signed by the key ${line.key}, which is not trusted. If it is yours, name its public key with --key; \`governor keys export --fleet\` prints those of replicas.`,
      );
    }
    const signature = Buffer.from(typeof line.signature === 'string' ? line.signature : '', 'base64');
    if (!verify(null, signedMessage(line), key, signature)) {
      throw this.#unsignedFault('A signature is not valid: the chain was rewritten.');
    }
  }

  /** A crash leaves the start of a line, or the zeros that a file system pads with. Anything else is not an audit. */
  #checkTornLine(text: string): void {
    const start = text.slice(0, 4).replace(/\0+$/, '');
    if (!'{"v"'.startsWith(start) || text.includes('\r')) throw this.#brokenLink(text);
    this.#report.torn = true;
  }

  #checkAnchors(): void {
    const [anchor] = this.#unmetAnchors;
    if (!anchor) return;
    const { records, final } = this.#report;
    if (records < anchor.records) {
      throw this.#fault(
        `The tail was cut: the chain has ${records} records, but ${anchor.knownFrom} has ${anchor.records}.`,
      );
    }
    const problem = `The chain never reaches the hash that ${anchor.knownFrom} has for it`;
    throw final
      ? new ChainFault(0, `${problem}: it was rewritten and signed again.`)
      : this.#unsignedFault(`${problem}: it was rewritten, or a signature was removed.`);
  }

  #brokenLink(text: string): ChainFault {
    if (RESAVED.test(text)) {
      return this.#fault('The line endings or encoding were changed. Verify a byte-for-byte copy.');
    }
    const line = parseLine(text);
    const expected = this.#report.records;
    if (line?.v === undefined) return this.#fault(`The line where record ${expected} belongs is not an audit record.`);
    if (line.v !== FORMAT_VERSION) {
      return this.#fault(`The record claims format ${line.v}: it was edited, or needs a newer governor.`);
    }
    const position = line.type === 'signature' ? line.records : line.seq;
    if (position !== expected) {
      return this.#fault(
        `Expected record ${expected} but found ${position}: records were removed, added or reordered.`,
      );
    }
    const what = line.type === 'signature' ? `The signature before record ${expected}` : `Record ${expected}`;
    return this.#fault(`${what} does not match its hash: it was edited, or the line before it was.`);
  }

  #fault(problem: string): ChainFault {
    return new ChainFault(this.#report.records, problem);
  }

  /** For a fault that could lie in any record since the last good signature. */
  #unsignedFault(problem: string): ChainFault {
    return new ChainFault(this.#report.signedRecords, problem);
  }
}

/** Whether the line is the decision that is due. Nearly every line is, so this avoids parsing it. */
function isDecisionAt(text: string, start: number, seq: number): boolean {
  let at = start + DECISION_START.length;
  if (text.slice(start, at) !== DECISION_START) return false;
  let found = 0;
  for (let digit; (digit = text.charCodeAt(at) - ZERO) >= 0 && digit <= 9; at++) found = found * 10 + digit;
  return found === seq && text[at] === ',';
}

function parseLine(text: string): SignatureLine | EventRecord | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function prunedBy({ details }: EventRecord): string[] {
  const chains = (details as { chains?: Partial<ChainHead>[] } | undefined)?.chains;
  return Array.isArray(chains) ? chains.flatMap((pruned) => pruned?.chain ?? []) : [];
}
