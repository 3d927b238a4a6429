// What the proxy and the server share in listening: where, and to whom.
import { UserError } from './errors.ts';

export interface ListenAddress {
  host: string;
  port: number;
}

/** `8080`, `localhost:8080` or `[::1]:8080`. Without a host, 127.0.0.1. */
export function parseListenAddress(text: string): ListenAddress {
  const match = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+))?:)?(\d{1,5})$/i.exec(text.trim());
  const port = Number(match?.[3]);
  if (!match || port > 65_535) throw new UserError(`"${text}" is not an address. Write 8080 or 127.0.0.1:8080.`);
  return { host: match[1] ?? match[2] ?? '127.0.0.1', port };
}

export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/**
 * Why a request may have been sent by a web page that is not ours, or undefined if it cannot have been. A page that
 * rebinds its own name to this machine shows in `Host`; one that posts across sites or ports shows in `Origin`.
 * `otherHostnames` are the names, beside loopback, that this server answers to.
 */
export function foreignRequestProblem(
  { host, origin }: { host?: string; origin?: string },
  otherHostnames: readonly string[] = [],
): string | undefined {
  const hostname = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/i.exec(host ?? '')?.[1]?.toLowerCase();
  if (hostname === undefined || !(isLoopback(hostname) || otherHostnames.includes(hostname))) {
    return 'The Host header does not name this server.';
  }
  const isOwn = origin === undefined || /^https?:\/\/(.+)$/.exec(origin.toLowerCase())?.[1] === host?.toLowerCase();
  return isOwn ? undefined : 'Requests from pages of another origin are refused.';
}
