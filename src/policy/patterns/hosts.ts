import { domainToASCII } from 'node:url';
import type { HostFact, RiskFinding, Surroundings } from '../../inspect/facts.ts';
import type { FactSelector, Match } from './fact-selector.ts';
import { type Test, wildcard } from './glob.ts';

/** Without an IPv6 address's brackets, or a name's final dot. */
const bare = (host: string) => host.replace(/^\[(.*)\]$|\.$/, '$1');
const familyOf = (address: string) => (address.includes(':') ? 'ipv6' : 'ipv4');

const MAX_HOST_LENGTH = 255;

/** The host and each domain that it is in. */
export function hostKeys({ host }: HostFact): string[] | undefined {
  if (host === null || host.length > MAX_HOST_LENGTH) return undefined;
  const labels = bare(host).split('.');
  return labels.map((_, index) => labels.slice(index).join('.'));
}

export class HostSelector implements FactSelector<HostFact> {
  readonly sort = 'hosts';
  /** A host that it matches has one of these among its `hostKeys`. Undefined if that cannot be said. */
  readonly keys: readonly string[] | undefined;
  readonly #exact = new Set<string>();
  readonly #ranges: Test[] = [];
  readonly #wildcards: Test[] = [];

  /** Throws on a pattern that is not a name, an address or a range. */
  constructor(patterns: readonly string[]) {
    for (const pattern of patterns) {
      if (pattern.includes('/')) this.#ranges.push(addressRange(pattern));
      else if (pattern.includes('*')) this.#wildcards.push(hostWildcard(pattern));
      else this.#exact.add(usualSpelling(pattern));
    }
    // `*.example.com` is filed under its domain. `*.1` is no domain.
    const domains = patterns.map((pattern) => pattern.replace(/^\*\.(?=.*[a-z])/i, ''));
    this.keys = domains.some((domain) => /[*/]/.test(domain)) ? undefined : domains.map(usualSpelling);
  }

  covers({ host }: HostFact): boolean {
    return host !== null && (this.#names(host) || this.#wildcards.some((test) => test(bare(host))));
  }

  reaches(fact: HostFact, place: Surroundings, excuse?: FactSelector<HostFact>): Match {
    if (fact.host === null) return 'maybe';
    return this.covers(fact) && !excuse?.covers(fact, place) ? 'yes' : 'no';
  }

  spellsOut({ host }: RiskFinding): boolean {
    return host?.host != null && this.#names(host.host);
  }

  #names(host: string): boolean {
    return this.#exact.has(bare(host)) || this.#ranges.some((test) => test(bare(host)));
  }
}

function usualSpelling(pattern: string): string {
  const host = domainToASCII(pattern.includes(':') ? `[${bare(pattern)}]` : pattern);
  if (host === '' || host.startsWith('.') || /[,;"']/.test(host)) throw new Error(`${pattern} is not a host`);
  return bare(host);
}

function hostWildcard(pattern: string): Test {
  if (!/^[\d.*]+$/.test(pattern) || !/\d/.test(pattern)) return wildcard(usualSpelling(pattern));
  // `10.*` means addresses, and must not cover 10.example.com.
  const test = wildcard(pattern);
  return (host) => /^[\d.]+$/.test(host) && test(host);
}

function addressRange(pattern: string): Test {
  const [, address = '', bits] = /^([\da-f.:]+)\/(\d+)$/i.exec(pattern) ?? [];
  const range = new (process.getBuiltinModule('node:net').BlockList)();
  range.addSubnet(address, Number(bits), familyOf(address));
  return (host) => range.check(host, familyOf(host));
}
