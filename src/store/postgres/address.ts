import { UserError } from '../../errors.ts';

export interface StoreAddress {
  /** Without user, password or options, so it can be shown. */
  name: string;
  connectionString: string;
  /** `?listen=off` saves a connection where LISTEN cannot work, as behind a transaction pooler. */
  listens: boolean;
}

export function parseStoreUrl(text: string): StoreAddress {
  // No message repeats the URL, which may hold a password.
  if (!/^postgres(?:ql)?:\/\//.test(text.trim())) {
    throw new UserError('GOVERNOR_STORE must be a postgres:// URL. Unset it to use the store in GOVERNOR_HOME.');
  }
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.hash || url.pathname.includes('@') || (!url.pathname && url.search.includes('@'))) {
    throw new UserError(
      'GOVERNOR_STORE is not a valid URL. Write postgres://user:password@host:5432/database, with any / ? # or % in the password percent-encoded.',
    );
  }
  const options = url.searchParams;
  // pg takes these for verify-full anyway, but prints a long warning in the agent's process.
  if (/^(?:prefer|require|verify-ca)$/.test(options.get('sslmode') ?? '') && !options.has('uselibpqcompat')) {
    options.set('sslmode', 'verify-full');
  }
  return {
    name: `postgres://${url.host}${url.pathname}`,
    connectionString: url.href,
    listens: options.get('listen') !== 'off',
  };
}
