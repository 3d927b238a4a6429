// Writes docs/findings.md from the table of findings. Usage: npx tsx scripts/findings-reference.ts
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Example, FindingKind } from '../src/inspect/findings/kind.ts';
import { FINDINGS } from '../src/inspect/findings.ts';

export const REFERENCE_FILE = join(import.meta.dirname, '..', 'docs', 'findings.md');

const INTRODUCTION = `# Findings

<!-- Generated from src/inspect/findings/ by scripts/findings-reference.ts. Edit those, not this page. -->

Each risk finding has a stable id, which verdicts report and \`exceptions\` name. [Risk](risk.md) explains how they are
found. An example is a shell command, or a tool's name and its arguments. All assume a policy in \`./security.yaml\`, and
the tests check each one.`;

const TIERS = {
  black: '## Black\n\nDenied whatever the rules say.',
  red: '## Red\n\nSent to review, unless an allow says `risk: red` or spells the red part out.',
};

function show(example: Example): string {
  return typeof example === 'string' ? example : `${example.tool} ${JSON.stringify(example.args)}`;
}

/** Breaks prose into lines of at most 120 columns. */
function wrapped(text: string): string {
  return text.replace(/(.{1,120})(?: |$)/g, '$1\n').trimEnd();
}

function section([id, { summary, reason, matches, passes }]: [string, FindingKind]): string {
  const lines = ['# Matches', ...matches.map(show), '# Does not match', ...passes.map(show)];
  return `### ${id}\n\n${wrapped(`${summary}. ${reason}`)}\n\n\`\`\`text\n${lines.join('\n')}\n\`\`\``;
}

export function findingsReference(): string {
  const parts = Object.entries(TIERS).flatMap(([tier, heading]) => {
    const kinds = Object.entries(FINDINGS).filter(([, kind]) => kind.tier === tier);
    const index = kinds.map(([id, { summary }]) => `| [\`${id}\`](#${id.replace('.', '')}) | ${summary} |`);
    return [heading, ['| Id | The call |', '| --- | --- |', ...index].join('\n'), ...kinds.map(section)];
  });
  return `${[INTRODUCTION, ...parts].join('\n\n')}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE_FILE, findingsReference());
