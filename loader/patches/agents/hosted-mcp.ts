// The provider can be made to ask before each hosted MCP call. The gate has the last word on every yes.
import type { Call } from '../../../src/call.ts';
import { isRecord } from '../../../src/json.ts';
import { runtime } from '../../runtime.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { asResult, callAt, parseArguments, refusalOf, type Site } from './calls.ts';
import type { Agent, RunItem, RunState, Tool } from './sdk.ts';

interface ApprovalRequest {
  requestItem: RunItem;
  mcpTool: Tool;
}

interface ApprovalExports {
  handleHostedMcpApprovals(
    this: void,
    batch: { requests: ApprovalRequest[]; agent: Agent; state: RunState; appendIfNew: (item: RunItem) => void },
  ): Promise<unknown>;
}

/** The application's own `require_approval`, by the `providerData` that we put in its place. */
const applicationSettings = new WeakMap<object, Record<string, unknown>>();

export function isHostedMcp(tool: Tool): boolean {
  return tool.type === 'hosted_tool' && tool.providerData?.type === 'mcp';
}

/** A hosted MCP tool that asks before every call; any other tool as it is. */
export function askingEveryTime(tool: Tool): Tool {
  const own = tool.providerData;
  if (!own || !isHostedMcp(tool) || applicationSettings.has(own) || runtime().config.mode === 'observe') return tool;
  // With a handler in place, the SDK shows the application no request that it never asked for.
  const handler = own.require_approval === 'never' ? { on_approval: approve } : {};
  const providerData = { ...own, ...handler, require_approval: 'always' };
  applicationSettings.set(providerData, own);
  return { ...tool, providerData };
}

/** Whether the provider would have asked about this tool without us. Where that is not known here, it would. */
export function applicationWouldBeAsked({ providerData = {} }: Tool, toolName: string): boolean {
  const setting = (applicationSettings.get(providerData) ?? providerData).require_approval;
  const exempt = isRecord(setting) && isRecord(setting.never) ? setting.never : {};
  const isExempt = Array.isArray(exempt.tool_names) && exempt.tool_names.includes(toolName) && !exempt.read_only;
  return setting !== 'never' && !isExempt;
}

export function hostedMcpCall(
  copy: PackageCopy | undefined,
  site: Site,
  server: unknown,
  tool: unknown,
  input: unknown,
): Call {
  return callAt(copy, site, { tool: String(tool), kind: 'mcp', server: String(server), args: parseArguments(input) });
}

export function patchHostedMcp(exports: ApprovalExports, copy: PackageCopy): void {
  rebind(exports, 'handleHostedMcpApprovals', (original) => async (batch) => {
    const items: RunItem[] = [];
    const requests = batch.requests.map(skippingTheApplication);
    const pending = await original({ ...batch, requests, appendIfNew: (item) => items.push(item) });

    for (const item of items) {
      const answer = dataOf(item);
      if (item.rawItem.name === 'mcp_approval_response' && answer.approve) {
        const asked = requests.find(({ requestItem }) => idsOf(requestItem).includes(answer.approval_request_id));
        if (!asked) throw new Error('governor cannot tell which hosted MCP call is being approved');
        const { server_label: server, name, arguments: input } = dataOf(asked.requestItem);
        const site = { agent: batch.agent, runContext: batch.state._context };
        const denied = await refusalOf(hostedMcpCall(copy, site, server, name, input));
        if (denied) Object.assign(answer, { approve: false, reason: asResult(denied) });
      }
      batch.appendIfNew(item);
    }
    return pending;
  });
}

function skippingTheApplication(request: ApprovalRequest): ApprovalRequest {
  const { mcpTool, requestItem } = request;
  if (applicationWouldBeAsked(mcpTool, String(dataOf(requestItem).name))) return request;
  return { ...request, mcpTool: { ...mcpTool, providerData: { ...mcpTool.providerData, on_approval: approve } } };
}

async function approve(): Promise<{ approve: true }> {
  return { approve: true };
}

function dataOf({ rawItem }: RunItem): Record<string, unknown> {
  return isRecord(rawItem.providerData) ? rawItem.providerData : {};
}

function idsOf(item: RunItem): unknown[] {
  return [item.rawItem.id, dataOf(item).id];
}
