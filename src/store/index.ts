import type { Config } from '../config.ts';
import { PostgresDriver } from './postgres/driver.ts';
import { SqliteDriver } from './sqlite/driver.ts';
import { Store } from './store.ts';

export type { Store };

/** The store that the configuration names. It connects on first use. */
export function openStore({ home, storeUrl }: Pick<Config, 'home' | 'storeUrl'>): Store {
  return new Store(storeUrl === undefined ? new SqliteDriver(home) : new PostgresDriver(storeUrl));
}
