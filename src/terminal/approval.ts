import { isRecord } from '../json.ts';
import type { Finding, RuleRef, Tier } from '../verdict.ts';
import { printable } from './text.ts';

interface Request {
  agentId: string;
  agent?: string;
  principal?: string;
  tool: string;
  server?: string;
  args: unknown;
  reason: string;
  rule: RuleRef | null;
  otherRules?: readonly RuleRef[];
  tier: Tier;
  findings: readonly Finding[];
}

const LABEL_WIDTH = 11;

/** Aligned `label  value` lines. A field without a value is left out. */
export function fieldLines(fields: readonly (readonly [label: string, value: string | undefined])[]): string[] {
  return fields.flatMap(([label, value]) =>
    value === undefined ? [] : [label.padEnd(LABEL_WIDTH) + printable(value)],
  );
}

export function toolLabel({ tool, server }: Pick<Request, 'tool' | 'server'>): string {
  return server === undefined ? tool : `${tool} on ${server}`;
}

export function agentLabel({ agentId, agent }: Pick<Request, 'agentId' | 'agent'>): string {
  return agent === undefined || agent === agentId ? agentId : `${agent} (${agentId})`;
}

/** All that a person needs to judge a call. The arguments are whole, and behind a bar so that none can pose as a field. */
export function requestLines(request: Request): string[] {
  const { rule, otherRules = [], findings } = request;
  const args = argumentLines(request.args);
  return [
    ...fieldLines([
      ['agent', agentLabel(request)],
      ['on behalf', request.principal],
      ['tool', toolLabel(request)],
    ]),
    ...args.map((line, index) => `${(index === 0 ? 'arguments' : '').padEnd(LABEL_WIDTH)}│ ${printable(line)}`),
    ...fieldLines([
      ['risk', request.tier],
      ...findings.map(({ id, detail }) => ['finding', `${id}: ${detail}`] as const),
      ['rule', rule ? ruleLabel(rule) : undefined],
      ['why', request.reason],
      ...otherRules.map((other) => ['also rule', ruleLabel(other)] as const),
    ]),
  ];
}

function ruleLabel({ name, file, line }: RuleRef): string {
  return `${name} (${file}:${line})`;
}

function argumentLines(args: unknown): string[] {
  if (!isRecord(args)) return JSON.stringify(args, null, 2).split('\n');
  return Object.entries(args).flatMap(([key, value]) => {
    // Scripts and patches read best as they are. Other strings keep their quotes, which tell "5" from 5.
    const isText = typeof value === 'string' && /[\n"\\]/.test(value);
    const lines = (isText ? value : (JSON.stringify(value, null, 2) ?? 'null')).split('\n');
    if (!isText && lines.length === 1) return [`${key}: ${lines[0]}`];
    return [`${key}:`, ...lines.map((line) => `    ${line}`)];
  });
}
