// A child process or worker that is given an environment of its own would start without the loader.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import { isRecord } from '../../src/json.ts';
import { readConfig } from '../../src/config.ts';
import { variablesOf, withPreload } from '../../src/launch/environment.ts';
import { rebind } from '../patches/seam.ts';

type Spawn = (this: unknown, options: { args: string[]; envPairs: string[] }) => unknown;

// Quoted and escaped text is matched too, only to be passed over.
const NODE_OPTIONS_ASSIGNMENT =
  /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?=NODE_OPTIONS=)(?<=(?:^|[;&|(\n])\s*(?:(?:export|env)\s+)?(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*)(NODE_OPTIONS=)/g;

export function governChildren(): void {
  // Taken now, since the agent may clear its own environment later.
  const inherited = variablesOf(readConfig(), process.env.GOVERNOR_SECRETS_FILE);
  const governed = (env: NodeJS.ProcessEnv = process.env) => ({
    ...inherited,
    ...Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
    NODE_OPTIONS: withPreload(env.NODE_OPTIONS),
  });

  // spawn, exec, execFile and fork all end here.
  rebind(
    childProcess.ChildProcess.prototype as unknown as { spawn: Spawn },
    'spawn',
    (original) =>
      function (options) {
        const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
        const envPairs = Object.entries(governed(env)).map(([name, value]) => `${name}=${value}`);
        const script = env.npm_lifecycle_script;
        const args = script?.includes('NODE_OPTIONS=') ? keepingPreload(options.args, script) : options.args;
        return original.call(this, { ...options, args, envPairs });
      },
  );

  const blocking = childProcess as unknown as Record<string, (command: unknown, ...rest: unknown[]) => unknown>;
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    rebind(blocking, name, (original) => (command, ...rest) => {
      const options = rest.find(isRecord);
      const env = governed((options?.env ?? undefined) as NodeJS.ProcessEnv | undefined);
      return original(command, ...rest.filter(Array.isArray), { ...options, env });
    });
  }

  workerThreads.Worker = class Worker extends workerThreads.Worker {
    constructor(file: string | URL, options: workerThreads.WorkerOptions = {}) {
      const { env } = options;
      // SHARE_ENV: the worker reads this thread's own variables, which the agent may have changed.
      if (typeof env === 'symbol') Object.assign(process.env, governed());
      super(file, typeof env === 'symbol' ? options : { ...options, env: governed(env ?? undefined) });
    }
  };
  syncBuiltinESMExports();
}

/** A package script such as `NODE_OPTIONS=--max-old-space-size=4096 node agent.js` would replace the preload. */
function keepingPreload(args: string[], script: string): string[] {
  const preload = `'${withPreload(undefined).replaceAll("'", String.raw`'\''`)} '`;
  const kept = script.replace(NODE_OPTIONS_ASSIGNMENT, (text, assignment) => (assignment ? text + preload : text));
  return args.map((arg) => (args.includes('-c') && arg.startsWith(script) ? kept + arg.slice(script.length) : arg));
}
