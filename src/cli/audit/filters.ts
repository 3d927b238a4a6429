import { type Command, InvalidArgumentError, Option } from 'commander';
import { KINDS } from '../../call.ts';
import { parseDuration } from '../../duration.ts';
import { TIERS } from '../../verdict.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const TIME_HELP =
  'Write how long ago (30m, 24h, 7d) or a time (2027-01-31, 2027-01-31T09:00; UTC unless it has an offset).';

/** How long ago, or an ISO time, as milliseconds since 1970. Times are UTC, as the audit prints them. */
export function parseTime(text: string): number {
  const [, date, time = '00:00', zone = 'Z'] = ISO_TIME.exec(text.trim()) ?? [];
  try {
    const parsed = date === undefined ? Date.now() - parseDuration(text) : Date.parse(`${date}T${time}${zone}`);
    // Date.parse takes 30 February for a day in March.
    const isRealDay = date === undefined || new Date(date).toISOString().startsWith(date);
    if (isRealDay && !Number.isNaN(parsed)) return Math.max(0, parsed);
  } catch {
    // The message below covers both forms.
  }
  throw new InvalidArgumentError(TIME_HELP);
}

/** These options parse to an `AuditFilter`. */
export function withFilterOptions(command: Command): Command {
  const choice = (flags: string, about: string, values: readonly string[]) => new Option(flags, about).choices(values);
  return command
    .option('--agent-id <id>', 'only this agent')
    .option('--tool <name>', 'only this tool; * matches any text')
    .addOption(choice('--decision <decision>', 'only this decision', ['permit', 'defer', 'deny']))
    .option('--reason-code <code>', 'only this code, such as deny.limit')
    .addOption(choice('--tier <tier>', 'only this risk tier', TIERS))
    .addOption(choice('--kind <kind>', 'only this kind of call', KINDS))
    .addOption(choice('--type <type>', 'only decisions on calls, or only other events', ['decision', 'event']))
    .option('--server <name>', 'only this MCP server')
    .option('--principal <name>', 'only calls on behalf of this principal')
    .option('--run-id <id>', 'only this launch')
    .option('--trace-id <id>', 'only this trace')
    .option('--observed', 'only calls that enforcing would have refused')
    .option('--search <text>', 'only records that hold this text, in any letter case')
    .option('--since <time>', 'from this time, or this long ago', parseTime)
    .option('--until <time>', 'before this time, or this long ago', parseTime);
}
