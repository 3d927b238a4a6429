import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { openAudit } from '../../src/audit/write/writer.ts';
import { ROOT } from '../support/cli.ts';

export function entry(tool = 'search_docs', args: unknown = { query: 'refunds' }, decision = 'permit', more = {}): any {
  const reasonCode = { permit: 'permit.rule', defer: 'defer.policy', deny: 'deny.default_or_forbid' }[decision];
  return {
    agentId: 'bot',
    call: { tool, args },
    verdict: { decision, reasonCode, guard: 'policy', reason: 'By rule.', rule: null, tier: 'green', findings: [] },
    policyDigest: 'p'.repeat(64),
    ...more,
  };
}

/** A finished chain of four decisions, of which record 2 is a denial. */
export function writeChain(home: string, options = {}) {
  const audit = openAudit({ home, ...options });
  const receipts = [
    audit.recordDecision(entry()),
    audit.recordDecision(entry('notify.send', { to: 'zoë' }, 'defer')),
    audit.recordDecision(entry('shell.exec', { command: 'ls' }, 'deny')),
    audit.recordDecision(entry()),
  ];
  audit.close();
  return { receipts, file: chainFiles(home).find((file) => file.includes(receipts[0].split('-')[0])) };
}

export function chainFiles(home: string): string[] {
  return readdirSync(join(home, 'audit'))
    .sort()
    .map((name) => join(home, 'audit', name));
}

export function linesOf(file: string): string[] {
  return readFileSync(file, 'utf8').trimEnd().split('\n');
}

export function editLines(file: string, edit: (lines: string[]) => string[]) {
  writeFileSync(file, `${edit(linesOf(file)).join('\n')}\n`);
}

let writerBundle: Promise<string> | undefined;

/** The source of a module that exports `openAudit`, for child processes to import. */
export function writerModule(): Promise<string> {
  writerBundle ??= build({
    input: join(ROOT, 'src/audit/write/writer.ts'),
    platform: 'node',
    external: ['libsql', 'pg'],
    write: false,
    output: { codeSplitting: false },
  }).then(({ output }) => output[0].code);
  return writerBundle;
}
