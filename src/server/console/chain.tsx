import { useState } from 'preact/hooks';
import type { Verification } from '../reading/jobs.ts';
import { get } from './api.ts';
import { clock, count, plural } from './format.ts';
import { useAct, useLoaded } from './hooks.ts';
import { Command, Facts, Fault, Icon, Text } from './parts.tsx';

const REFRESH_MS = 60_000;

export function useVerification() {
  const loaded = useLoaded<Verification>('audit/verification', {}, REFRESH_MS);
  const [asked, setAsked] = useState<Verification>();
  const { act, isBusy, fault } = useAct();
  return {
    value: asked && asked.checkedAt > (loaded.value?.checkedAt ?? '') ? asked : loaded.value,
    fault: fault ?? loaded.fault,
    isBusy: isBusy || loaded.isLoading,
    again: () => act(async () => setAsked(await get<Verification>('audit/verification', { fresh: 'true' }))),
  };
}

export function Chain({ verification }: { verification: ReturnType<typeof useVerification> }) {
  const { value, fault, isBusy, again } = verification;
  return (
    <div class="stack narrow">
      <header class="heading">
        <h1>Audit chain</h1>
        <button type="button" class="small" disabled={isBusy} onClick={again}>
          {isBusy ? 'Verifying…' : 'Verify now'}
        </button>
      </header>
      <Fault of={fault} />
      {value && <Result {...value} />}
      <section class="card">
        <h2>Keep a head elsewhere</h2>
        <p>
          Whoever can read the signing key could rewrite a chain whole. A head kept on another machine catches that.
        </p>
        <Command text="governor audit head > head.json" />
        <Command text="governor audit verify --against head.json" />
      </section>
    </div>
  );
}

function Result({ result, chains, keys, checkedAt }: Verification) {
  return (
    <section class={`card result ${result.ok ? 'edge-green' : 'edge-red'}`}>
      <h2>
        <Icon name={result.ok ? 'check' : 'cross'} />
        {result.ok ? 'Every chain verifies' : 'The audit fails verification'}
      </h2>
      <Facts
        facts={[
          ['Problem', !result.ok && result.problem],
          ['Where', !result.ok && `record ${result.at} of ${result.file}`],
          ['Decisions', result.ok && `${count(result.entries)}, of which ${count(result.signed)} signed`],
          ['Chains', plural(chains, 'chain')],
          ['Trusted keys', keys.join(', ')],
          ['Checked', clock(checkedAt)],
        ]}
      />
      {result.ok && result.notes && (
        <ul class="notes">
          {result.notes.map((note) => (
            <li>
              <Text of={note} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
