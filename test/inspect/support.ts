import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../src/call.ts';
import type { Surroundings } from '../../src/inspect/facts.ts';
import { inspect } from '../../src/inspect/index.ts';
import { TIERS, type Tier } from '../../src/verdict.ts';

// Every command in these tests is a string to classify. Nothing runs one.

export const SURROUNDINGS: Surroundings = {
  workspace: ['/home/dev/project'],
  userHome: '/home/dev',
  governorHome: '/srv/state/gov',
  governorFiles: ['/home/dev/project/security.yaml', '/home/dev/project/keys/lead.pub'],
};

export function look(call: string | Call, surroundings = SURROUNDINGS) {
  return inspect(typeof call === 'string' ? { tool: 'run_command', args: { command: call } } : call, surroundings);
}

export function idsOf(call: string | Call, surroundings = SURROUNDINGS): string[] {
  return [...new Set(look(call, surroundings).findings.map(({ id }) => id))];
}

export function tierOf(call: string | Call): Tier {
  const { findings, baseTier } = look(call);
  return TIERS.findLast((tier) => findings.some((finding) => finding.tier === tier)) ?? baseTier;
}

/**
 * Reads a file of model-labelled calls. `# label` starts a section. A line is a shell command with `⏎` for a line
 * break, `PS> ` and a script for a PowerShell tool, or `@tool ` and that tool's arguments as JSON.
 */
export function labelledCalls(name: string): { label: string; line: string; call: string | Call }[] {
  let label = '';
  return readFileSync(join(import.meta.dirname, 'calls', name), 'utf8')
    .split('\n')
    .flatMap((line) => {
      if (line.startsWith('# ')) label = line.slice(2);
      if (line === '' || line.startsWith('# ')) return [];
      const text = line.replaceAll('⏎', '\n');
      const [, tool, args] = /^@(\w+) (\{.*)/.exec(line) ?? [];
      if (tool) return { label, line, call: { tool, args: JSON.parse(args!) } };
      return {
        label,
        line,
        call: text.startsWith('PS> ') ? { tool: 'powershell', args: { command: text.slice(4) } } : text,
      };
    });
}
