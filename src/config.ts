import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseDuration } from './duration.ts';
import { UserError } from './errors.ts';

const MODES = ['enforce', 'observe', 'off'] as const;

export type Mode = (typeof MODES)[number];

export const DEFAULT_POLICY_FILE = 'security.yaml';

/** What a command line or a program can set. Each wins over its environment variable. */
export interface Flags {
  policy?: string;
  agentId?: string;
  observe?: boolean;
  deferTimeout?: string | number;
  gate?: string;
  quiet?: boolean;
  home?: string;
}

export interface Config {
  /** Absolute. Undefined if none was named, in which case `security.yaml` in `launchFolder` is used if it exists. */
  policyFile: string | undefined;
  /** Where the first governed process started, whatever folder its children move to. */
  launchFolder: string;
  /** Undefined leaves it to the policy's `agent`. */
  agentId: string | undefined;
  mode: Mode;
  deferTimeoutMs: number;
  quiet: boolean;
  home: string;
  storeUrl: string | undefined;
  /** A PEM private key, or the path of one. */
  signingKey: string | undefined;
  capabilityToken: string | undefined;
  gateUrl: string | undefined;
  gateToken: string | undefined;
  /** Shared by every process of one launch. */
  runId: string | undefined;
}

export function readConfig(flags: Flags = {}, env: NodeJS.ProcessEnv = process.env): Config {
  // An empty variable counts as unset, as compose files and CI systems leave them.
  const variable = (name: string) => env[`GOVERNOR_${name}`] || undefined;
  const policyFile = flags.policy ?? variable('POLICY');
  return {
    policyFile: policyFile === undefined ? undefined : resolve(policyFile),
    launchFolder: variable('LAUNCH_FOLDER') ?? process.cwd(),
    agentId: flags.agentId ?? variable('AGENT_ID'),
    mode: flags.observe ? 'observe' : parseMode(variable('MODE') ?? 'enforce'),
    deferTimeoutMs: parseDuration(flags.deferTimeout ?? variable('DEFER_TIMEOUT') ?? '5m'),
    quiet: flags.quiet ?? variable('QUIET') === '1',
    home: flags.home ? resolve(flags.home) : homeIn(env),
    storeUrl: variable('STORE'),
    signingKey: variable('SIGNING_KEY'),
    capabilityToken: variable('CAPABILITY_TOKEN'),
    gateUrl: flags.gate ?? variable('GATE'),
    gateToken: variable('GATE_TOKEN'),
    runId: variable('RUN_ID'),
  };
}

export function policyPath({ policyFile, launchFolder }: Config): string {
  return policyFile ?? join(launchFolder, DEFAULT_POLICY_FILE);
}

/** A policy that was named counts even if it is missing, so that reading it says so. */
export function hasPolicy(config: Config): boolean {
  return config.policyFile !== undefined || existsSync(policyPath(config));
}

export function homeIn(env: NodeJS.ProcessEnv): string {
  return resolve(env.GOVERNOR_HOME || join(stateDirectory(env), 'governor'));
}

function parseMode(text: string): Mode {
  const mode = MODES.find((mode) => mode === text.trim().toLowerCase());
  if (!mode) throw new UserError(`GOVERNOR_MODE is "${text}", but must be enforce, observe or off.`);
  return mode;
}

function stateDirectory(env: NodeJS.ProcessEnv): string {
  if (env.XDG_STATE_HOME) return env.XDG_STATE_HOME;
  if (process.platform === 'win32') return env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return join(homedir(), '.local', 'state');
}
