// A morning's work for the console to show. Every command here is only classified.
import { vi } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { evaluate, loadPolicy } from '../../src/policy/index.ts';
import { startServer } from './support.ts';

const POLICY = `apiVersion: governor/v1
default: block
principal: context.userId
rules:
  - { name: everyday-work, effect: allow, resource: [search_docs, read_*, shell] }
  - { name: large-refunds, effect: review, resource: refund, reason: Large refunds need a second look. }
  - { name: over-a-thousand, effect: review, resource: refund, when: args.amount > 1000 }
  - { name: patches, effect: review, kind: patch, reason: Changes to billing are reviewed. }
`;

const DIFF = `@@ export function total(order) {
   const net = sum(order.items);
-  return net * (1 + order.taxRate);
+  const tax = Math.round(net * order.taxRate);
+  return net + tax;
 }`;

const USUAL = [
  ['support-bot', { tool: 'search_docs', args: { query: 'refund policy for annual plans' } }],
  ['release-agent', { tool: 'shell', args: { command: 'npm test -- --run billing' } }],
  ['release-agent', { tool: 'read_file', args: { path: 'src/billing/total.ts' } }],
] as const;

async function recordHistory({ home, dir }) {
  const policy = await loadPolicy(`${dir}/security.yaml`, { home, launchFolder: dir });
  const audit = openAudit({ home });
  const end = Date.now();
  const clock = vi.spyOn(Date, 'now');
  for (let minute = 180; minute > 0; minute--) {
    clock.mockReturnValue(end - minute * 60_000);
    const calls: any[] = Array.from(
      { length: 4 + ((minute * 7) % 5) + Math.round(4 * Math.sin(minute / 7) ** 2) },
      (_, at) => USUAL[at % 3],
    );
    if (minute % 17 === 3) calls.push(['support-bot', { tool: 'export_customers', args: { format: 'csv' } }]);
    if (minute % 13 === 5) calls.push(['support-bot', { tool: 'refund', args: { amount: 300 + minute } }]);
    for (const [agentId, call] of calls) {
      audit.recordDecision({ agentId, call, verdict: evaluate(policy, call), policyDigest: policy.digest });
    }
  }
  audit.close();
  clock.mockRestore();
}

export async function startScene() {
  const server = await startServer({ policy: POLICY });
  await recordHistory(server.place);
  const release = (await server.issue('agent', 'release-agent')).token;
  const denied = await server.decide({ tool: 'shell', args: { command: 'rm -rf /' } }, release);
  const ask = (call: object, token?: string) => server.decide(call, token).catch(() => undefined);
  const command = 'npm run build && git tag v2.4.0 && git push --force origin main';
  const push = ask({ tool: 'shell', agent: 'Releaser', args: { command } }, release);
  await server.pending(1);
  const patch = ask(
    { tool: 'apply_patch', kind: 'patch', args: { type: 'update_file', path: 'src/billing/total.ts', diff: DIFF } },
    release,
  );
  await server.pending(2);
  await ask({
    tool: 'refund',
    args: { order: 'A-10442', amount: 1250, currency: 'USD' },
    context: { userId: 'customer-812' },
    deferTimeoutMs: 0,
  });
  for (const description of ['Searches the notes.', 'Searches the notes and the shared archive.']) {
    await server.asAgent('/v1/tools', {
      server: 'notes',
      serverAddress: 'node notes.js',
      tools: [{ name: 'search_notes', description }],
    });
  }
  return { ...server, push, patch, denied };
}
