import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config.ts';
import { distFile } from '../dist.ts';

const SECRET_VARIABLES = ['GOVERNOR_SIGNING_KEY', 'GOVERNOR_STORE', 'GOVERNOR_CAPABILITY_TOKEN', 'GOVERNOR_GATE_TOKEN'];

/**
 * The settled configuration, as the variables that every process of the launch is given. A child that was handed a
 * clean environment, such as an MCP server, must not gain secrets by that, so those go through a private file.
 */
export function launchVariables(config: Config, runFolder: string): Record<string, string> {
  const secrets = Object.entries(process.env).filter(([name, value]) => value && SECRET_VARIABLES.includes(name));
  const secretsFile = secrets.length > 0 ? join(runFolder, 'secrets') : undefined;
  if (secretsFile) writeFileSync(secretsFile, JSON.stringify(Object.fromEntries(secrets)), { mode: 0o600 });

  return variablesOf(config, secretsFile);
}

/** What a governed process passes on to each of its children. */
export function variablesOf(config: Config, secretsFile: string | undefined): Record<string, string> {
  const variables = {
    GOVERNOR_RUN_ID: config.runId,
    GOVERNOR_HOME: config.home,
    GOVERNOR_POLICY: config.policyFile,
    GOVERNOR_LAUNCH_FOLDER: config.launchFolder,
    GOVERNOR_AGENT_ID: config.agentId,
    GOVERNOR_MODE: config.mode,
    GOVERNOR_DEFER_TIMEOUT: `${config.deferTimeoutMs}ms`,
    GOVERNOR_QUIET: config.quiet ? '1' : undefined,
    GOVERNOR_GATE: config.gateUrl,
    GOVERNOR_SECRETS_FILE: secretsFile,
  };
  return Object.fromEntries(Object.entries(variables).filter((entry): entry is [string, string] => !!entry[1]));
}

export function withSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!env.GOVERNOR_SECRETS_FILE || SECRET_VARIABLES.some((name) => env[name])) return env;
  return { ...env, ...JSON.parse(readFileSync(env.GOVERNOR_SECRETS_FILE, 'utf8')) };
}

/** `--require` rather than `--import`: it runs before the user's own preloads, and in workers made from a string. */
export function withPreload(nodeOptions: string | undefined): string {
  const preload = `--require "${distFile('register.cjs').replace(/["\\]/g, '\\$&')}"`;
  return nodeOptions?.startsWith(preload) ? nodeOptions : `${preload} ${nodeOptions ?? ''}`.trimEnd();
}
