import type { Difference, PinView } from '../../gate/pins.ts';
import type { Status } from '../operator-routes.ts';
import { post } from './api.ts';
import { clock, plural } from './format.ts';
import { useAct, useLoaded } from './hooks.ts';
import { Empty, Fault, Icon, Text } from './parts.tsx';

const REFRESH_MS = 15_000;

export function Pins({ status, say }: { status: Status; say: (text: string) => void }) {
  const { value, fault } = useLoaded<{ pins: PinView[] }>('pins', {}, REFRESH_MS);
  const servers = Map.groupBy(value?.pins ?? [], ({ agentId, server, address }) => `${server ?? address} · ${agentId}`);
  const { changedPins } = status;
  return (
    <div class="stack narrow">
      <header class="heading">
        <h1>Pins</h1>
        <p>An MCP tool whose definition changes is withheld until someone accepts the change.</p>
      </header>
      {changedPins.length === 0 && (
        <Empty icon="check" title="No tool has changed">
          Tools are pinned when an agent first lists them.
        </Empty>
      )}
      {changedPins.map((pin) => (
        <ChangedPin key={`${pin.id} ${pin.change?.digest}`} pin={pin} say={say} />
      ))}
      <Fault of={fault} />
      {servers.size > 0 && (
        <section class="card">
          <h2>Pinned tools</h2>
          {[...servers].map(([name, pins]) => (
            <details key={name}>
              <summary>
                <Text of={name} /> <span class="quiet">{plural(pins.length, 'tool')}</span>
              </summary>
              <code>
                <Text of={pins.map(({ tool }) => tool).join(', ')} />
              </code>
            </details>
          ))}
        </section>
      )}
    </div>
  );
}

function ChangedPin({ pin, say }: { pin: PinView; say: (text: string) => void }) {
  const { id, tool, server, address, agentId, change } = pin;
  const { act, isBusy, fault } = useAct();
  if (!change) return null;
  const accept = async () => {
    await post(`pins/${id}/accept`, { digest: change.digest });
    say(`Accepted the change to ${tool}.`);
  };
  return (
    <article class="card approval edge-yellow" tabIndex={-1} data-step aria-label={`${tool} has changed`}>
      <header>
        <h2>
          <Text of={tool} />
        </h2>
        <span class="deadline">Changed {clock(change.seenAt)}</span>
      </header>
      <p class="byline">
        <strong>
          <Text of={agentId} />
        </strong>
        <Text of={` from ${server === undefined ? address : `${server} (${address})`}`} />
      </p>
      <dl class="arguments">
        {change.differences.map((difference) => (
          <Changed {...difference} />
        ))}
      </dl>
      <Fault of={fault} />
      <footer>
        <button type="button" class="primary" disabled={isBusy} onClick={() => act(accept)}>
          <Icon name="check" /> Accept the change
        </button>
      </footer>
    </article>
  );
}

function Changed({ path, before, after }: Difference) {
  const side = (value: unknown, role: string, sign: string) =>
    value !== undefined && (
      <div class={`line ${role}`}>
        <Text of={`${sign} ${JSON.stringify(value, null, 2)}`} />
      </div>
    );
  return (
    <div>
      <dt>
        <Text of={path} />
      </dt>
      <dd class="lines is-patch">
        {side(before, 'removed', '-')}
        {side(after, 'added', '+')}
      </dd>
    </div>
  );
}
