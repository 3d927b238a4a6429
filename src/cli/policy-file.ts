import { relative } from 'node:path';
import type { Command } from 'commander';
import { cacheFolderOf } from '../cache.ts';
import { type Config, hasPolicy, policyPath } from '../config.ts';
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
