// One agent call passes the function tool, the SDK's MCPServer and the MCP client. The server decides it
// (agents/mcp-servers.ts), and the client patch learns so here, which keeps it to one decision and one record.
import type { Call, Origin } from '../../src/call.ts';
import { type ApplicationServer, activeStep, currentScope } from '../scope.ts';

/** The SDK server on whose behalf a client is connecting, listing or calling, if any. Its name is `Call.server`. */
export function applicationServer(): ApplicationServer | undefined {
  return currentScope().server;
}

/**
 * The already permitted call that this `tools/call` carries out, if any. It stays claimable while the server's
 * `callTool` runs, which covers retries. The client patch then only screens the result.
 */
export function decidedCall(tool: string): Call | undefined {
  const step = activeStep();
  return step?.mcp && step.decided?.tool === tool ? step.decided : undefined;
}

/** The agent, context and conversation of the tool from whose body a client is being used, if any. */
export function surroundingOrigin(): Origin | undefined {
  return activeStep()?.origin;
}
