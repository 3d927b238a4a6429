import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { openAudit } from '../../src/audit/write/writer.ts';
import { readConfig } from '../../src/config.ts';
import { remoteGate } from '../../src/gate/remote/index.ts';
import { smallDecision } from '../decision.ts';
import { BIN, median, report, scratch, timeInF } from '../measure.ts';

const RECORDS = 1_000_000;
const CALLS = 300;

const cwd = scratch();
const env = { ...process.env, GOVERNOR_HOME: scratch(), GOVERNOR_STORE: '' };
writeFileSync(
  join(cwd, 'security.yaml'),
  'apiVersion: governor/v1\nrules:\n  - { effect: allow, resource: search_docs }\n',
);
const audit = openAudit({ home: env.GOVERNOR_HOME });
for (let index = 0; index < RECORDS; index++) audit.recordDecision(smallDecision(index));
audit.close();

const issue = (role: string) =>
  execFileSync(process.execPath, [BIN, 'serve', 'credential', role, 'bench'], { env, stdio: 'pipe' }).toString().trim();
const [agentToken, operatorToken] = [issue('--agent'), issue('--operator')];
const server = spawn(process.execPath, [BIN, 'serve', '--listen', '0', '--json'], { cwd, env });
process.on('exit', () => server.kill());
const { url } = JSON.parse(String(await once(server.stdout, 'data')));

const sockets = new Agent({ keepAlive: true });
async function get(path: string): Promise<number> {
  const start = performance.now();
  const headers = { authorization: `Bearer ${operatorToken}` };
  const [response] = await once(request(url + path, { agent: sockets, headers }).end(), 'response');
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return performance.now() - start;
}

await get('/healthz');
report("the timeline's first page of a million records, just after start", await get('/v1/audit'), 'ms', {
  atMost: 300,
});
report('the same, later', median([await get('/v1/audit'), await get('/v1/audit'), await get('/v1/audit')]), 'ms', {
  atMost: 300,
});

const gate = remoteGate(readConfig({ gate: url }, { GOVERNOR_GATE_TOKEN: agentToken }));
async function decide(args: object = { query: 'refund policy' }): Promise<number> {
  const start = performance.now();
  const verdict = await gate.decide({ tool: 'search_docs', args });
  if (verdict.decision !== 'permit') throw new Error(verdict.reason);
  return performance.now() - start;
}
async function inTurn(count: number, work: () => Promise<number>): Promise<number[]> {
  const times = [];
  for (let index = 0; index < count; index++) times.push(await work());
  return times;
}

const heavy = ['/v1/audit/counts', '/v1/audit/verification', '/v1/audit?search=absent'].map(get);
report('the same, while it counts, verifies and searches them', await get('/v1/audit'), 'ms', { atMost: 300 });
report('a decision meanwhile', median(await inTurn(100, decide)), 'ms');
const [counted = 0, verified = 0, searched = 0] = await Promise.all(heavy);
report('counting them for the chart, the first time', counted, 'ms');
report('verifying them', verified, 'ms');
report('a search that none of them match', searched, 'ms');

await inTurn(3000, decide);
const bare = await timeInF(CALLS, () => inTurn(CALLS, () => get('/healthz')));
const small = await timeInF(CALLS, () => inTurn(CALLS, decide));
report('a small call through --gate', small.micros, 'µs');
report('against a bare HTTP round trip', small.f / bare.f, '×', { atMost: 5 });
const crowd = await timeInF(16 * 50, () => Promise.all(Array.from({ length: 16 }, () => inTurn(50, decide))));
report('decisions with 16 in flight', 1e6 / crowd.micros, '/s');
for (const megabytes of [1, 10]) {
  const query = 'the refund policy for annual plans. '.repeat((megabytes * 2 ** 20) / 36);
  report(`a call with ${megabytes} MB of arguments`, median(await inTurn(3, () => decide({ query }))), 'ms');
}

// By now the million are old enough for their counts to be kept.
await get('/v1/audit/counts');
report('counting them again', await get('/v1/audit/counts'), 'ms');

await gate.close();
sockets.destroy();
server.kill();
await once(server, 'exit');
