import type { Call } from '../../call.ts';
import { type Test, wildcard } from './glob.ts';

/** A tool's name as the Agents SDK would spell it, in lower case. */
export function toolKey(name: string): string {
  return name.replace(/[^a-zA-Z0-9]/g, '_').toLowerCase();
}

/** As `toolKey`, but letters of other scripts stay apart: the SDK does not rewrite an agent's or a server's name. */
export function labelKey(name: string): string {
  return name.replace(/[^\p{L}\p{N}]/gu, '_').toLowerCase();
}

export function toolKeysOf(call: Call): string[] {
  return [call.tool, ...(call.aliases ?? [])].map(toolKey);
}

/** A name that may hold `*`, spelt as `keyOf` spells names. */
export function patternKey(pattern: string, keyOf: (name: string) => string): string {
  return pattern.split('*').map(keyOf).join('*');
}

/** A list of names and `*` patterns. */
export class Names {
  readonly exact = new Set<string>();
  readonly wildcards: Test[] = [];

  constructor(patterns: readonly string[], keyOf: (name: string) => string) {
    for (const pattern of patterns) {
      if (pattern.includes('*')) this.wildcards.push(wildcard(patternKey(pattern, keyOf)));
      else this.exact.add(keyOf(pattern));
    }
  }

  /** The only keys that it has, or undefined if a wildcard leaves that open. */
  get keys(): string[] | undefined {
    return this.wildcards.length === 0 ? [...this.exact] : undefined;
  }

  has(key: string): boolean {
    return this.exact.has(key) || this.wildcards.some((test) => test(key));
  }
}
