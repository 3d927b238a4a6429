import { useEffect, useRef, useState } from 'preact/hooks';
import type { ApprovalView } from '../../gate/review/answers.ts';
import { post } from './api.ts';
import { Arguments } from './arguments.tsx';
import { span } from './format.ts';
import { useAct, useNow } from './hooks.ts';
import { beyondFindings } from './marks.ts';
import { Command, Facts, Fault, Findings, Icon, onFields, Rule, Text, TierBadge } from './parts.tsx';

const URGENT_MS = 60_000;

interface ApprovalProps {
  approval: ApprovalView;
  /** The list has just moved, so a click may have been meant for another request. */
  isSettling: boolean;
  onAnswer: (summary: string) => void;
}

export function Approval({ approval, isSettling, onAnswer }: ApprovalProps) {
  const { token, tool, server, agentId, agent, tier, findings, rule, quorums, pattern } = approval;
  const [scope, setScope] = useState('once');
  const [isDenying, setDenying] = useState(false);
  const { act, isBusy, fault } = useAct();
  const answer = (verb: 'approve' | 'deny', body: object) =>
    act(async () => {
      await post(`approvals/${token}/${verb}`, body);
      onAnswer(`${verb === 'approve' ? 'Approved' : 'Denied'} ${tool} for ${agentId}.`);
    });

  return (
    <article class={`card approval edge-${tier}`} tabIndex={-1} data-step aria-label={`${tool} for ${agentId}`}>
      <header>
        <h2>
          <Text of={tool} />
          {server !== undefined && (
            <span class="quiet">
              {' on '}
              <Text of={server} />
            </span>
          )}
        </h2>
        <TierBadge tier={tier} />
        <Deadline approval={approval} />
      </header>
      <p class="byline">
        <strong>
          <Text of={agentId} />
        </strong>
        {agent !== undefined && agent !== agentId && [' as ', <Text of={agent} />]}
        {approval.principal !== undefined && [' for ', <Text of={approval.principal} />]}
        <code class="token">{token}</code>
      </p>
      <Arguments args={approval.args} findings={findings} />
      <Findings findings={findings} />
      <Facts
        facts={[
          ['Why', beyondFindings(approval.reason, findings)],
          ['Rule', rule && <Rule rule={rule} />],
          [
            'Other rules',
            approval.otherRules?.map((other) => (
              <div>
                <Rule rule={other} />
              </div>
            )),
          ],
          ['Signatures', quorums.map(describeQuorum).join('; ')],
          ['Also allows', scope !== 'once' && pattern],
        ]}
      />
      {quorums.length > 0 && <Command text={`governor approvals approve ${token} --key YOUR_KEY`} />}
      <Fault of={fault} />
      {isDenying ? (
        <Denial isBusy={isBusy} onDeny={(reason) => answer('deny', { reason })} onCancel={() => setDenying(false)} />
      ) : (
        <footer>
          {quorums.length === 0 && (
            <button
              type="button"
              class="primary"
              data-approve
              disabled={isBusy || isSettling}
              onClick={() => answer('approve', { scope })}
            >
              <Icon name="check" /> Approve
            </button>
          )}
          {pattern !== undefined && (
            <select
              aria-label="What to approve"
              value={scope}
              onChange={(event) => setScope(event.currentTarget.value)}
            >
              <option value="once">once</option>
              <option value="conversation">for this conversation</option>
              <option value="1h">for 1 hour</option>
            </select>
          )}
          <button type="button" class="deny" data-deny onClick={() => setDenying(true)}>
            <Icon name="cross" /> Deny
          </button>
        </footer>
      )}
    </article>
  );
}

function describeQuorum({ approvers, needed, signed }: ApprovalView['quorums'][number]): string {
  const soFar = signed.length > 0 ? ` (${signed.join(', ')} signed)` : '';
  return `${signed.length} of ${needed} from ${approvers.join(', ')}${soFar}`;
}

function Deadline({ approval: { createdAt, expiresAt, isWaiting } }: { approval: ApprovalView }) {
  const now = useNow();
  const left = Date.parse(expiresAt) - now;
  if (!isWaiting) {
    return (
      <span class="deadline" title="The agent went on. Once approved, the same call passes when it is made again.">
        Deferred {span(now - Date.parse(createdAt))} ago
      </span>
    );
  }
  return (
    <span class={`deadline waiting ${left < URGENT_MS ? 'urgent' : ''}`}>
      <span class="wide-only">Agent waiting · </span>
      {span(left)} left
    </span>
  );
}

interface DenialProps {
  isBusy: boolean;
  onDeny: (reason: string | undefined) => void;
  onCancel: () => void;
}

function Denial({ isBusy, onDeny, onCancel }: DenialProps) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const cancel = () => {
    input.current?.closest('article')?.focus();
    onCancel();
  };
  return (
    <form onSubmit={onFields(({ reason }) => onDeny(reason))} onKeyDown={({ key }) => key === 'Escape' && cancel()}>
      <input
        ref={input}
        name="reason"
        maxLength={2000}
        autocomplete="off"
        aria-label="Reason"
        placeholder="Tell the model why (optional)"
      />
      <button type="submit" class="danger" disabled={isBusy}>
        Deny
      </button>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </form>
  );
}
