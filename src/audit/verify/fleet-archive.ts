import { Database } from '../../store/postgres/database.ts';
import { READ_DEADLINE_MS } from '../read/fleet-source.ts';
import type { Archive, ArchivedChain } from './archive.ts';
import type { Evidence } from './verify.ts';

const BLOCK_BYTES = 2 ** 20;

// Steps from one chain to the next through the primary key, so the cost is by chains and not by lines.
const SELECT_CHAINS = `WITH RECURSIVE chains (chain) AS (
    SELECT min(chain) FROM audit_lines
    UNION ALL SELECT (SELECT min(chain) FROM audit_lines WHERE chain > chains.chain) FROM chains WHERE chain IS NOT NULL)
  SELECT chain,
    (SELECT max(end_offset) FROM audit_lines WHERE chain = chains.chain) AS bytes,
    (SELECT time_ms FROM audit_lines WHERE chain = chains.chain AND time_ms IS NOT NULL
     ORDER BY end_offset DESC LIMIT 1) AS written_at
  FROM chains WHERE chain IS NOT NULL ORDER BY written_at, chain`;

const SELECT_BLOCK = `SELECT string_agg(line || E'\\n', '' ORDER BY end_offset) AS lines, max(end_offset) AS reached
  FROM audit_lines WHERE chain = $1 AND end_offset > $2
    AND end_offset <= ${BLOCK_BYTES} + (SELECT min(end_offset) FROM audit_lines WHERE chain = $1 AND end_offset > $2)`;

/** The fleet's chains. It has no index: agents cannot delete from it, and a head is what catches its owner. */
export class FleetArchive implements Archive {
  readonly #database: Database;

  constructor(storeUrl: string) {
    this.#database = Database.acquire(storeUrl);
  }

  async evidence(): Promise<Evidence<ArchivedChain>> {
    const rows = await this.#query<{ chain: string; bytes: number; written_at: number | null }>(SELECT_CHAINS);
    const chains = rows.map(({ chain, bytes, written_at }) => ({
      chain,
      file: `${this.#database.address.name}#${chain}`,
      bytes,
      writtenAt: written_at ?? 0,
      blocks: () => this.#blocks(chain, bytes),
    }));
    return { chains, anchors: [], isIndexed: false };
  }

  /** What replicas say their public keys are, as PEM. */
  async offeredKeys(): Promise<string[]> {
    return (await this.#query<{ pem: string }>('SELECT pem FROM audit_keys ORDER BY pem')).map(({ pem }) => pem);
  }

  async remove(chains: readonly { chain: string }[]): Promise<void> {
    for (const { chain } of chains) await this.#query('DELETE FROM audit_lines WHERE chain = $1', chain);
  }

  close(): void {
    this.#database.release();
  }

  async *#blocks(chain: string, bytes: number): AsyncGenerator<Buffer> {
    for (let offset = 0; offset < bytes; ) {
      const [block] = await this.#query<{ lines: string | null; reached: number }>(SELECT_BLOCK, chain, offset);
      if (!block?.lines) return;
      yield Buffer.from(block.lines);
      offset = block.reached;
    }
  }

  #query<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return this.#database.query<Row>(text, values, READ_DEADLINE_MS);
  }
}
