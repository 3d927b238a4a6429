import type { Config } from '../config.ts';
import { UserError } from '../errors.ts';
import { SqliteDriver } from './sqlite/driver.ts';
import { Store } from './store.ts';

export type { Store };

/** The store that the configuration names. It connects on first use. */
export function openStore({ home, storeUrl }: Pick<Config, 'home' | 'storeUrl'>): Store {
  if (storeUrl === undefined) return new Store(new SqliteDriver(home));
  throw new UserError('GOVERNOR_STORE must be a postgres:// URL. Unset it to use the store in GOVERNOR_HOME.');
}
