// Which audit a command works on: the fleet's if there is one, or this home's.
import type { Command } from 'commander';
import { type AuditSource, openAuditSource } from '../../audit/read/query.ts';
import { type Config, readConfig } from '../../config.ts';

export function withLocalOption(command: Command): Command {
  return command.option('--local', "use this home's files even though GOVERNOR_STORE is set");
}

export function auditConfig({ local }: { local?: boolean }): Config {
  return local ? { ...readConfig(), storeUrl: undefined } : readConfig();
}

export async function withSource(
  options: { local?: boolean },
  use: (source: AuditSource) => Promise<void>,
): Promise<void> {
  const source = await openAuditSource(auditConfig(options));
  try {
    await use(source);
  } finally {
    await source.close();
  }
}
