import type { Command } from 'commander';
import { defineList } from './audit/list.ts';
import { definePrune } from './audit/prune.ts';
import { defineShip } from './audit/ship.ts';
import { defineShow } from './audit/show.ts';
import { defineHead, defineVerify } from './audit/verify.ts';
import { withExamples } from './options.ts';

export function define(command: Command): void {
  defineList(command.command('list').description('list decisions and events, or follow them as they happen'));
  defineShow(command.command('show').description('show one record in full'));
  defineVerify(command.command('verify').description('check that no record was edited, removed or reordered'));
  defineHead(command.command('head').description('print a signed digest of the audit, to keep somewhere else'));
  definePrune(command.command('prune').description('remove old, finished chains and leave a signed note of them'));
  defineShip(command.command('ship').description("send this home's records to the fleet's store now"));
  withExamples(command, 'governor audit list --since 1h --decision deny', 'governor audit verify');
}
