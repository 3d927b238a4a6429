// The calls that give an agent something to use, and the names that those things will have at the gate.
import type { Kind } from '../call.ts';
import { type Effect, effectOf } from './effects.ts';
import { argumentOf, evaluate, mayHave, member, methodOf, shaped, textOf, type Value } from './values.ts';

type Call = Extract<Value, { type: 'call' }>;

export interface Sighting {
  kind: Exclude<Kind, 'input' | 'output'> | 'agent' | 'server';
  /** Undefined if it is only known when the code runs. */
  name: string | undefined;
  /** What the source shows that it does beyond reading. */
  effect?: Effect;
  /** Why its own author holds it to be risky. */
  caution?: string;
  readOnly?: boolean;
}

/** A tool that governor would not see, or that is defined out of sight. */
export interface Stranger {
  problem: string;
}

const AGENTS_SDK = /^@openai\/agents(?:$|[-/])/;
const MCP_SDK = /^@modelcontextprotocol\//;

/** Each built-in's kind and default name, and which argument holds its options. */
const BUILT_INS: Record<string, [Sighting['kind'], string, number?]> = {
  shellTool: ['shell', 'shell'],
  applyPatchTool: ['patch', 'apply_patch'],
  computerTool: ['computer', 'computer_use_preview'],
  webSearchTool: ['hosted', 'web_search'],
  fileSearchTool: ['hosted', 'file_search', 1],
  codeInterpreterTool: ['hosted', 'code_interpreter'],
  imageGenerationTool: ['hosted', 'image_generation'],
  toolSearchTool: ['hosted', 'tool_search'],
  programmaticToolCallingTool: ['hosted', 'programmatic_tool_calling'],
};

const SANDBOX_SHELL: Sighting[] = [
  { kind: 'shell', name: 'exec_command' },
  { kind: 'shell', name: 'write_stdin' },
];
const SANDBOX_FILES: Sighting[] = [
  { kind: 'patch', name: 'apply_patch' },
  { kind: 'function', name: 'view_image' },
];

/** As the SDK spells a tool's name. */
export function toolName(name: string): string {
  return name.replace(/[^a-zA-Z0-9]/g, '_');
}

/** The package and the exported name that a call leads back to. */
function originOf(call: Call | undefined): { from: string; name: string } | undefined {
  const imported = call && shaped(evaluate(call.node.callee, call.scope), 'import');
  return imported && { from: imported.from, name: imported.path.join('.') };
}

/** An option's text, `fallback` if it is left out, and undefined if it is not known. */
function option(call: Call, index: number, key: string, fallback: () => string | undefined): string | undefined {
  const options = argumentOf(call, index);
  return index < call.node.arguments.length && mayHave(options, key) ? textOf(member(options, key)) : fallback();
}

export function recognise(call: Call): (Sighting | Stranger)[] {
  const origin = originOf(call);
  if (!origin) return recogniseMethod(call);
  const { from, name } = origin;
  if (AGENTS_SDK.test(from)) return recogniseSdk(call, name.replace(/^(?:realtime|sandbox)\./, ''));
  if (MCP_SDK.test(from) && name === 'Client') return [{ kind: 'server', name: undefined }];
  if (from === 'agent-governor' && name === 'governedTool') {
    return [{ kind: 'function', name: textOf(argumentOf(call, 0)), effect: effectOf(argumentOf(call, 1)) }];
  }
  if (/MCP_?Client$/i.test(name)) return [{ kind: 'server', name: undefined }];
  if (name !== 'tool') return [];
  return [{ problem: `governor does not see calls to a tool made with ${from}, unless it is wrapped in governedTool` }];
}

