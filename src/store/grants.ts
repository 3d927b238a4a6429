import type { Tier } from '../verdict.ts';
import type { SqlDriver } from './driver.ts';

/** The calls to one tool that a lasting approval covers. */
export interface Pattern {
  /** For people: shown before the grant is made. */
  text: string;
  /** Only these very arguments. The other fields are then empty. */
  argsDigest?: string;
  /** The highest tier covered. */
  tier: Tier;
  findings: readonly string[];
  /** The first words of each command; `isExact` allows no more. */
  commands: readonly { words: readonly string[]; isExact: boolean }[];
  folders: readonly { folder: string; access: 'read' | 'write' }[];
  hosts: readonly string[];
  /** Bounds on top-level arguments, if there are any; no other argument may then be passed. */
  values?: Readonly<Record<string, { atMost: number } | { digest: string } | 'any'>>;
}

/** An approval that covers later calls too. */
export interface Grant {
  id: string;
  /** A digest of the agent, principal, tool and rule that it is for. */
  binding: string;
  agentId: string;
  principal?: string;
  pattern: Pattern;
  /** A digest of the conversation's id, if it is for that conversation only. */
  conversation?: string;
  by: string;
  expiresAt: number;
}

export class GrantStore {
  readonly #driver: SqlDriver;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  async add(grant: Grant): Promise<void> {
    const { id, binding, expiresAt } = grant;
    await this.#driver.query('INSERT INTO grants VALUES (?, ?, ?, ?)', id, binding, JSON.stringify(grant), expiresAt);
    await this.#driver.announce();
  }

  /** Those in force, for one binding or for all. */
  async list(binding?: string): Promise<Grant[]> {
    const [filter, values] = binding === undefined ? ['', []] : ['AND binding = ?', [binding]];
    const rows = await this.#driver.query<{ body: string }>(
      `SELECT body FROM grants WHERE keep_until > ? ${filter} ORDER BY keep_until`,
      await this.#driver.now(),
      ...values,
    );
    return rows.map(parse);
  }

  async remove(id: string): Promise<Grant | undefined> {
    return (await this.#driver.query<{ body: string }>('DELETE FROM grants WHERE id = ? RETURNING body', id)).map(
      parse,
    )[0];
  }
}

function parse({ body }: { body: string }): Grant {
  return JSON.parse(body) as Grant;
}
