import type { AuditRecord, DecisionRecord } from '../../audit/format.ts';
import type { Guard } from '../../verdict.ts';
import { Arguments } from './arguments.tsx';
import { clock } from './format.ts';
import { useLoaded } from './hooks.ts';
import { Command, Dialog, Facts, Fault, Findings, Rule, Text, TierBadge } from './parts.tsx';
import { change, linkTo } from './place.ts';

const DECIDERS: Record<Guard, string> = {
  policy: 'The policy',
  risk: 'The risk floor, which holds whatever the rules allow',
  approval: 'The review',
  limit: 'A limit',
  halt: 'The kill switch',
  capability: 'The check of the capability token',
  screen: "The screen of the tool's definition",
  pin: "The tool's pin",
  gate: 'The gate, which denies what it cannot check or record',
};

export function Outcome({ record }: { record: AuditRecord }) {
  if (record.type === 'event') {
    return (
      <span class="outcome clip dot event">
        <Text of={record.event} />
      </span>
    );
  }
  const { decision, reasonCode } = record.observed ?? record;
  return (
    <span class={`outcome clip dot ${decision} ${record.observed ? 'observed' : ''}`}>
      <Text of={record.observed ? `would ${reasonCode}` : reasonCode} />
    </span>
  );
}

export function Receipt({ id }: { id: string }) {
  const { value: record, fault } = useLoaded<AuditRecord>(`receipts/${encodeURIComponent(id)}`);
  return (
    <Dialog title="Receipt" kind="sheet" onClose={() => change({ receipt: undefined })}>
      <Fault of={fault} />
      {record && (
        <>
          <p class="verdict">
            <Outcome record={record} />
            {record.type === 'decision' && <TierBadge tier={record.tier} />}
            <time dateTime={record.time}>{clock(record.time)}</time>
          </p>
          {record.type === 'decision' ? (
            <Explanation record={record} />
          ) : (
            <>
              <Arguments args={record.details} />
              <Facts
                facts={[
                  ['By', record.by],
                  ['Agent', filterLink('agentId', record.agentId)],
                  ['Time', record.time],
                ]}
              />
            </>
          )}
          <Command text={`governor audit show ${record.receiptId.replace(/[^\w-]/g, '')}`} />
        </>
      )}
    </Dialog>
  );
}

function Explanation({ record }: { record: DecisionRecord }) {
  const { observed, findings, argsDigest } = record;
  const rule = observed?.rule ?? record.rule;
  const changes = [record.redacted && 'Secrets were taken out.', record.cut && 'They were too large to keep whole.'];
  return (
    <>
      <p class="reason">
        <Text of={observed ? `It ran, because it was only observed. If enforced: ${observed.reason}` : record.reason} />
      </p>
      <h3>
        <Text of={record.tool} />
      </h3>
      <Arguments args={record.args} findings={findings} />
      <Findings findings={findings} />
      <Facts
        facts={[
          ['Arguments', changes.filter(Boolean).join(' ')],
          ['Decided by', DECIDERS[record.guard]],
          ['Rule', rule && <Rule rule={rule} />],
          ['Code', filterLink('reasonCode', record.reasonCode)],
          ['Tool', [filterLink('tool', record.tool), ` (${record.kind})`]],
          ['Server', filterLink('server', record.server)],
          ['Calls itself', record.reportedServer],
          ['Agent', filterLink('agentId', record.agentId)],
          ['SDK agent', record.agent],
          ['Principal', filterLink('principal', record.principal)],
          ['Conversation', filterLink('search', record.conversationId)],
          ['Run', filterLink('runId', record.runId)],
          ['Trace', filterLink('traceId', record.traceId)],
          ['Time', record.time],
          ['Policy', <code title={record.policyDigest}>{record.policyDigest.slice(0, 16)}</code>],
          ['See also', argsDigest && filterLink('search', argsDigest, 'Calls and approvals with these arguments')],
        ]}
      />
    </>
  );
}

function filterLink(name: string, value: string | undefined, label = value) {
  if (label === undefined) return undefined;
  return (
    <a href={linkTo('timeline', { [name]: value, window: '30d' })}>
      <Text of={label} />
    </a>
  );
}
