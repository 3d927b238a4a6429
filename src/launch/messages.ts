import { join, relative } from 'node:path';
import type { Config } from '../config.ts';
import { idleRules, type Policy } from '../policy/index.ts';
import { parseStoreUrl } from '../store/postgres/address.ts';
import type { Totals } from './tally.ts';

const MAX_IDLE_RULES_NAMED = 5;

/** `policy` is undefined where a remote gate holds it. */
export function bannerOf(config: Config, policy: Policy | undefined): string {
  const source = policy?.file ? relative(config.launchFolder, policy.file) : 'no policy';
  const agentId = config.agentId ?? policy?.agent;
  const store = config.storeUrl ? parseStoreUrl(config.storeUrl).name : 'local';
  const facts = [agentId && `agent ${agentId}`, policy && `store ${store}`].filter(Boolean).join(', ');
  const subject = config.gateUrl ? `the gate at ${withoutCredentials(config.gateUrl)}` : source;
  if (config.mode === 'observe') return `observing only, so nothing is refused: ${subject} (${facts})`;
  if (policy && !policy.file) return `no policy, so every call is put to you; \`governor init\` writes one (${facts})`;
  return `enforcing ${subject}${facts && ` (${facts})`}`;
}

export function warningsOf(config: Config, policy: Policy | undefined): string[] {
  if (!policy)
    return config.policyFile ? [`${config.policyFile} is not used, because the gate's own policy decides`] : [];
  const warnings = [];
  if (policy.capabilityKeys && !config.capabilityToken) {
    warnings.push(
      'the policy wants a capability token and GOVERNOR_CAPABILITY_TOKEN is not set, so no call is covered',
    );
  }
  if (policy.source.document.warnings.length > 0 && !config.quiet) {
    warnings.push('some rules may not do what they seem to: see `governor policy validate`');
  }
  return warnings;
}

export function summaryOf(config: Config, policy: Policy | undefined, totals: Totals, wasKilled: boolean): string[] {
  const decided = totals.permit + totals.defer + totals.deny;
  // Said even under --quiet: nobody may believe that an ungoverned run was governed.
  if (totals.attached.length === 0 && decided === 0) {
    return [
      'nothing was governed: neither the OpenAI Agents SDK nor an MCP client was attached. ' +
        'A script that names node by its path must keep NODE_OPTIONS. For other frameworks, use `governor proxy` or governedTool().',
    ];
  }
  if (config.quiet) return [];

  const observed = totals.observed > 0 ? ` (${totals.observed} would have been stopped)` : '';
  const approved = totals.approved > 0 ? ` (${totals.approved} by approval)` : '';
  const counts = `${totals.permit} permitted${observed}${approved}, ${totals.defer} deferred, ${totals.deny} denied`;
  // A process that a signal ends cannot save its last few counts.
  const bound = wasKilled ? 'at least ' : '';
  const attached = totals.attached.length > 0 ? `; attached to ${totals.attached.join(', ')}` : '';
  const audit = config.gateUrl ? 'at the gate' : `in ${join(config.home, 'audit')}`;
  const idle = policy && totals.tools.length > 0 ? idleRules(policy, totals.tools) : [];
  const named = idle.slice(0, MAX_IDLE_RULES_NAMED).map((rule) => `${rule.name} (line ${rule.line})`);
  const more = idle.length > named.length ? ` and ${idle.length - named.length} more` : '';
  return [
    `${bound}${counts}${attached}; audit ${audit}`,
    ...(idle.length > 0 ? [`these rules fit none of the agent's tools: ${named.join(', ')}${more}`] : []),
  ];
}

function withoutCredentials(address: string): string {
  if (!URL.canParse(address)) return 'at an unreadable address';
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname.replace(/\/$/, '')}`;
}
