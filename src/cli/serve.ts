import { relative } from 'node:path';
import type { Command } from 'commander';
import { type Flags, hasPolicy, readConfig } from '../config.ts';
import { parseDuration } from '../duration.ts';
import { UserError } from '../errors.ts';
import { ROLES, type Role } from '../gate/remote/protocol.ts';
import { policyFor } from '../launch/policy-for.ts';
import { isLoopback, parseListenAddress } from '../listening.ts';
import { fallbackPolicy } from '../policy/index.ts';
import { Credentials, loadGateKey } from '../server/credentials.ts';
import { print, printJson } from '../terminal/output.ts';
import { notice } from '../terminal/text.ts';
import { keyOption } from './audit/verify.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

interface ServeFlags extends Flags {
  listen: string;
  hostname?: string[];
  key?: string[];
  json?: boolean;
}

type CredentialFlags = Partial<Record<Role, string>> & { ttl?: string; json?: boolean };

const SIGN_IN_MS = 12 * 3_600_000;
const DEFAULT_LIFETIMES: Record<Role, string> = { agent: '365d', metrics: '365d', operator: '30d' };

export function define(command: Command): void {
  const repeat = (value: string, earlier: string[] = []) => [...earlier, value];
  command
    .option('--listen <address>', 'a port, or host:port', '127.0.0.1:7700')
    .option('--hostname <name>', 'a name, beside loopback, by which clients reach this server; repeatable', repeat)
    .option('--policy <file>', 'the policy for calls that are put to this server (default: ./security.yaml)')
    .option('--observe', 'refuse nothing; record what enforcing would have done')
    .option('--defer-timeout <duration>', 'how long a call waits for a person, unless it says (default: 5m)')
    .addOption(keyOption())
    .option('--quiet', 'print no refusals')
    .option('--json', 'print the address as JSON once listening')
    .action(serve);
  withExamples(
    command,
    'governor serve',
    'governor serve --listen 0.0.0.0:7700 --hostname governor.internal',
    'governor serve credential --agent support-bot',
  );

  const credential = command
    .command('credential')
    .description('issue a credential for this server; `governor token revoke <id>` ends it')
    .option('--agent <id>', 'for an agent: it can ask for decisions as this agent, and nothing else')
    .option('--operator <name>', 'for a person: the console, approvals, the halt, pins and the audit')
    .option('--metrics <name>', 'for a scraper: /metrics only')
    .option('--ttl <duration>', 'how long it lasts (default: 30d for an operator, else 365d)')
    .option('--json', 'print it with its id and expiry as JSON')
    .action(issue);
  withExamples(
    credential,
    'governor serve credential --agent support-bot',
    'governor serve credential --operator on-call --ttl 7d',
  );
}

async function serve(flags: ServeFlags): Promise<void> {
  const config = readConfig(flags);
  if (config.mode === 'off') throw new UserError('A gate cannot be off. Unset GOVERNOR_MODE, or use --observe.');
  const address = parseListenAddress(flags.listen);
  const hostnames = (flags.hostname ?? []).map(hostnameOf);
  const isLocal = isLoopback(address.host);
  if (!isLocal && hostnames.length === 0) {
    throw new UserError(`To listen on ${address.host}, add --hostname with each name that clients will use.`);
  }
  // Unlike an agent's launch, a server always has somewhere to ask: its console.
  const policy = hasPolicy(config) ? policyFor(config) : fallbackPolicy('review', config);
  const { startServer } = await import('../server/index.ts');
  const server = await startServer(config, policy, { ...address, hostnames, keys: flags.key ?? [] });
  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });

  const ownHost = address.host.includes(':') ? `[${address.host}]` : address.host;
  const url = `http://${isLocal ? ownHost : hostnames[0]}:${server.port}`;
  const source = policy.file ? relative(config.launchFolder, policy.file) : 'no policy, so every call goes to review';
  const stance = config.mode === 'observe' ? 'observing only, so nothing is refused' : 'enforcing';
  notice(`serving ${url} (${stance}: ${source}; store ${server.store})`);
  if (!isLocal) notice('this is plain HTTP, and credentials cross it. Put TLS in front of it.');
  // Only a terminal gets a credential, since anything else is likely to be a log.
  if (process.stderr.isTTY) notice(`console: ${url}/#credential=${await server.signIn(SIGN_IN_MS)}`);
  else notice('to sign in to the console: governor serve credential --operator <name>');
  if (flags.json) printJson({ url, store: server.store, policy: policy.file ?? null, mode: config.mode });

  await stopped;
  await server.close();
  // A reader may be in the middle of a long search.
  process.exit(0);
}

function hostnameOf(text: string): string {
  const address = text.includes('://') ? text : `http://${text}`;
  if (URL.canParse(address) && !text.includes('*')) return new URL(address).hostname;
  throw new UserError(`"${text}" is not a host name. Write one such as governor.internal.`);
}

async function issue(flags: CredentialFlags): Promise<void> {
  const [role, ...others] = ROLES.filter((each) => flags[each] !== undefined);
  if (!role || others.length > 0)
    throw new UserError('Give one of --agent <id>, --operator <name> or --metrics <name>.');
  const credentials = new Credentials(loadGateKey(readConfig().home));
  const lifetimeMs = parseDuration(flags.ttl ?? DEFAULT_LIFETIMES[role]);
  await operate(async (operator) => {
    const issued = await credentials.issue(operator, role, flags[role] ?? '', lifetimeMs);
    if (flags.json) return printJson(issued);
    print(issued.token);
    notice(`it lasts until ${issued.expiresAt}. To end it sooner: governor token revoke ${issued.id}`);
  });
}
