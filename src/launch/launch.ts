import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { loadSigningKey } from '../audit/keys.ts';
import { shipHome, shipHomeSync } from '../audit/ship/shipper.ts';
import { makeCacheFolder } from '../cache.ts';
import type { Config } from '../config.ts';
import { messageOf, STOPPED } from '../errors.ts';
import { remoteSettings } from '../gate/remote/settings.ts';
import { homeFolder } from '../home.ts';
import type { Policy } from '../policy/index.ts';
import { isRunning } from '../process.ts';
import { announceOff, notice } from '../terminal/text.ts';
import { launchVariables } from './environment.ts';
import { bannerOf, summaryOf, warningsOf } from './messages.ts';
import { policyFor } from './policy-for.ts';
import { readTotals } from './tally.ts';

export interface Launch {
  /** For the environment of the agent's first process. */
  variables: Record<string, string>;
  /** Prints the closing summary, unless governor has just said why there is none, and removes the run's folder. */
  finish(ending?: { neverStarted?: true; signal?: string; status?: number }): void;
}

/** Checks all that could stop a launch, and announces it. Undefined if governor is switched off. */
export function beginLaunch(given: Config): Launch | undefined {
  if (given.mode === 'off') {
    announceOff();
    return undefined;
  }
  makeCacheFolder(given.home);
  const policy = checkedPolicy(given);
  const banner = bannerOf(given, policy);
  const runId = `${randomBytes(6).toString('hex')}-${process.pid}-${hostname()}`;
  const config = { ...given, runId };
  const runFolder = homeFolder(config.home, 'runs', runId);
  const variables = launchVariables(config, runFolder);
  if (!config.quiet || config.mode === 'observe') notice(banner);
  warningsOf(config, policy).forEach(notice);

  return {
    variables,
    finish(ending = {}) {
      // Whatever has become of the home, the agent's own exit status must get through.
      try {
        const hasExplained = ending.neverStarted || ending.status === STOPPED;
        if (!hasExplained)
          for (const line of summaryOf(config, policy, readTotals(runFolder), !!ending.signal)) notice(line);
        rmSync(runFolder, { recursive: true, force: true, maxRetries: 3 });
        removeAbandonedRuns(dirname(runFolder));
      } catch (error) {
        notice(`could not tidy up after the run: ${messageOf(error)}`);
      }
    },
  };
}

/** Throws now what would otherwise fail the first call. Undefined where a remote gate holds the policy. */
export function checkedPolicy(config: Config): Policy | undefined {
  if (config.gateUrl) {
    remoteSettings(config);
    return undefined;
  }
  const policy = policyFor(config);
  loadSigningKey(config.home, config.signingKey);
  return policy;
}

/** Throws now if a shared store would fail the calls. An agent that is only observed does not wait for one. */
export async function checkSharedStore({ storeUrl, gateUrl, mode }: Config): Promise<void> {
  if (storeUrl === undefined || gateUrl || mode === 'off') return;
  const { checkStore } = await import('../store/postgres/check.ts');
  await checkStore(storeUrl, { required: mode === 'enforce' });
}

/**
 * Ships the records of any process that was killed. An agent that ended by itself has tried that already, and has
 * said so if it failed.
 */
export async function shipLeftovers({ home, storeUrl, mode }: Config, { signal }: { signal?: string }): Promise<void> {
  if (storeUrl === undefined || mode === 'off') return;
  if (signal) shipHomeSync({ home, storeUrl });
  else await shipHome({ home, storeUrl }).catch(() => {});
}

/** A launcher that was killed leaves its folder behind, and it may hold secrets. */
function removeAbandonedRuns(runsFolder: string): void {
  for (const name of readdirSync(runsFolder)) {
    const [, pid, host] = /^\w+-(\d+)-(.*)$/.exec(name) ?? [];
    if (host === hostname() && !isRunning(Number(pid)))
      rmSync(join(runsFolder, name), { recursive: true, force: true });
  }
}
