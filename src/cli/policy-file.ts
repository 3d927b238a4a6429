import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Command } from 'commander';
import { cacheFolderOf } from '../cache.ts';
import { type Config, DEFAULT_POLICY_FILE } from '../config.ts';
import { loadPolicySync, type Policy } from '../policy/index.ts';
import { printable } from '../terminal/text.ts';
import type { RuleRef } from '../verdict.ts';

export interface PolicyFlags {
  policy?: string;
  json?: boolean;
}

export function withPolicyOptions(command: Command): Command {
  return command
    .option('--policy <file>', 'the policy (default: ./security.yaml)')
    .option('--json', 'print JSON, and lists as JSON Lines');
}

export function policyPath({ policyFile, launchFolder }: Config): string {
  return policyFile ?? join(launchFolder, DEFAULT_POLICY_FILE);
}

/** A policy that was named counts even if it is missing, so that reading it says so. */
export function hasPolicy(config: Config): boolean {
  return config.policyFile !== undefined || existsSync(policyPath(config));
}

/** Uses the cache that a launch has made, and makes none itself. */
export function readPolicy(config: Config): Policy {
  const { home, launchFolder } = config;
  return loadPolicySync(policyPath(config), { home, launchFolder, cacheFolder: cacheFolderOf(home) });
}

export function readPolicyIfAny(config: Config): Policy | undefined {
  return hasPolicy(config) ? readPolicy(config) : undefined;
}

export function shortPath(file = ''): string {
  const near = relative('.', file);
  return printable(near.startsWith('..') ? file : near);
}

export function placeOf({ file, line }: Pick<RuleRef, 'file' | 'line'>): string {
  return `${shortPath(file)}:${line}`;
}
