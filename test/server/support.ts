import { request } from 'node:http';
import { vi } from 'vitest';
import { project } from '../support/cli.ts';

export const POLICY = `
apiVersion: governor/v1
default: block
principal: context.user.id
rules:
  - { effect: allow, resource: [search_docs, shell, read_*, send_email] }
  - { name: large-refunds, effect: review, resource: refund, reason: Large refunds need a second look. }
`;

export const until = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 30 });

/** One HTTP exchange. Unlike `fetch`, it can set Host. */
export function send(url: string, { body, token, headers, signal }: any = {}): Promise<any> {
  const bytes = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const method = body === undefined ? 'GET' : 'POST';
  return new Promise((resolve, reject) => {
    const options = {
      method,
      signal,
      agent: false,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    };
    request(url, options, async (response) => {
      const text = Buffer.concat(await response.toArray().catch(() => [])).toString();
      const isJson = response.headers['content-type']?.startsWith('application/json');
      resolve({
        status: response.statusCode,
        headers: response.headers,
        text,
        json: isJson ? JSON.parse(text) : undefined,
      });
    })
      .on('error', reject)
      .end(bytes);
  });
}

/** A real `governor serve` in its own project and home, with a credential for an agent and one for an operator. */
export async function startServer({
  policy = POLICY,
  flags = [],
  env = {},
  place = project({ 'security.yaml': policy }),
}: any = {}) {
  const process = place.startGovernor(['serve', '--listen', '0', '--json', ...flags], { env });
  const issue = async (role: string, name: string, ...more: string[]) => {
    const issued = await place.governor(['serve', 'credential', `--${role}`, name, '--json', ...more], { env });
    if (issued.status !== 0) throw new Error(issued.stderr);
    return JSON.parse(issued.stdout);
  };
  const [{ token: agent }, { token: operator }] = await Promise.all([
    issue('agent', 'support-bot'),
    issue('operator', 'on-call'),
  ]);
  const { url } = await until(() => {
    if (!process.output.stdout) throw new Error(process.output.stderr);
    return JSON.parse(process.output.stdout);
  });
  const asAgent = (path: string, body: unknown, options = {}) => send(url + path, { token: agent, body, ...options });
  const asOperator = (path: string, body?: unknown) => send(url + path, { token: operator, body });
  return {
    place,
    process,
    url,
    agent,
    operator,
    issue,
    asAgent,
    asOperator,
    decide: async (call: object, token = agent) => (await asAgent('/v1/decide', call, { token })).json,
    decisions: () => place.auditLines().filter((line) => line.type === 'decision'),
    /** Waits until this many requests are pending, and gives them. */
    pending: (count = 1) =>
      until(async () => {
        const { approvals } = (await asOperator('/v1/approvals')).json;
        if (approvals.length !== count) throw new Error(`${approvals.length} are pending`);
        return approvals;
      }),
  };
}
