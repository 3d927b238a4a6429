import { constants } from 'node:os';
import type { Command } from 'commander';
import { type Config, type Flags, readConfig } from '../config.ts';
import { STOPPED, UserError } from '../errors.ts';
import { gateOff } from '../gate/off.ts';
import { openGate } from '../gate/open.ts';
import type { Gate } from '../gate/types.ts';
import { withSecrets } from '../launch/environment.ts';
import { checkedPolicy, checkSharedStore } from '../launch/launch.ts';
import { bannerOf, warningsOf } from '../launch/messages.ts';
import { isLoopback, type ListenAddress, parseListenAddress } from '../listening.ts';
import { serveStdio } from '../mcp/proxy/stdio.ts';
import { McpSession } from '../mcp/session.ts';
import { notice } from '../terminal/text.ts';
import { type Ending, exitLike } from './child.ts';
import { ENDING_SIGNALS, type Server, type ServerFlags, serverFrom, withServerOptions } from './mcp-server.ts';
import { givenValue, withExamples, withGateOptions } from './options.ts';

/** A client that has stopped reading must not keep a signalled proxy alive. */
const SIGNAL_DEADLINE_MS = 7000;

interface ProxyFlags extends Flags, ServerFlags {
  name?: string;
  listen?: string;
  conversation?: string;
}

export function define(command: Command): void {
  withServerOptions(withGateOptions(command))
    .usage('[options] (-- <server command…> | --url <url>)')
    .argument('[command...]', 'the command that starts a stdio MCP server')
    .option('--name <server>', 'what rules call this server', givenValue)
    .option('--listen <address>', 'serve Streamable HTTP on this loopback port, in place of stdio')
    .option(
      '--conversation <id>',
      'share marks with the proxies given this id (default: each connection has its own)',
      givenValue,
    )
    .passThroughOptions()
    .action(proxy);
  withExamples(
    command,
    'governor proxy --name notes -- node notes-server.js',
    "governor proxy --name crm --url https://crm.example.com/mcp --header 'Authorization: Bearer ${CRM_TOKEN}'",
    'governor proxy --name notes --listen 8931 -- node notes-server.js',
  );
}

async function proxy(command: string[], flags: ProxyFlags): Promise<void> {
  const server = await serverFrom(command, flags);
  const address = flags.listen === undefined ? undefined : loopbackAddress(flags.listen);
  const config = readConfig(flags, withSecrets(process.env));
  const gate = await gateFor(config, flags.name ?? server.address, flags.conversation !== undefined);
  const newSession = () => {
    const identity = { server: flags.name, serverAddress: server.address };
    const session = new McpSession(gate, identity, flags.conversation);
    session.addFolders(server.folders);
    return session;
  };

  const signalled = new Promise<Ending>((resolve) => {
    for (const signal of ENDING_SIGNALS) {
      process.once(signal, () => {
        const ending = { status: 128 + constants.signals[signal], signal };
        setTimeout(() => process.exit(ending.status), SIGNAL_DEADLINE_MS).unref();
        resolve(ending);
      });
    }
  });
  const ending = await (address
    ? overHttp(address, newSession, server, signalled)
    : overStdio(newSession(), server, signalled));
  await gate.close();
  for (const signal of ENDING_SIGNALS) process.removeAllListeners(signal);
  exitLike(ending);
}

/** Opens the gate, and says what it will do. */
async function gateFor(config: Config, subject: string, sharesMarks: boolean): Promise<Gate> {
  if (config.mode === 'off') return gateOff();
  const policy = checkedPolicy(config);
  await checkSharedStore(config);
  // Any terminal belongs to the client, so the gate does not prompt.
  const gate = policy
    ? openGate(config, policy, { prompt: false })
    : (await import('../gate/remote/index.ts')).remoteGate(config);
  if (!config.quiet || config.mode === 'observe') notice(`${bannerOf(config, policy)}, for ${subject}`);
  warningsOf(config, policy).forEach(notice);
  if (policy?.usesMarks && !sharesMarks) {
    notice("a connection's marks do not reach other servers. To share them, give each proxy the same --conversation.");
  }
  return gate;
}

function loopbackAddress(text: string): ListenAddress {
  const address = parseListenAddress(text);
  if (isLoopback(address.host)) return address;
  throw new UserError(`The proxy asks its clients for no credentials, so it listens on loopback only, not on ${text}.`);
}

async function overStdio(session: McpSession, server: Server, signalled: Promise<Ending>): Promise<Ending> {
  let bySignal: Ending | undefined;
  const stop = signalled.then((ending) => (bySignal = ending));
  const { cause, wasAsked } = await serveStdio(session, server.connect, stop);
  if (!wasAsked && !server.ending?.neverStarted) notice(cause);
  return server.ending ?? bySignal ?? { status: wasAsked ? 0 : STOPPED };
}

async function overHttp(
  address: ListenAddress,
  newSession: () => McpSession,
  server: Server,
  signalled: Promise<Ending>,
): Promise<Ending> {
  const { Listener } = await import('../mcp/proxy/listen.ts');
  // Each session's server process listens for signals.
  process.setMaxListeners(0);
  const listener = new Listener(newSession, server.connect);
  notice(`listening on ${await listener.listen(address)}`);
  const ending = await signalled;
  await listener.close();
  return ending;
}
