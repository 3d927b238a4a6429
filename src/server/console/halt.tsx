import { useState } from 'preact/hooks';
import type { Halt } from '../../store/stops.ts';
import type { RecordPage } from '../reading/jobs.ts';
import { post } from './api.ts';
import { clock } from './format.ts';
import { useAct, useLoaded } from './hooks.ts';
import { Dialog, Fault, Icon, onFields, Text } from './parts.tsx';

export function HaltDialog({ onClose }: { onClose: () => void }) {
  const { value: recent } = useLoaded<RecordPage>('audit', { type: 'decision', limit: '200' });
  const agentIds = [...new Set(recent?.records.flatMap((record) => record.agentId ?? []))].sort();
  const [agentId, setAgentId] = useState('');
  const { act, isBusy, fault } = useAct();
  const halt = onFields((fields) => act(() => post('halt', fields).then(onClose)));
  return (
    <Dialog title="Halt agents" onClose={onClose}>
      <form class="fields" onSubmit={halt}>
        <p>
          Every further call is denied and open requests end, until someone resumes. A tool that is already running is
          not stopped.
        </p>
        <label>
          Reason, which the model is told
          <input name="reason" maxLength={2000} autocomplete="off" placeholder="Optional" autofocus />
        </label>
        <label>
          Agent id
          <input
            name="agentId"
            list="agent-ids"
            autocomplete="off"
            autocapitalize="off"
            placeholder="Every agent"
            onInput={(event) => setAgentId(event.currentTarget.value.trim())}
          />
        </label>
        <datalist id="agent-ids">
          {agentIds.map((id) => (
            <option value={id} />
          ))}
        </datalist>
        {agentId && recent && !agentIds.includes(agentId) && (
          <small>No recent call has this id. Check its spelling.</small>
        )}
        <Fault of={fault} />
        <button type="submit" class="danger" disabled={isBusy}>
          <Icon name="halt" /> Halt {agentId || 'every agent'}
        </button>
      </form>
    </Dialog>
  );
}

export function HaltBanner({ halt: { agentId, by, since, reason } }: { halt: Halt }) {
  const [isAsking, setAsking] = useState(false);
  const { act, isBusy, fault } = useAct();
  const who = agentId ?? 'every agent';
  return (
    <div class="banner halted" role="alert">
      <Icon name="halt" />
      <p>
        <strong>
          <Text of={`${agentId ?? 'Every agent'} is halted.`} />
        </strong>{' '}
        <Text of={`By ${by} at ${clock(since)}${reason ? `: ${reason}` : '.'}`} />
      </p>
      <button type="button" class="small" onClick={() => setAsking(true)}>
        Resume…
      </button>
      {isAsking && (
        <Dialog title="Resume" onClose={() => setAsking(false)}>
          <form class="fields" onSubmit={onFields(() => act(() => post('resume', { agentId })))}>
            <p>Calls will be decided by the policy again, unless another halt covers them.</p>
            <Fault of={fault} />
            <button type="submit" class="primary" disabled={isBusy}>
              <Text of={`Resume ${who}`} />
            </button>
          </form>
        </Dialog>
      )}
    </div>
  );
}
