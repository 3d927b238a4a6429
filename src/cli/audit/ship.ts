import type { Command } from 'commander';
import { shipHome } from '../../audit/ship/shipper.ts';
import { readConfig } from '../../config.ts';
import { UserError } from '../../errors.ts';
import { print, printJson } from '../../terminal/output.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';

export function defineShip(command: Command): void {
  command
    .option('--recheck', 'compare every chain with the database, as after restoring it from a backup')
    .option('--json', 'print the count as JSON')
    .action(async ({ recheck, json }: { recheck?: boolean; json?: boolean }) => {
      const { home, storeUrl } = readConfig();
      if (storeUrl === undefined)
        throw new UserError('There is nowhere to ship to. Set GOVERNOR_STORE to a postgres:// URL.');
      const lines = await shipHome({ home, storeUrl }, { recheck });
      if (json) printJson({ lines });
      else print(lines === 0 ? 'The store has everything.' : `Shipped ${counted(lines, 'line')}.`);
    });
  withExamples(command, 'GOVERNOR_HOME=/mnt/stopped-replica governor audit ship');
}
