import { digestArgs } from '../audit/digest.ts';
import { redactText } from '../audit/redact/redact.ts';
import { BoundedMap } from '../bounded-map.ts';
import type { Call, ToolDefinition } from '../call.ts';
import { messageOf } from '../errors.ts';
import { isExcepted, type Policy } from '../policy/index.ts';
import { screenTool } from '../screen/index.ts';
import type { Sighting } from '../store/pins.ts';
import { notice, printable } from '../terminal/text.ts';
import { denial, faultDenial, type Verdict } from '../verdict.ts';
import { keyOf, type Services } from './ruling.ts';
import type { ServerIdentity } from './types.ts';

const REMEMBERED_TOOLS = 50_000;

interface Withheld {
  verdict: Verdict;
  /** Where the definition differs from its pin, which a person may yet accept. */
  change?: Pick<Sighting, 'id' | 'digest'>;
}

/** Screens and pins the tools that MCP servers list, and remembers which of them may not be called. */
export class ToolLists {
  readonly #services: Services;
  /** Never evicted, since forgetting one would let it be called. It grows with bad tools only. */
  readonly #withheld = new Map<string, Withheld>();
  /** Digests of definitions in which the screen found nothing. The SDK lists tools again on every turn. */
  readonly #clean = new BoundedMap<string, true>(REMEMBERED_TOOLS);
  readonly #offeredBy = new BoundedMap<string, { address: string; label: string; isReported: boolean }>(
    REMEMBERED_TOOLS,
  );

  constructor(services: Services) {
    this.#services = services;
  }

  get withholdsAny(): boolean {
    return this.#withheld.size > 0;
  }

  async review(
    agentId: string,
    policy: Policy,
    server: ServerIdentity,
    tools: readonly ToolDefinition[],
  ): Promise<Set<string>> {
    const owner = keyOf(agentId, server.serverAddress);
    const address = redactText(server.serverAddress);
    const whose = { owner, agentId, server: server.server, address };
    const refused = new Map<string, Withheld>();
    const sightings: Sighting[] = [];
    for (const definition of tools) {
      const tool = definition.name;
      try {
        const poison = this.#poisonIn(definition, policy, { ...server, tool, kind: 'mcp' });
        if (poison) refused.set(tool, { verdict: poison });
        else sightings.push({ id: keyOf(owner, tool), tool, ...whose, ...pinned(definition) });
      } catch (error) {
        refused.set(tool, { verdict: faultDenial(error) });
      }
    }
    for (const [tool, withheld] of await this.#differingFromPins(owner, sightings)) {
      if (!refused.has(tool)) refused.set(tool, withheld);
    }

    const label = server.server ?? address;
    for (const { name } of tools) {
      this.#remember(agentId, server, label, name, refused.get(name));
      this.#reportClash(agentId, server.serverAddress, label, name);
    }
    return new Set(this.#services.isObserving ? [] : refused.keys());
  }

  /** Why the call's tool was left out of its server's list, if it was. */
  async refusalOf(agentId: string, { serverAddress, tool, aliases = [] }: Call): Promise<Verdict | undefined> {
    for (const name of [tool, ...aliases]) {
      const key = JSON.stringify([agentId, serverAddress, name]);
      const withheld = this.#withheld.get(key);
      if (!withheld) continue;
      const { verdict, change } = withheld;
      if (!change || (await this.#services.store.pins.digestOf(change.id)) !== change.digest) return verdict;
      this.#withheld.delete(key);
    }
    return undefined;
  }

  /** Where the pins cannot be read, any tool may differ. */
  async #differingFromPins(owner: string, sightings: Sighting[]): Promise<[tool: string, Withheld][]> {
    try {
      const changed = await this.#services.store.pins.compare(owner, sightings);
      const reason = 'Its definition has changed since it was pinned, and nobody has accepted the change.';
      const verdict = denial('deny.tool_changed', 'pin', reason);
      return sightings
        .filter(({ id }) => changed.has(id))
        .map(({ id, digest, tool }) => [tool, { verdict, change: { id, digest } }]);
    } catch (error) {
      return sightings.map(({ tool }) => [tool, { verdict: faultDenial(error) }]);
    }
  }

  #poisonIn(definition: ToolDefinition, policy: Policy, call: Call): Verdict | undefined {
    const digest = digestArgs(definition);
    if (this.#clean.get(digest)) return undefined;
    const all = screenTool(definition);
    if (all.length === 0) this.#clean.set(digest, true);
    const findings = all.filter(({ id }) => !isExcepted(policy, call, id));
    if (!findings[0]) return undefined;
    return { ...denial('deny.poisoned', 'screen', `Its definition ${findings[0].detail}.`), tier: 'black', findings };
  }

  #remember(
    agentId: string,
    { serverAddress }: ServerIdentity,
    server: string,
    tool: string,
    withheld?: Withheld,
  ): void {
    const key = JSON.stringify([agentId, serverAddress, tool]);
    const earlier = this.#withheld.get(key);
    if (!withheld) return void this.#withheld.delete(key);
    this.#withheld.set(key, withheld);
    const { reasonCode, reason, findings } = withheld.verdict;
    if (earlier?.verdict.reasonCode === reasonCode && earlier.change?.digest === withheld.change?.digest) return;
    const { isObserving } = this.#services;
    const advice = withheld.change ? ' See the change with `governor pins list --changed`.' : '';
    const act = isObserving ? 'would have withheld' : 'withheld';
    this.#services.say(printable(`${act} ${tool} of ${server} (${reasonCode}). ${reason}${advice}`));
    this.#record('tool.withheld', agentId, { tool, server, reasonCode, findings, observed: isObserving || undefined });
  }

  #reportClash(agentId: string, address: string, label: string, tool: string): void {
    const key = JSON.stringify([agentId, tool]);
    const first = this.#offeredBy.get(key);
    if (!first) return this.#offeredBy.set(key, { address, label, isReported: false });
    // One server started per user or per folder has many addresses but one name, and is no clash.
    if (first.isReported || first.address === address || first.label === label) return;
    first.isReported = true;
    this.#services.say(
      printable(`${first.label} and ${label} both offer ${tool}. Use \`server\` in rules to tell them apart.`),
    );
    this.#record('tool.clash', agentId, { tool, servers: [first.label, label] });
  }

  #record(event: string, agentId: string, details: object): void {
    try {
      this.#services.audit.recordEvent({ event, by: 'governor', agentId, details });
    } catch (error) {
      notice(messageOf(error));
    }
  }
}

/** A definition without what servers vary for no reason: `_meta`, and the order of keys and of `required`. */
function pinned({ _meta, ...rest }: ToolDefinition): Pick<Sighting, 'definition' | 'digest'> {
  const definition: unknown = JSON.parse(JSON.stringify(rest), (key, value: unknown) =>
    key === 'required' && Array.isArray(value) && value.every((name) => typeof name === 'string')
      ? value.toSorted()
      : value,
  );
  return { definition, digest: digestArgs(definition) };
}
