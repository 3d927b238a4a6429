// The heavy parts of inspection are entries of the build, each loaded by the first call that needs it.
import { onFirstUse } from '../dist.ts';

/** Paths, hosts and patches: all that an argument needs once it is more than text. */
export const loadArguments = onFirstUse<typeof import('./tool-call.ts')>('inspect-arguments');
export const loadShell = onFirstUse<typeof import('./shell/readers.ts')>('inspect-shell');
export const loadWindows = onFirstUse<typeof import('./windows/index.ts')>('inspect-windows');
export const loadCode = onFirstUse<typeof import('./code/index.ts')>('inspect-code');
export const loadSql = onFirstUse<typeof import('./sql/index.ts')>('inspect-sql');
