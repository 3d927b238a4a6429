import { commandAddress, urlAddress } from '../../../src/mcp/address.ts';
import { commandFolders } from '../../../src/mcp/folders.ts';
import { McpSession } from '../../../src/mcp/session.ts';
import { runtime } from '../../runtime.ts';
import { applicationServer } from '../mcp-bridge.ts';

/** The fields by which both major versions' own transports know their server. */
interface Transport {
  _serverParams?: { command: string; args?: string[]; cwd?: string };
  _url?: unknown;
}

export interface ConnectedClient {
  transport?: Transport;
  getServerVersion(): { name: string } | undefined;
}

export interface Connection {
  session: McpSession;
  /** Aborted when the connection closes, which cancels its reviews. */
  closed: AbortController;
}

const connections = new WeakMap<ConnectedClient, Connection>();

export function connectionOf(client: ConnectedClient): Connection {
  let connection = connections.get(client);
  if (!connection) {
    connection = { session: new McpSession(runtime().gate, { serverAddress: '' }), closed: new AbortController() };
    connections.set(client, connection);
  }
  const { session } = connection;
  const { identity } = session;
  identity.reportedServer ??= client.getServerVersion()?.name;
  const command = identity.serverAddress === '' ? client.transport?._serverParams : undefined;
  if (command) session.addFolders(commandFolders(command.args ?? [], command.cwd));
  identity.serverAddress ||= addressOf(client.transport, identity.reportedServer);
  const server = identity.server === undefined ? applicationServer() : undefined;
  if (server) {
    identity.server = server.name;
    server.actionOf = (tool, args) => session.actionOf(tool, args);
  }
  return connection;
}

/** The client may go on to connect to another server. */
export function endConnection(client: ConnectedClient): void {
  connections.get(client)?.closed.abort();
  connections.delete(client);
}

/** Empty while it cannot be told: a transport of the application's own is known only by what its server reports. */
function addressOf(transport: Transport | undefined, reportedName: string | undefined): string {
  if (transport?._serverParams)
    return commandAddress([transport._serverParams.command, ...(transport._serverParams.args ?? [])]);
  if (transport?._url instanceof URL) return urlAddress(transport._url);
  return transport && reportedName !== undefined ? `${transport.constructor.name} ${reportedName}` : '';
}
