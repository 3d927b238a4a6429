import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import { NotDone } from '../gate/operator.ts';
import { acceptPin, listPins, type PinFilter, type PinView } from '../gate/pins.ts';
import { paint, print, printJson, printTable } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { fromNow } from '../terminal/time.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

interface Options extends PinFilter {
  json?: boolean;
  changed?: boolean;
  digest?: string;
}

const SHORT_DIGEST = 12;

export function define(command: Command): void {
  withExamples(
    command,
    'governor pins list --changed',
    'governor pins accept write_note --server notes',
    'governor pins accept',
  );
  const subcommand = (usage: string, summary: string) =>
    command
      .command(usage)
      .description(summary)
      .option('--agent-id <id>', 'only this agent')
      .option('--server <name>', 'only this server, by its name, command line or URL')
      .option('--json', 'print JSON Lines');

  subcommand('list [tool]', 'list pinned tools, and show what has changed')
    .option('--changed', 'only tools that are withheld because they changed')
    .action((tool: string | undefined, options: Options) =>
      operate(async ({ store }) => {
        const pins = (await listPins(store, { ...options, tool })).filter(({ change }) => change || !options.changed);
        if (options.json) return pins.forEach(printJson);
        if (pins.length === 0) return print(options.changed ? 'No pinned tool has changed.' : 'No tool is pinned.');
        printPins(pins);
      }),
    );

  subcommand('accept [tool]', 'show the changes to one tool or to all, and pin them')
    .option('--digest <digest>', 'only the change that `list` showed with this digest')
    .action((tool: string | undefined, options: Options) =>
      operate(async (operator) => {
        const { digest = '' } = options;
        if (options.digest !== undefined && digest.length < SHORT_DIGEST) {
          throw new UserError(
            `--digest needs at least the ${SHORT_DIGEST} characters that \`governor pins list\` shows.`,
          );
        }
        let accepted = 0;
        for (const pin of await listPins(operator.store, { ...options, tool })) {
          if (!pin.change?.digest.startsWith(digest)) continue;
          await acceptPin(operator, pin.id, pin.change.digest);
          accepted++;
          if (options.json) printJson({ ...pin, state: 'accepted' });
          else printChange(pin);
        }
        if (accepted === 0)
          throw new NotDone('unknown', 'No changed tool matches. See `governor pins list --changed`.');
        if (!options.json) print(`\nAccepted ${accepted === 1 ? 'this change' : `these ${accepted} changes`}.`);
      }),
    );
}

function printPins(pins: readonly PinView[]): void {
  printTable(
    ['AGENT', 'SERVER', 'TOOL', 'STATE', 'PINNED', 'ALSO OFFERED BY'],
    pins.map((pin) => [
      ...[pin.agentId, pin.server ?? pin.address, pin.tool].map(printable),
      pin.change ? paint('yellow', pin.state) : pin.state,
      fromNow(pin.pinnedAt),
      printable(pin.alsoOfferedBy.join(', ')),
    ]),
  );
  pins.forEach(printChange);
  if (pins.some(({ change }) => change)) print('\nTo accept one: governor pins accept <tool> --digest <digest>');
}

function printChange({ tool, agentId, server, address, change }: PinView): void {
  if (!change) return;
  const digest = change.digest.slice(0, SHORT_DIGEST);
  print(`\n${printable(`${tool} on ${server ?? address}, for ${agentId} (digest ${digest})`)}`);
  for (const { path, before, after } of change.differences) {
    print(`  ${printable(path)}`);
    if (before !== undefined) print(paint('red', `  - ${printable(JSON.stringify(before))}`));
    if (after !== undefined) print(paint('green', `  + ${printable(JSON.stringify(after))}`));
  }
}
