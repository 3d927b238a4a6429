import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { readPrivateKey, readPublicKeys } from '../audit/keys.ts';
import { readConfig } from '../config.ts';
import { parseDuration } from '../duration.ts';
import { UserError } from '../errors.ts';
import { NotDone } from '../gate/operator.ts';
import { isSignedBy, issueToken, readToken, revokeToken } from '../gate/tokens.ts';
import { fieldLines } from '../terminal/approval.ts';
import { print, printJson } from '../terminal/output.ts';
import { fromNow } from '../terminal/time.ts';
import { operate } from './operate.ts';
import { withExamples } from './options.ts';
import { readPolicyIfAny } from './policy-file.ts';

interface IssueOptions {
  key: string;
  agentId: string;
  tool?: string[];
  server?: string[];
  ttl: string;
  json?: boolean;
}

interface InspectOptions {
  key?: string;
  policy?: string;
  json?: boolean;
}

export function define(command: Command): void {
  withExamples(
    command,
    'governor keys generate issuer',
    "export GOVERNOR_CAPABILITY_TOKEN=$(governor token issue --key issuer.key --agent-id support-bot --tool 'read_*,refund')",
    'governor token inspect',
    'governor token revoke - < token.jwt',
  );

  command
    .command('issue')
    .description('print a token that grants tools and servers to an agent')
    .requiredOption('--key <file>', "the issuer's private key")
    .requiredOption('--agent-id <id>', 'the agent that may use it')
    .option('--tool <names>', 'tools or patterns; repeat it or use commas', collectNames)
    .option('--server <names>', 'MCP servers or patterns; repeat it or use commas', collectNames)
    .option('--ttl <duration>', 'how long it lasts', '1h')
    .option('--json', 'print JSON')
    .action(({ key, agentId, tool, server, ttl, json }: IssueOptions) =>
      operate(async (operator) => {
        const grant = { agentId, tools: tool, servers: server, lifetimeMs: parseDuration(ttl) };
        const issued = await issueToken(operator, readPrivateKey(key), grant);
        if (json) printJson({ ...issued, expiresAt: new Date(issued.expiresAt).toISOString() });
        else print(issued.token);
      }),
    );

  command
    .command('inspect')
    .description('show what a token grants, and whether it is still good')
    .argument('[token]', 'or - for stdin (default: GOVERNOR_CAPABILITY_TOKEN)')
    .option('--key <file>', "check the signature against this key (default: the policy's keys)")
    .option('--policy <file>', 'the policy (default: ./security.yaml)')
    .option('--json', 'print JSON')
    .action(inspect);

  command
    .command('revoke')
    .description('make a token useless before it expires')
    .argument('<token>', 'the token, its id, or - for stdin')
    .option('--json', 'print JSON')
    .action((token: string, { json }: { json?: boolean }) =>
      operate(async (operator) => {
        const id = await revokeToken(operator, await tokenFrom(token));
        if (json) printJson({ revoked: true, id });
        else print(`Revoked ${id}.`);
      }),
    );
}

function collectNames(list: string, earlier: string[] = []): string[] {
  const names = list.split(',').map((name) => name.trim());
  if (names.includes('')) throw new UserError(`"${list}" holds an empty name.`);
  return [...earlier, ...names];
}

async function tokenFrom(argument: string | undefined): Promise<string> {
  const token = argument === '-' ? await text(process.stdin) : (argument ?? readConfig().capabilityToken);
  if (token === undefined) throw new UserError('Give a token, or set GOVERNOR_CAPABILITY_TOKEN.');
  return token.trim();
}

function trustedKeys({ key, policy }: InspectOptions) {
  return key === undefined ? readPolicyIfAny(readConfig({ policy }))?.capabilityKeys : readPublicKeys(key);
}

function inspect(argument: string | undefined, options: InspectOptions): Promise<void> {
  return operate(async ({ store }) => {
    const token = await tokenFrom(argument);
    const capability = readToken(token);
    if (!capability) throw new NotDone('unknown', 'That is not a capability token. `governor token issue` makes one.');
    const keys = trustedKeys(options);
    const signature = !keys ? 'unchecked' : (await isSignedBy(token, keys)) ? 'trusted' : 'untrusted';
    const revoked = (await store.stops.read()).revoked.has(capability.id);
    const expired = Date.now() >= capability.expiresAt;
    const valid = signature === 'trusted' && !revoked && !expired;
    const expiresAt = new Date(capability.expiresAt).toISOString();
    if (!valid) process.exitCode = 1;
    if (options.json) return printJson({ valid, ...capability, expiresAt, expired, revoked, signature });

    const faults = [revoked && 'revoked', expired && 'expired', signature !== 'trusted' && `signature ${signature}`];
    const lines = fieldLines([
      ['state', valid ? 'valid' : faults.filter(Boolean).join(', ')],
      ['id', capability.id],
      ['agent', capability.agentId],
      ['tools', capability.tools?.join(', ') ?? 'all of these servers'],
      ['servers', capability.servers?.join(', ') ?? 'any'],
      ['expires', `${expiresAt} (${fromNow(expiresAt)})`],
    ]);
    if (!keys) lines.push('', 'To check the signature, add --key <public key>, or --policy with `capabilities`.');
    print(lines.join('\n'));
  });
}
