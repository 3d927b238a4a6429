import type { Command } from 'commander';
import { UserError } from '../errors.ts';

export function define(command: Command): void {
  command.action(() => {
    throw new UserError('This command is not built yet.');
  });
}
