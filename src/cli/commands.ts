import type { Command } from 'commander';

interface CommandEntry {
  name: string;
  summary: string;
  load: () => Promise<{ define(command: Command): void }>;
  /** It mirrors a child's exit status and leaves stdout to it, so its own failures are 125. */
  wrapsChild?: true;
}

export const COMMANDS: readonly CommandEntry[] = [
  { name: 'run', summary: 'start an agent under a policy', load: () => import('./run.ts'), wrapsChild: true },
  {
    name: 'proxy',
    summary: 'put an MCP server behind the policy, for a client in any language',
    load: () => import('./proxy.ts'),
    wrapsChild: true,
  },
  { name: 'init', summary: 'scan the project and write security.yaml', load: () => import('./init.ts') },
  { name: 'check', summary: 'decide and explain a call; runs and records nothing', load: () => import('./check.ts') },
  { name: 'policy', summary: 'validate, test, learn or replay a policy', load: () => import('./policy.ts') },
  { name: 'approvals', summary: 'see and answer calls that wait for a person', load: () => import('./approvals.ts') },
  { name: 'audit', summary: 'read, verify and prune the audit', load: () => import('./audit.ts') },
  {
    name: 'scan',
    summary: 'look for poisoned tools in an MCP server or a saved tool list',
    load: () => import('./scan.ts'),
  },
  { name: 'pins', summary: 'see and accept changed MCP tool definitions', load: () => import('./pins.ts') },
  { name: 'token', summary: 'issue, inspect and revoke capability tokens', load: () => import('./token.ts') },
  { name: 'keys', summary: 'generate and export Ed25519 keys', load: () => import('./keys.ts') },
  { name: 'halt', summary: 'deny every call until resume', load: () => import('./halt.ts') },
  { name: 'resume', summary: 'lift a halt', load: () => import('./resume.ts') },
  { name: 'serve', summary: 'serve the console and the HTTP API', load: () => import('./serve.ts') },
];