function recogniseSdk(call: Call, name: string): (Sighting | Stranger)[] {
  const options = argumentOf(call, 0);
  const builtIn = Object.hasOwn(BUILT_INS, name) ? BUILT_INS[name] : undefined;
  if (builtIn) {
    const [kind, fallback, index = 0] = builtIn;
    const isHosted = textOf(member(member(options, 'environment'), 'type'))?.startsWith('container');
    return [{ kind: isHosted ? 'hosted' : kind, name: option(call, index, 'name', () => fallback) }];
  }
  if (/^MCPServer(?:Stdio|SSE|StreamableHttp)$/.test(name))
    return [{ kind: 'server', name: textOf(member(options, 'name')) }];
  if (/^(?:Agent|Agent\.create|RealtimeAgent|SandboxAgent)$/.test(name)) {
    const hasDefaults = name === 'SandboxAgent' && !shaped(member(options, 'capabilities'), 'list');
    return [...(hasDefaults ? [...SANDBOX_SHELL, ...SANDBOX_FILES] : []), ...partsOfAgent(options)];
  }
  switch (name) {
    case 'tool': {
      const body = member(options, 'execute');
      const named = option(call, 0, 'name', () => shaped(body, 'function')?.name ?? (body ? 'execute' : undefined));
      return [{ kind: 'function', name: named, caution: approvalOf(options), effect: effectOf(body) }];
    }
    case 'handoff':
      return [{ kind: 'handoff', name: option(call, 1, 'toolNameOverride', () => transferTo(options)) }];
    case 'hostedMcpTool':
      return [{ kind: 'server', name: textOf(member(options, 'serverLabel')) }];
    case 'shell':
      return SANDBOX_SHELL;
    case 'filesystem':
      return SANDBOX_FILES;
    case 'Capabilities.default':
      return [...SANDBOX_SHELL, ...SANDBOX_FILES];
    case 'skills':
      return [{ kind: 'function', name: 'load_skill' }];
    default:
      return [];
  }
}

function recogniseMethod(call: Call): Sighting[] {
  const method = methodOf(call.node);
  if (!method) return [];
  const receiver = () => evaluate(method.receiver, call.scope);
  if (method.name === 'asTool') {
    const name = option(call, 0, 'toolName', () => nameOfAgent(receiver()));
    return [{ kind: 'agent', name, caution: approvalOf(argumentOf(call, 0)) }];
  }
  if (method.name === 'push' && method.receiver.type === 'MemberExpression') {
    const { property } = method.receiver;
    const isHandoffs = property.type === 'Identifier' && property.name === 'handoffs';
    return isHandoffs
      ? handoffsTo({ type: 'list', items: call.node.arguments.map((_, index) => argumentOf(call, index)) })
      : [];
  }
  const isServed = method.name === 'tool' && MCP_SDK.test(originOf(shaped(receiver(), 'call'))?.from ?? '');
  if (!isServed && !(method.name === 'registerTool' && call.node.arguments.length === 3)) return [];
  const hints = member(argumentOf(call, 1), 'annotations');
  return [
    {
      kind: 'mcp',
      name: textOf(argumentOf(call, 0)),
      caution: member(hints, 'destructiveHint') === true ? 'is marked destructive' : undefined,
      effect: effectOf(argumentOf(call, call.node.arguments.length - 1)),
      readOnly: member(hints, 'readOnlyHint') === true,
    },
  ];
}

function approvalOf(options: Value): string | undefined {
  return member(options, 'needsApproval') ? 'has needsApproval' : undefined;
}

function partsOfAgent(options: Value): (Sighting | Stranger)[] {
  if (!shaped(options, 'object')) return [];
  const tools = member(options, 'tools');
  // The project's own tools are found where they are made. Those of a package are not.
  const strangers = (shaped(tools, 'list')?.items ?? [tools]).flatMap((tool) => {
    const from = (shaped(tool, 'import') ?? originOf(shaped(tool, 'call')))?.from;
    const isSeen = from === undefined || /^@openai\/agents(?:-core|-openai|-realtime)?(?:$|\/)/.test(from);
    return isSeen ? [] : [{ problem: `this agent has tools from ${from}, which was not scanned` }];
  });
  return [...(mayHave(options, 'handoffs') ? handoffsTo(member(options, 'handoffs')) : []), ...strangers];
}

export function handoffsTo(targets: Value): Sighting[] {
  return (shaped(targets, 'list')?.items ?? [undefined])
    .filter((target) => originOf(shaped(target, 'call'))?.name !== 'handoff')
    .map((target) => ({ kind: 'handoff', name: transferTo(target) }));
}

function nameOfAgent(agent: Value): string | undefined {
  const call = shaped(agent, 'call');
  const isAgent = call && (AGENTS_SDK.test(originOf(call)?.from ?? '') || methodOf(call.node)?.name === 'clone');
  return isAgent ? textOf(member(argumentOf(call, 0), 'name')) : undefined;
}

function transferTo(agent: Value): string | undefined {
  const name = nameOfAgent(agent);
  return name && `transfer_to_${name}`;
}
