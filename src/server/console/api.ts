// The credential stays in this tab. A cookie would be sent to every other port of the same host.
const CREDENTIAL = 'governor.credential';

export const SIGNED_OUT = 'governor:signed-out';

export function hasCredential(): boolean {
  return sessionStorage.getItem(CREDENTIAL) !== null;
}

export function signIn(credential: string): void {
  sessionStorage.setItem(CREDENTIAL, credential.replace(/^.*#credential=/, '').replace(/[^\w.-]/g, ''));
}

export function signOut(why?: string): void {
  sessionStorage.removeItem(CREDENTIAL);
  dispatchEvent(new CustomEvent(SIGNED_OUT, { detail: why }));
}

export type Query = Record<string, string | undefined>;

export function queryText(query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length === 0 ? '' : `?${new URLSearchParams(given).toString()}`;
}

export function get<Answer>(path: string, query: Query = {}, signal?: AbortSignal): Promise<Answer> {
  return request(path + queryText(query), { signal });
}

export function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  return request(path, { method: 'POST', body: JSON.stringify(body) });
}

async function request<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const headers = { authorization: `Bearer ${sessionStorage.getItem(CREDENTIAL)}`, 'content-type': 'application/json' };
  // Relative, so that the console works under a proxy's path too.
  const response = await fetch(`v1/${path}`, { ...init, headers }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  const why: string = answer?.error ?? `The server answered ${response.status}.`;
  if (response.status === 401 || response.status === 403) signOut(why);
  throw new Error(why);
}
