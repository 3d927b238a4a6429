// Copies chains from a home to the fleet's database. Any number of processes may ship one chain, any number of times.
import { existsSync } from 'node:fs';
import { Database } from '../../store/postgres/database.ts';
import { ChainIndex } from '../chain-index.ts';
import { type ChainLocation, chainsIn } from '../folder.ts';
import { auditKeyFile, publicPem, readPublicKeys } from '../keys.ts';
import { blocksForward, NEWLINE, recordAt, sizeOf } from '../lines.ts';

type Shippable = Pick<ChainLocation, 'chain' | 'path'>;

const BATCH_BYTES = 2 ** 20;

const SELECT_END = 'SELECT max(end_offset) FROM audit_lines WHERE chain = $1';
const INSERT_LINES = `INSERT INTO audit_lines (chain, end_offset, seq, time_ms, line)
  SELECT $1, * FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], string_to_array($5, E'\\n'))
  ON CONFLICT DO NOTHING`;

export interface Shipping {
  home: string;
  storeUrl: string;
}

/** The way from one home to one database. It opens each only when it must. */
export class Route {
  readonly #home: string;
  readonly #database: Database;
  #index: ChainIndex | undefined;

  constructor({ home, storeUrl }: Shipping) {
    this.#home = home;
    this.#database = Database.acquire(storeUrl);
  }

  /** The home's chains that have grown since they were last shipped, newest first. It asks no database. */
  unshipped(): Shippable[] {
    const store = this.#database.address.name;
    const chains = chainsIn(this.#home).reverse();
    return chains.filter(({ chain, path }) => sizeOf(path) > this.#openIndex().shippedBytes(chain, store));
  }

  /** Sends the whole lines that the database lacks, and gives their number. */
  async ship(chains: readonly Shippable[]): Promise<number> {
    let lines = 0;
    for (const chain of chains) lines += await this.#shipChain(chain);
    return lines;
  }

  close(): void {
    this.#index?.close();
    this.#database.release();
  }

  #openIndex(): ChainIndex {
    return (this.#index ??= new ChainIndex(this.#home));
  }

  async #shipPublicKey(): Promise<void> {
    const file = auditKeyFile(this.#home);
    for (const key of existsSync(file) ? readPublicKeys(file) : []) {
      await this.#database.query('INSERT INTO audit_keys VALUES ($1) ON CONFLICT DO NOTHING', [publicPem(key)]);
    }
  }

  async #shipChain({ chain, path }: Shippable): Promise<number> {
    const size = sizeOf(path);
    // The database says where to go on from, so one that has lost its last commits is filled in again.
    const [stored] = await this.#database.query<{ max: number | null }>(SELECT_END, [chain]);
    let offset = stored?.max ?? 0;
    let lines = 0;
    if (offset === 0) await this.#shipPublicKey();
    for (const block of blocksForward(path, offset, BATCH_BYTES)) {
      if (block.at(-1) !== NEWLINE) break;
      const { ends, seqs, times } = describeLines(block, offset);
      // PostgreSQL refuses a NUL, which only damage leaves. The chain must still arrive, to fail verification there.
      const text = block.toString('utf8', 0, block.length - 1).replaceAll('\0', '\ufffd') || ' ';
      await this.#database.query(INSERT_LINES, [chain, ...[ends, seqs, times].map((list) => `{${list.join()}}`), text]);
      offset += block.length;
      lines += ends.length;
    }
    this.#openIndex().markShipped(chain, this.#database.address.name, Math.max(size, offset));
    return lines;
  }
}

/** The columns of a block's lines. Only records have a seq and a time. */
function describeLines(block: Buffer, offset: number) {
  const ends: number[] = [];
  const seqs: (number | 'NULL')[] = [];
  const times: (number | 'NULL')[] = [];
  for (let start = 0; start < block.length; ) {
    const { seq, timeMs } = recordAt(block, start);
    const isRecord = !Number.isNaN(timeMs);
    start = block.indexOf(NEWLINE, start) + 1;
    ends.push(offset + start);
    seqs.push(isRecord ? seq : 'NULL');
    times.push(isRecord ? timeMs : 'NULL');
  }
  return { ends, seqs, times };
}
