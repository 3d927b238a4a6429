import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Command } from 'commander';
import { cacheFolderOf } from '../cache.ts';
import { type Config, DEFAULT_POLICY_FILE } from '../config.ts';
import { loadPolicySync, type Policy } from '../policy/index.ts';
import { printable } from '../terminal/text.ts';
import type { RuleRef } from '../verdict.ts';

export function withPolicyOptions(command: Command): Command {
  return command
    .option('--policy <file>', 'the policy (default: ./security.yaml)')
    .option('--json', 'print JSON, and lists as JSON Lines');
}

export function hasPolicy(config: Config, { unlessEmpty = false } = {}): boolean {
  const size = statSync(config.policyFile ?? join(config.launchFolder, DEFAULT_POLICY_FILE), {
    throwIfNoEntry: false,
  })?.size;
  return size === undefined ? config.policyFile !== undefined : size > 0 || !unlessEmpty;
}

/** Uses the cache that a launch has made, and makes none itself. */
export function readPolicy({ policyFile, home, launchFolder }: Config): Policy {
  const cacheFolder = cacheFolderOf(home);
  return loadPolicySync(policyFile ?? join(launchFolder, DEFAULT_POLICY_FILE), { home, launchFolder, cacheFolder });
}

export function shortPath(file = ''): string {
  const near = relative('.', file);
  return printable(near.startsWith('..') ? file : near);
}

export function placeOf({ file, line }: Pick<RuleRef, 'file' | 'line'>): string {
  return `${shortPath(file)}:${line}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function shorten(text: string, length: number): string {
  return printable(text.length > length ? `${text.slice(0, length - 1)}…` : text);
}
