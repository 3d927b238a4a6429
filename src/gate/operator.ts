import { userInfo } from 'node:os';
import { type AuditWriter, openAudit } from '../audit/write/writer.ts';
import type { Config } from '../config.ts';
import { UserError } from '../errors.ts';
import { openStore, type Store } from '../store/index.ts';

/** A person who acts on the store: at the CLI, at the prompt or through the HTTP API. */
export interface Operator {
  store: Store;
  audit: Pick<AuditWriter, 'recordEvent'>;
  /** Who, for the audit. */
  by: string;
}

/** The act was understood, but the answer is no: what it names is unknown, or is in no state for it. */
export class NotDone extends UserError {
  readonly why: 'unknown' | 'conflict';

  constructor(why: NotDone['why'], message: string) {
    super(message);
    this.why = why;
  }
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // Containers often run as a user id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** Runs `act` as the user of this process, on the configured store. */
export async function asLocalOperator<Result>(
  config: Config,
  act: (operator: Operator) => Promise<Result>,
): Promise<Result> {
  const store = openStore(config);
  const audit = openAudit({ home: config.home, signingKey: config.signingKey, storeUrl: config.storeUrl });
  try {
    return await act({ store, audit, by: localUser() });
  } finally {
    audit.close();
    await audit.flush();
    await store.close();
  }
}
