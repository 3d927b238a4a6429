import { canonicalJson } from '../audit/digest.ts';
import { isRecord } from '../json.ts';
import { KeyedLists } from '../keyed-lists.ts';
import type { Store } from '../store/index.ts';
import type { Pin } from '../store/pins.ts';
import { NotDone, type Operator } from './operator.ts';

export interface PinFilter {
  agentId?: string;
  /** A server's name or address. */
  server?: string;
  tool?: string;
}

/** One value that differs. A side is absent where the value was added or removed. */
export interface Difference {
  path: string;
  before?: unknown;
  after?: unknown;
}

export interface PinView extends Pick<Pin, 'id' | 'agentId' | 'server' | 'address' | 'tool' | 'digest'> {
  state: 'pinned' | 'changed';
  pinnedAt: string;
  change?: { digest: string; seenAt: string; differences: Difference[] };
  /** The addresses of this agent's other servers that offer the same name. */
  alsoOfferedBy: string[];
}

export async function listPins(store: Store, { agentId, server, tool }: PinFilter = {}): Promise<PinView[]> {
  const pins = await store.pins.list();
  const nameOf = (pin: Pin) => JSON.stringify([pin.agentId, pin.tool]);
  const byName = new KeyedLists<Pin>();
  for (const pin of pins) byName.add(nameOf(pin), pin);
  const placeOf = (pin: Pin) => `${pin.agentId} ${pin.server ?? pin.address} ${pin.tool}`;
  return pins
    .filter((pin) => (agentId ?? pin.agentId) === pin.agentId && (tool ?? pin.tool) === pin.tool)
    .filter((pin) => server === undefined || server === pin.server || server === pin.address)
    .sort((a, b) => placeOf(a).localeCompare(placeOf(b)))
    .map((pin) => viewOf(pin, byName.get(nameOf(pin))));
}

/** Accepts the change with this digest: the one that the person was shown, and no later one. */
export async function acceptPin({ store, audit, by }: Operator, id: string, digest: string): Promise<void> {
  const pin = (await store.pins.list({ changedOnly: true })).find((changed) => changed.id === id);
  if (!pin) throw new NotDone('unknown', 'That tool has no change to accept.');
  const { agentId, tool, server, address } = pin;
  const changedAgain = new NotDone(
    'conflict',
    `${tool} has changed again. Look at the new difference before accepting it.`,
  );
  if (pin.change?.digest !== digest) throw changedAgain;
  audit.recordEvent({
    event: 'pin.accepted',
    by,
    agentId,
    details: { tool, server, address, from: pin.digest, to: digest },
  });
  if (!(await store.pins.accept(pin, digest))) throw changedAgain;
}

function viewOf(pin: Pin, namesakes: readonly Pin[]): PinView {
  const { id, agentId, server, address, tool, digest, change } = pin;
  return {
    id,
    agentId,
    server,
    address,
    tool,
    state: change ? 'changed' : 'pinned',
    digest,
    pinnedAt: new Date(pin.pinnedAt).toISOString(),
    change: change && {
      digest: change.digest,
      seenAt: new Date(change.seenAt).toISOString(),
      differences: differences(pin.definition, change.definition, []),
    },
    alsoOfferedBy: namesakes.filter((other) => other.owner !== pin.owner).map((other) => other.address),
  };
}

function differences(before: unknown, after: unknown, path: readonly string[]): Difference[] {
  if (!isRecord(before) || !isRecord(after)) {
    return canonicalJson(before) === canonicalJson(after) ? [] : [{ path: path.join('.'), before, after }];
  }
  const own = (record: Record<string, unknown>, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined);
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return keys.flatMap((key) => differences(own(before, key), own(after, key), [...path, key]));
}
