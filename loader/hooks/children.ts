// A child process or worker that is given an environment of its own would start without the loader.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import { readConfig } from '../../src/config.ts';
import { isRecord } from '../../src/json.ts';
import { variablesOf, withPreload } from '../../src/launch/environment.ts';
import { keepingPreload, shimVariables } from '../../src/launch/shell-scripts.ts';
import { rebind } from '../patches/seam.ts';

type Environment = NodeJS.ProcessEnv;
type Govern = (env?: Environment | null) => Environment;
type Spawn = (this: unknown, options: { args: string[]; envPairs: string[] }) => unknown;

export function governChildren(): void {
  // Taken now, since the agent may clear its own environment later.
  const inherited = variablesOf(readConfig(), process.env.GOVERNOR_SECRETS_FILE);
  const governed: Govern = (given) => {
    const env = given ?? process.env;
    const set = Object.entries(env).filter(([, value]) => value !== undefined);
    return { ...inherited, ...Object.fromEntries(set), NODE_OPTIONS: withPreload(env.NODE_OPTIONS) };
  };
  patchSpawn(governed);
  patchBlockingSpawns(governed);
  patchWorkers(governed);
  syncBuiltinESMExports();
}

/** spawn, exec, execFile and fork all end here. */
function patchSpawn(governed: Govern): void {
  rebind(
    childProcess.ChildProcess.prototype as unknown as { spawn: Spawn },
    'spawn',
    (original) =>
      function (options) {
        const given = governed(Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2))));
        const { args, env } = forPackageScript(options.args, given) ?? { args: options.args, env: given };
        const envPairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
        return original.call(this, { ...options, args, envPairs });
      },
  );
}

/** npm and pnpm run a script as `sh -c`, with any arguments after it, and name it in a variable. */
function forPackageScript(args: string[], env: Environment): { args: string[]; env: Environment } | undefined {
  const script = env.npm_lifecycle_script;
  const place = args.indexOf('-c') + 1;
  const line = args[place];
  if (!script || place === 0 || !line?.startsWith(script)) return undefined;
  return {
    args: args.with(place, keepingPreload(script) + line.slice(script.length)),
    env: { ...env, ...shimVariables(env) },
  };
}

function patchBlockingSpawns(governed: Govern): void {
  const blocking = childProcess as unknown as Record<string, (command: unknown, ...rest: unknown[]) => unknown>;
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    rebind(blocking, name, (original) => (command, ...rest) => {
      const options = rest.find(isRecord);
      const env = governed(options?.env as Environment | undefined);
      return original(command, ...rest.filter(Array.isArray), { ...options, env });
    });
  }
}

function patchWorkers(governed: Govern): void {
  workerThreads.Worker = class Worker extends workerThreads.Worker {
    constructor(file: string | URL, options: workerThreads.WorkerOptions = {}) {
      const { env } = options;
      // SHARE_ENV: the worker reads this thread's own variables, which the agent may have changed.
      if (typeof env === 'symbol') Object.assign(process.env, governed());
      super(file, typeof env === 'symbol' ? options : { ...options, env: governed(env) });
    }
  };
}
