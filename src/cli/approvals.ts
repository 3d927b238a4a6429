import type { Command } from 'commander';
import { readPrivateKey } from '../audit/keys.ts';
import {
  type ApprovalView,
  approve,
  deny,
  type GrantView,
  listApprovals,
  listGrants,
  parseScope,
  revokeGrant,
  showApproval,
} from '../gate/review/answers.ts';
import { agentLabel, fieldLines, requestLines, toolLabel } from '../terminal/approval.ts';
import { shorten } from '../terminal/cell.ts';
import { paintLevel, print, printJson, printTable } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { fromNow } from '../terminal/time.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';

const PREVIEW_LENGTH = 60;

interface Options {
  json?: boolean;
  all?: boolean;
  agentId?: string;
  for?: string;
  key?: string;
  reason?: string;
}

export function define(command: Command): void {
  withExamples(
    command,
    'governor approvals list',
    'governor approvals show 3f9a1c07b2e4',
    'governor approvals approve 3f9a1c07b2e4 --for 1h',
    'governor approvals approve 3f9a1c07b2e4 --key finance.key',
    'governor approvals deny 3f9a1c07b2e4 --reason "Offer store credit instead."',
  );
  const subcommand = (usage: string, summary: string) =>
    command.command(usage).description(summary).option('--json', 'print JSON');

  subcommand('list', 'list the calls that wait for an answer')
    .option('--all', 'include requests that ended in the last week')
    .option('--agent-id <id>', 'only this agent')
    .action((options: Options) =>
      operate(async ({ store }) => {
        const views = await listApprovals(store, options);
        if (options.json) views.forEach(printJson);
        else printApprovals(views);
      }),
    );

  subcommand('show <token>', 'show a request whole').action((token: string, { json }: Options) =>
    operate(async ({ store }) => {
      const view = await showApproval(store, token);
      if (json) printJson(view);
      else printApproval(view);
    }),
  );

  subcommand('approve <token>', 'let a call run')
    .option('--for <scope>', 'once (default), conversation, or a duration: covers the pattern that `show` gives')
    .option('--key <file>', "an approver's private key, where the rule names approvers")
    .option('--reason <text>', 'for the audit')
    .action((token: string, options: Options) =>
      operate(async (operator) => {
        const key = options.key === undefined ? undefined : readPrivateKey(options.key);
        const view = await approve(operator, token, { scope: parseScope(options.for), key, reason: options.reason });
        if (options.json) printJson(view);
        else for (const line of approvedLines(view)) print(printable(line));
      }),
    );

  subcommand('deny <token>', 'refuse a call')
    .option('--reason <text>', 'told to the model')
    .action((token: string, options: Options) =>
      operate(async (operator) => {
        const view = await deny(operator, token, options);
        if (options.json) printJson(view);
        else print(printable(`Denied ${toolLabel(view)} for ${agentLabel(view)}.`));
      }),
    );

  subcommand('grants', 'list the approvals that cover later calls').action(({ json }: Options) =>
    operate(async ({ store }) => {
      const grants = await listGrants(store);
      if (json) grants.forEach(printJson);
      else printGrants(grants);
    }),
  );

  subcommand('revoke <grant>', 'end a grant').action((id: string, { json }: Options) =>
    operate(async (operator) => {
      const grant = await revokeGrant(operator, id);
      if (json) printJson(grant);
      else print(printable(`Revoked: ${grant.pattern}`));
    }),
  );
}

function printApprovals(views: readonly ApprovalView[]): void {
  if (views.length === 0) return print('Nothing waits for approval.');
  printTable(
    ['TOKEN', 'STATE', 'ASKED', 'AGENT', 'TOOL', 'RISK', 'RULE', 'ARGUMENTS'],
    views.map((view) => [
      ...[view.token, view.state, fromNow(view.createdAt), agentLabel(view), toolLabel(view)].map(printable),
      paintLevel(view.tier),
      printable(view.rule?.name ?? '-'),
      shorten(JSON.stringify(view.args), PREVIEW_LENGTH),
    ]),
  );
  print('\nSee one whole with `governor approvals show <token>`.');
}

function printApproval(view: ApprovalView): void {
  const { token, state, answer } = view;
  const isPending = state === 'pending';
  const waits = view.isWaiting ? 'the call waits' : 'the call was refused, and passes once when made again';
  const lines = [
    ...fieldLines([
      ['token', token],
      ['state', isPending ? `pending: ${waits}; ends ${fromNow(view.expiresAt)}` : state],
      ['asked', `${view.createdAt} (${fromNow(view.createdAt)})`],
    ]),
    ...requestLines(view),
    ...fieldLines([
      ...view.quorums.map((quorum) => ['approvers', quorumText(quorum)] as const),
      ['answer', answer && `${answer.by}, ${fromNow(answer.at)}${answer.reason ? `: ${answer.reason}` : ''}`],
      ['pattern', isPending ? view.pattern : undefined],
    ]),
  ];
  if (isPending) {
    const lasting = view.pattern === undefined ? ' --key <private key>' : ' [--for conversation | --for 1h]';
    lines.push(
      '',
      `governor approvals approve ${token}${lasting}`,
      `governor approvals deny ${token} [--reason <text>]`,
    );
  }
  print(lines.join('\n'));
}

function quorumText({ rule, approvers, needed, signed }: ApprovalView['quorums'][number]): string {
  return `${needed} of ${approvers.join(', ')} must sign for the rule "${rule}"; signed so far: ${signed.join(', ') || 'nobody'}`;
}

function approvedLines(view: ApprovalView & { grant?: GrantView }): string[] {
  const { grant } = view;
  if (view.state === 'pending') return ['Your vote is counted.', ...view.quorums.map(quorumText)];
  const lines = [`Approved ${toolLabel(view)} for ${agentLabel(view)}.`];
  if (!view.isWaiting)
    lines.push(`It runs when the agent makes the same call again. The approval ends ${fromNow(view.expiresAt)}.`);
  if (grant) {
    const span = grant.scope === 'conversation' ? 'for this conversation' : `until ${grant.expiresAt}`;
    lines.push(`Also granted ${span}: ${grant.pattern}`, `To end that: governor approvals revoke ${grant.id}`);
  }
  return lines;
}

function printGrants(grants: readonly GrantView[]): void {
  if (grants.length === 0) return print('No grant is in force.');
  printTable(
    ['GRANT', 'AGENT', 'ON BEHALF', 'SCOPE', 'ENDS', 'BY', 'COVERS'],
    grants.map(({ id, agentId, principal = '-', scope, expiresAt, by, pattern }) =>
      [id, agentId, principal, scope, fromNow(expiresAt), by, pattern].map(printable),
    ),
  );
}
