// How `proxy` and `scan` reach the server named on their command line.
import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import { commandAddress, urlAddress } from '../mcp/address.ts';
import { commandFolders } from '../mcp/folders.ts';
import { readMessages, write } from '../mcp/proxy/streams.ts';
import type { Connect, Upstream, UpstreamPeer } from '../mcp/proxy/upstream.ts';
import { type Ending, superviseChild } from './child.ts';

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** A server is not trusted, so it does not inherit what would let it sign, decide or approve. */
const OWN_SECRETS = /^GOVERNOR_(?:\w+_(?:KEY|TOKEN)|STORE|SECRETS_FILE)$/;
const KILL_AFTER_MS = 1000;
const SIGNAL_GRACE_MS = 500;

export interface ServerFlags {
  url?: string;
  header?: string[];
}

export interface Server {
  address: string;
  folders: readonly string[];
  connect: Connect;
  /** How the latest server process ended, unless governor had to end it. */
  ending?: Ending;
}

export function withServerOptions(command: Command): Command {
  return command
    .option('--url <url>', 'a Streamable HTTP server, in place of a command')
    .option(
      '--header <"Name: value">',
      'send this to --url; ${VARIABLE} is read from the environment (repeatable)',
      (header: string, earlier?: string[]) => [...(earlier ?? []), header],
    );
}

export async function serverFrom(command: readonly string[], { url, header = [] }: ServerFlags): Promise<Server> {
  if ((url === undefined) === (command.length === 0)) {
    throw new UserError('Name one server: its command after --, or its address with --url.');
  }
  if (url !== undefined) return httpServer(url, header);
  if (header.length > 0) throw new UserError('--header goes with --url. A command inherits the environment instead.');
  const server: Server = {
    address: commandAddress(command),
    folders: commandFolders(command.slice(1)),
    connect: (peer) => startServer(command, peer, (ending) => (server.ending = ending)),
  };
  return server;
}

async function httpServer(text: string, headerFlags: string[]): Promise<Server> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new UserError('--url must be a whole http:// or https:// address, such as https://example.com/mcp.');
  }
  const { parseHeaders } = await import('../mcp/proxy/headers.ts');
  const { HttpUpstream } = await import('../mcp/proxy/http-upstream.ts');
  const headers = parseHeaders(headerFlags);
  return { address: urlAddress(url), folders: [], connect: (peer) => new HttpUpstream(url, headers, peer) };
}

function startServer(
  [file = '', ...args]: readonly string[],
  peer: UpstreamPeer,
  onEnd: (how: Ending) => void,
): Upstream {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SECRETS.test(name)));
  // In a process group of its own, so that ending it also ends what it started, such as the server behind `npx`.
  const hasGroup = process.platform !== 'win32';
  const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'], detached: hasGroup });
  child.stdin.on('error', () => {});
  const timers: NodeJS.Timeout[] = [];
  let state: 'running' | 'forced' | 'gone' = 'running';

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (child.pid !== undefined) process.kill(hasGroup ? -child.pid : child.pid, signal);
    } catch {
      // Nothing is left in it.
    }
  }

  function close(graceMs: number): void {
    if (state === 'gone') return;
    child.stdin.end();
    const force = (signal: NodeJS.Signals) => {
      state = 'forced';
      signalGroup(signal);
    };
    timers.push(setTimeout(force, graceMs, 'SIGTERM'), setTimeout(force, graceMs + KILL_AFTER_MS, 'SIGKILL'));
  }

  const closeSoon = () => close(SIGNAL_GRACE_MS);
  for (const signal of ENDING_SIGNALS) process.on(signal, closeSoon);
  const read = readMessages(child.stdout, (incoming) => peer.receive(incoming));

  const ended = superviseChild(child).then(async (ending) => {
    if (state === 'running') onEnd(ending);
    state = 'gone';
    for (const timer of timers) clearTimeout(timer);
    for (const signal of ENDING_SIGNALS) process.off(signal, closeSoon);
    signalGroup('SIGTERM');
    // What it wrote is still delivered, but a process that has left the group must not hold the pipe open.
    const cutOff = setInterval(() => child.stdout.isPaused() || child.stdout.destroy(), KILL_AFTER_MS);
    await read;
    clearInterval(cutOff);
    signalGroup('SIGKILL');
    if (ending.neverStarted) return 'the server could not be started.';
    return ending.signal
      ? `the server was ended by ${ending.signal}.`
      : `the server exited with status ${ending.status}.`;
  });

  return { send: ({ text }) => write(child.stdin, `${text}\n`), close, ended };
}
