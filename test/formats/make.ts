// Usage: tsx test/formats/make.ts FOLDER
// Uses the built product on FOLDER/project/security.yaml, and leaves its state in FOLDER/home.
// The state names the user, the host and the folder, so give it neutral ones.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import Database from 'libsql';
import { GOVERNOR, NODE, programPath } from '../../stress/site.ts';
import {
  BROWSE,
  CHANGED_WRITE_NOTE,
  NOTES,
  PASSWORD,
  publish,
  READ_NOTE,
  refund,
  SEARCH,
  WIRE,
  WRITE_NOTE,
} from './calls.ts';

const { createGate, loadPolicy } = createRequire(import.meta.url)('agent-governor');
const folder = resolve(process.argv[2]);
const home = join(folder, 'home');
process.env.GOVERNOR_HOME = home;
process.chdir(join(folder, 'project'));

const text = (...args) => execFileSync(NODE, [...GOVERNOR.slice(1), ...args], { encoding: 'utf8' });
const governor = (...args) =>
  JSON.parse(
    `[${text(...args, '--json')
      .trim()
      .replaceAll('\n', ',')}]`,
  );
const issue = (agentId) =>
  governor('token', 'issue', '--key', 'issuer.key', '--agent-id', agentId, '--tool', '*', '--ttl', '24h')[0].token;

for (const name of ['finance', 'lead', 'issuer']) governor('keys', 'generate', name);
issue('pruned-bot');
governor('audit', 'prune', '--older-than', '1ms');
const tokens = { valid: issue('support-bot'), revoked: issue('support-bot'), halted: issue('halted-bot') };
governor('token', 'revoke', tokens.revoked);
governor('halt', '--agent-id', 'halted-bot', '--reason', 'drill');
const [{ token: credential }] = governor('serve', 'credential', '--operator', 'auditor');
process.env.GOVERNOR_CAPABILITY_TOKEN = tokens.valid;

const policy = await loadPolicy('security.yaml');
const gate = await createGate({ policy, deferTimeout: '0' });
const decide = async (call, reasonCode) => assert.equal((await gate.decide(call)).reasonCode, reasonCode);
async function ask(call) {
  await decide(call, 'defer.policy');
  const newest = governor('approvals', 'list').sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  return newest.at(-1).token;
}

await decide(SEARCH, 'permit.rule');
await decide({ tool: 'deploy', args: { password: PASSWORD, notes: 'long '.repeat(3400) } }, 'permit.observed');
await decide({ tool: 'run_command', args: { command: 'git push --force' } }, 'deny.default_or_forbid');
await decide(BROWSE, 'permit.rule');
await gate.screenResult(BROWSE, `DB_PASSWORD=${PASSWORD}`);
await gate.withheldTools(NOTES, [READ_NOTE, WRITE_NOTE]);
await gate.withheldTools(NOTES, [READ_NOTE, CHANGED_WRITE_NOTE]);

governor('approvals', 'approve', await ask(refund('customer-1', 600)), '--for', '24h');
await decide(refund('customer-1', 600), 'permit.approved');
governor('approvals', 'approve', await ask(publish('approved')));
governor('approvals', 'deny', await ask(publish('denied')), '--reason', 'Not yet.');
const used = await ask(WIRE);
for (const key of ['finance.key', 'lead.key']) governor('approvals', 'approve', used, '--key', key);
await decide(WIRE, 'permit.approved');
const approvals = { used, pending: await ask(publish('pending')), halfSigned: await ask(WIRE) };
governor('approvals', 'approve', approvals.halfSigned, '--key', 'finance.key');
await gate.close();

// An agent that is killed in its second tool leaves a chain without an end.
const turns = ['work', 'die'].map((tool) => [{ tool, id: `call_${tool}`, arguments: '{}' }]);
const killed = spawnSync(NODE, [...GOVERNOR.slice(1), 'run', '--', NODE, programPath('agent.js')], {
  input: JSON.stringify({ turns }),
  env: { ...process.env, STRESS_WITNESS: '/dev/null' },
});
assert.equal(killed.signal, 'SIGKILL', String(killed.stderr));

writeFileSync(join(folder, 'head.json'), text('audit', 'head'));
const commands = ['audit verify', 'approvals list --all', 'approvals grants', 'pins list'];
const printed = Object.fromEntries(commands.map((command) => [command, governor(...command.split(' '))]));
const manifest = { madeAt: new Date().toISOString(), policyFile: policy.file, tokens, credential, approvals, printed };
writeFileSync(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`);

new Database(join(home, 'store.db')).exec('PRAGMA wal_checkpoint(TRUNCATE)');
for (const name of ['cache', 'runs', 'store.db-wal', 'store.db-shm']) {
  rmSync(join(home, name), { recursive: true, force: true });
}
for (const name of ['finance.key', 'issuer.key']) rmSync(name);
