// What a first policy should do with each thing that was found.
import { nameParts, profileOf } from '../inspect/tools.ts';
import type { Gap } from './project.ts';
import type { Found, Survey } from './survey.ts';

/** From the loosest to the strictest. Where two definitions share a name, the later group wins. */
const GROUPS = ['read', 'route', 'server', 'sql', 'shell', 'edit', 'risky', 'unknown'] as const;

export type Group = (typeof GROUPS)[number];

export interface Entry {
  name: string;
  kind: Found['kind'];
  where: string;
  group: Group;
  why: string;
}

export interface Plan extends Pick<Survey, 'name' | 'scripts' | 'files'> {
  entries: Entry[];
  gaps: Gap[];
  /** Kinds that have a member without a known name, and whose rule therefore takes the whole kind. */
  open: Set<'server' | 'handoff'>;
}

const words = (list: string) => new Set(list.split(/\s+/));

/** Beyond the verbs that the gate itself knows as reads. */
const READS =
  words(`fetch load query calculate compute convert translate track estimate recommend suggest classify format
  parse extract summarise analyse display think faq weather time forecast help details history balance`);
const MONEY = words('refund pay charge transfer wire withdraw deposit buy sell purchase trade payout credit checkout');
const CHANGES =
  words(`write edit create save append insert replace update patch put set add modify apply run execute exec
  start stop restart kill cancel close open book reserve order place schedule reschedule change reset grant approve reject
  assign escalate invite notify submit merge commit move rename copy install enable disable lock unlock ban suspend
  subscribe unsubscribe register issue process request call archive restore rotate mark log record store sync import clear`);
/** In `order_status` and `log_search`, the first word is a noun. */
const ALSO_NOUNS = words(
  'order book schedule issue process request call log record store commit refund credit trade transfer purchase',
);
const SECRETS = words('secret secrets password passwords credential credentials token tokens ssn env');
const DATABASE = /sql|^(?:db|database|postgres)$/;
const SHELL = /shell|bash|terminal|command/i;
/** Two words of a name, of which the second is a deed of its own. */
const JOINED_VERB = /^(?:(?:and|or|then) .+|check (?:in|out))$/;
const HOSTED_READS = /search|programmatic/i;

const NOT_KNOWN: Partial<Record<Found['kind'], string>> = {
  server: "this MCP server has no name that is known before it runs, so the servers' rules cover every MCP server",
  handoff: "this handoff's target is not known before it runs, so the handoffs' rule covers every handoff",
};

export function plan({ found, gaps, ...facts }: Survey): Plan {
  const entries = new Map<string, Entry>();
  const open: Plan['open'] = new Set();
  const unnamed: Gap[] = [];
  for (const { name, kind, where, ...traits } of found) {
    if (name === undefined) {
      if (kind === 'server' || kind === 'handoff') open.add(kind);
      unnamed.push({
        where,
        problem: NOT_KNOWN[kind] ?? "this tool's name is not known before it runs, so it is blocked",
      });
      continue;
    }
    const [group, why] = judge({ name, kind, where, ...traits });
    const key = `${kind === 'server'} ${name.toLowerCase()}`;
    const earlier = entries.get(key);
    if (!earlier || GROUPS.indexOf(group) > GROUPS.indexOf(earlier.group))
      entries.set(key, { name, kind, where, group, why });
  }
  const distinct = new Map([...unnamed, ...gaps].map((gap) => [`${gap.where} ${gap.problem}`, gap]));
  const ordered = [...entries.values()].sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  return { ...facts, entries: ordered, gaps: [...distinct.values()], open };
}

function judge(found: Found & { name: string }): [Group, string] {
  if (found.caution) return ['risky', found.caution];
  switch (found.kind) {
    case 'server':
      return ['server', 'an MCP server'];
    case 'handoff':
      return ['route', 'a handoff'];
    case 'agent':
      return ['route', 'an agent as a tool'];
    case 'shell':
      return ['shell', 'runs commands'];
    case 'patch':
      return ['edit', 'edits files'];
    case 'computer':
      return ['risky', 'drives a computer'];
    case 'hosted':
      return HOSTED_READS.test(found.name)
        ? ['read', 'runs at the provider']
        : ['unknown', 'runs at the provider, where no call can be reviewed'];
    default:
      return judgeFunction(found);
  }
}

function judgeFunction({ name, effect, readOnly }: Found & { name: string }): [Group, string] {
  const profile = profileOf(name);
  if (profile.effect === 'destroys') return ['risky', 'deletes'];
  if (profile.effect === 'sends') return ['risky', 'sends or publishes'];

  const parts = nameParts(name);
  const has = (list: Set<string>) => parts.some((part) => list.has(part));
  const verbs = leadingVerbs(parts);
  const reads = verbs.length > 0 && verbs.every(isRead);
  const runsSql = profile.speaks === 'sql' && profile.effect !== 'reads' && parts.some((part) => DATABASE.test(part));
  const runsCommands = profile.speaks === 'shell' && (effect === 'runs commands' || SHELL.test(name));

  if (!reads && has(MONEY)) return ['risky', 'moves money'];
  if (runsSql && !effect) return ['sql', 'runs SQL'];
  if (!reads && runsCommands) return ['shell', 'runs commands'];
  if (!reads && profile.handlesFiles && !readOnly) return ['edit', 'edits files'];
  if (effect) return ['risky', effect];
  if (has(SECRETS)) return ['risky', 'handles secrets'];
  if (reads || readOnly) return ['read', reads ? 'reads' : 'is marked read-only'];
  return verbs.length > 0 ? ['risky', 'changes something'] : ['unknown', 'its name does not say what it does'];
}

function isRead(part: string): boolean {
  return READS.has(part) || profileOf(part).effect === 'reads';
}

/** The first verb leads, and so does one after `and`: `get_refund` reads, and `find_and_book` does not. */
function leadingVerbs(parts: readonly string[]): string[] {
  const endsAsRead = isRead(parts.findLast((part) => part !== 'tool') ?? '');
  const isChange = (part: string) => (MONEY.has(part) || CHANGES.has(part)) && !(endsAsRead && ALSO_NOUNS.has(part));
  const first = parts.find((part) => isRead(part) || isChange(part));
  const joined = parts.filter((part, index) => JOINED_VERB.test(`${parts[index - 1]} ${part}`));
  return first === undefined ? joined : [first, ...joined];
}
