import { spawnSync } from 'node:child_process';
import { distFile } from '../../dist.ts';
import { messageOf } from '../../errors.ts';
import { notice } from '../../terminal/text.ts';
import { type ChainLocation, chainsIn } from '../folder.ts';
import { Route, type Shipping } from './route.ts';

const BATCH_MS = 200;
const MAX_RETRY_MS = 5000;
/** Within the 30 s that Kubernetes allows a pod to stop, though both agent and launcher may wait this long. */
const EXIT_WAIT_MS = 10_000;

/** Ships what the home has not shipped, or with `recheck` whatever the database lacks. Gives the lines sent. */
export async function shipHome(shipping: Shipping, { recheck = false } = {}): Promise<number> {
  const route = new Route(shipping);
  try {
    return await route.ship(recheck ? chainsIn(shipping.home) : route.unshipped());
  } finally {
    route.close();
  }
}

/**
 * As `shipHome`, for a process that is ending and can no longer wait for a socket: a child does it. Never throws,
 * and says on stderr if records stay behind.
 */
export function shipHomeSync({ home, storeUrl }: { home: string; storeUrl: string | undefined }): void {
  try {
    if (storeUrl === undefined || !hasUnshipped({ home, storeUrl })) return;
    const { status, stderr } = spawnSync(process.execPath, [distFile('cli.cjs'), 'audit', 'ship'], {
      env: { ...process.env, NODE_OPTIONS: '', GOVERNOR_HOME: home, GOVERNOR_STORE: storeUrl },
      encoding: 'utf8',
      timeout: EXIT_WAIT_MS,
    });
    if (status !== 0) throw new Error(stderr?.replace(/^governor: /, '').trim() || 'It took too long.');
  } catch (error) {
    reportUnshipped(home, error);
  }
}

function hasUnshipped(shipping: Shipping): boolean {
  const route = new Route(shipping);
  try {
    return route.unshipped().length > 0;
  } finally {
    route.close();
  }
}

function reportUnshipped(home: string, error: unknown): void {
  notice(
    `Some audit records are only in ${home}. ${messageOf(error)} The next start or \`governor audit ship\` sends them.`,
  );
}

/** Ships one writer's chains in the background, after catching up on what earlier processes left in the home. */
export class Shipper {
  readonly #shipping: Shipping;
  readonly #grown = new Map<string, ChainLocation>();
  #route: Route | undefined;
  #hasCaughtUp = false;
  #round: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #delayMs = BATCH_MS;

  constructor(shipping: Shipping) {
    this.#shipping = shipping;
    this.#route = new Route(shipping);
    this.#schedule();
  }

  noteGrowth(location: ChainLocation): void {
    this.#grown.set(location.chain, location);
    this.#schedule();
  }

  /** Whether everything was shipped. It holds no connection afterwards. */
  async flush(): Promise<boolean> {
    const failure = await this.#nextRound();
    if (failure) reportUnshipped(this.#shipping.home, failure.error);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#route?.close();
    this.#route = undefined;
    return !failure;
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => void this.#shipInBackground(), this.#delayMs).unref();
  }

  async #shipInBackground(): Promise<void> {
    const failure = await this.#nextRound();
    if (failure && this.#delayMs === BATCH_MS) {
      notice(`${messageOf(failure.error)} Audit records wait in ${this.#shipping.home} until it is back.`);
    }
    this.#delayMs = failure ? Math.min(2 * this.#delayMs, MAX_RETRY_MS) : BATCH_MS;
    this.#timer = undefined;
    if (failure || this.#grown.size > 0) this.#schedule();
  }

  #nextRound(): Promise<{ error: unknown } | undefined> {
    const round = this.#round.then(() => this.#ship());
    this.#round = round;
    return round;
  }

  async #ship(): Promise<{ error: unknown } | undefined> {
    const grown = [...this.#grown.values()];
    this.#grown.clear();
    const route = (this.#route ??= new Route(this.#shipping));
    try {
      await route.ship(this.#hasCaughtUp ? grown : route.unshipped());
      this.#hasCaughtUp = true;
      return undefined;
    } catch (error) {
      this.#hasCaughtUp = false;
      return { error };
    }
  }
}
