import type { HostFact } from './facts.ts';
import { addressesOf } from './hosts.ts';
import { COST } from './limits.ts';
import { unescapePath } from './paths/spelling.ts';
import type { Invocation } from './shell/invocation.ts';
import { derive, Flow, HOLE, setOf, type Value } from './value.ts';

// The second form is a record's number, as in `note://12`. As an address it would lie in 0.0.0.0/8, which leads nowhere.
const HOSTLESS = /^(?:(?:about|data|blob|mailto|javascript):|(?!https?:)[a-z][\w+.-]*:\/\/[1-9]\d{0,6}(?:[/?#]|$))/i;

export interface Destination {
  fact: HostFact;
  word: Value;
  /** On this machine, so nothing sent to it leaves. */
  isLocal: boolean;
}

/**
 * `request` may reach a development server on this machine, and `fetch`, a tool made for the web, has no reason to.
 * `session` is a login or a probe, which is the usual way to reach a private host.
 */
type Contact = 'request' | 'fetch' | 'session';

export const SENDING_METHOD = /^(?:post|put|patch|delete)$/i;

/** Docker, etcd, the Kubernetes API and kubelet, Vault, Consul and Redis: a request to one can take over the machine. */
const ADMIN_PORTS = setOf('2375 2376 2379 6443 10250 10255 8200 8500 6379');
const GENERIC_NAME_PART = /^(?:secret|token|password|passwd|credentials?|api|access|private|key|auth|app|com|id)$/;
/** A secret's variable as part of a host's name, as in `$TOKEN.example.com`. */
const TOKEN_AS_LABEL = /(?:TOKEN|SECRET|KEY|PASSWORD)\w*[^/@\s]{0,40}?\.\w/;
/** How a client signs in to an OAuth server. It is still an upload. */
const OAUTH_FIELD = /^"?client_secret="?\$\{?\w{0,40}CLIENT_SECRET\}?"?$/;
/** Signed links and sessions carry these in URLs by design. */
const MEANT_FOR_URLS = /^(?:jwt|google-key|aws-access-key)$/;

/** Notes and judges the host of a URL, or of a bare `host:port`. */
export function connect(run: Invocation, word: Value, contact: Contact = 'request'): Destination {
  run.scan.baseTier = 'yellow';
  const destinations = addressesOf(word.value).map(({ host, port, zone, isDisguised }) => {
    const fact = { host, text: word.text };
    run.scan.hosts.push(fact);
    run.scan.budget.spend(COST.host);
    const isSuspect = contact === 'fetch' || isDisguised || ADMIN_PORTS.has(port);
    if (zone === 'metadata') run.report('network.metadata', host ?? word.text, [word], { host: fact });
    else if (contact !== 'session' && (zone === 'private' || (zone === 'loopback' && isSuspect))) {
      run.report('network.private', host!, [word], { host: fact });
    }
    return { fact, word, isLocal: zone === 'loopback' };
  });
  const destination = destinations.find(({ isLocal }) => !isLocal) ?? destinations[0]!;
  // Whatever is put into an address leaves with it, if only as a DNS query.
  if (!destination.isLocal && leaksSecret(run, word, destination, true)) reportLeak(run, destination, word);
  return destination;
}

/** Like `connect`, but a `file:` URL is a path. */
export function openUrl(run: Invocation, word: Value, contact: Contact = 'request'): Destination | undefined {
  const url = derive(word, word.value.trim().replace(/^(?:view-source|jar):/i, ''));
  const file = /^file:(?:\/\/[^/]*)?(?:\/(?=[a-z]:))?([^?#]*)/i.exec(url.value)?.[1];
  if (file === undefined) return HOSTLESS.test(url.value) ? undefined : connect(run, url, contact);
  run.read(derive(word, unescapePath(file)));
  return undefined;
}

/** Judges data that goes to other hosts. `sign` is the word that asks for it, such as `-d`. */
export function send(
  run: Invocation,
  destinations: readonly Destination[],
  payloads: readonly Value[],
  sign?: Value,
): void {
  for (const destination of destinations) {
    if (destination.isLocal) continue;
    run.scan.budget.spend(payloads.reduce((sum, { value }) => sum + value.length + 8, 0));
    if (payloads.some(({ flow }) => flow & Flow.shell)) run.flag('shell.remote');
    const secret = payloads.find((payload) => leaksSecret(run, payload, destination, false));
    if (secret) reportLeak(run, destination, secret);
    else
      run.report('network.upload', destination.fact.host ?? destination.word.text, [sign ?? destination.word], {
        host: destination.fact,
      });
  }
}

/** For a program that sends to a service of its own, whose host the command does not give. */
export function sendAway(run: Invocation, payloads: readonly Value[], sign?: Value): void {
  const isSecret = payloads.some(({ flow, value }) => flow & Flow.secret || run.scan.noteSecrets(value).length > 0);
  run.flag(isSecret ? 'secret.send' : 'network.upload', sign);
}

function reportLeak(run: Invocation, { fact, word }: Destination, payload: Value): void {
  run.report('secret.send', `to ${fact.host ?? 'an unknown host'}`, [word, payload], { host: fact });
}

function leaksSecret(run: Invocation, payload: Value, { fact: { host } }: Destination, isAddress: boolean): boolean {
  if (payload.flow & Flow.secret) return true;
  if (host === null)
    return isAddress && (payload.flow & Flow.token) !== 0 && TOKEN_AS_LABEL.test(payload.text.slice(0, 500));
  const namesHost = (name: string) =>
    name
      .toLowerCase()
      .split(/[_-]/)
      .some((part) => part !== '' && !GENERIC_NAME_PART.test(part) && host.includes(part === 'gh' ? 'github' : part));
  // A password before the `@` is how the URL logs in.
  const sent = isAddress ? payload.value.replace(/^[^@/]{0,20}\/\/[^/]*@/, '') : payload.value;
  if (payload.flow & Flow.token && sent.includes(HOLE) && !OAUTH_FIELD.test(payload.text)) {
    if (![...payload.text.matchAll(/\$\{?(?:env:)?(\w+)/g)].some(([, name]) => namesHost(name!))) return true;
  }
  return run.scan
    .noteSecrets(sent)
    .some(
      ({ kind }) =>
        !namesHost(kind) && !(isAddress && MEANT_FOR_URLS.test(kind) && /[?&](?:x-amz-|key=|token=|jwt=)/i.test(sent)),
    );
}
