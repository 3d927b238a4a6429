import type { KeyObject } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { auditKeyFile, createKeyPair, keyId, loadSigningKey, publicPem, readPublicKeys } from '../audit/keys.ts';
import { FleetArchive } from '../audit/verify/fleet-archive.ts';
import { readConfig } from '../config.ts';
import { messageOf, UserError } from '../errors.ts';
import { print, printJson } from '../terminal/output.ts';
import { printable } from '../terminal/text.ts';
import { withExamples } from './options.ts';

export function define(command: Command): void {
  const generate = command
    .command('generate')
    .description('make an Ed25519 key pair for an approver, a token issuer or a fleet')
    .argument('[name]', "writes NAME.key and NAME.pub (default: this home's audit key, if it has none)")
    .option('--json', 'print the paths, the id and the public key as JSON')
    .action(generateKey);
  withExamples(generate, 'governor keys generate keys/finance', 'governor keys generate keys/issuer');

  const exporting = command
    .command('export')
    .description('print a public key as PEM')
    .argument('[key]', 'a private or public key file (default: the key that signs the audit)')
    .option('--fleet', 'the keys that replicas made for themselves, as they told the store')
    .option('--json', 'print the id and the public key as JSON')
    .action(exportKey);
  withExamples(exporting, 'governor keys export > audit.pub', 'governor keys export keys/finance.key');
}

function generateKey(name: string | undefined, { json }: { json?: boolean }): void {
  const { home } = readConfig();
  const stem = (name ?? auditKeyFile(home)).replace(/\.(?:key|pub|pem)$/, '');
  if (/(?:^|[/\\])\.{0,2}$/.test(stem)) throw new UserError(`"${name}" names no file. Write, say, keys/finance.`);
  const [privateFile, publicFile] = [`${stem}.key`, `${stem}.pub`];
  try {
    mkdirSync(dirname(stem), { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new UserError(`Cannot make the folder ${dirname(stem)} (${messageOf(cause)}).`, { cause });
  }
  const key = existsSync(publicFile) ? undefined : createKeyPair(privateFile, publicFile);
  if (!key) {
    const existing = existsSync(privateFile) ? privateFile : publicFile;
    throw new UserError(
      `${existing} exists, and a key is never overwritten. Give another name, or use \`keys export\`.`,
    );
  }
  if (json) return printJson({ id: keyId(key), privateFile, publicFile, publicKey: publicPem(key) });
  print(`Private key  ${printable(privateFile)}  (keep it out of version control and of the agent's reach)`);
  print(`Public key   ${printable(publicFile)}`);
  print(`Key id       ${keyId(key)}`);
}

async function exportKey(
  file: string | undefined,
  { json, fleet }: { json?: boolean; fleet?: boolean },
): Promise<void> {
  if (fleet && file !== undefined) throw new UserError('Name a key or give --fleet, not both.');
  for (const key of fleet ? await fleetKeys() : localKeys(file)) {
    if (json) printJson({ id: keyId(key), publicKey: publicPem(key) });
    else print(publicPem(key).trimEnd());
  }
}

function localKeys(file: string | undefined): KeyObject[] {
  const { home, signingKey } = readConfig();
  return file === undefined ? [loadSigningKey(home, signingKey)] : readPublicKeys(file);
}

async function fleetKeys(): Promise<KeyObject[]> {
  const { storeUrl } = readConfig();
  if (storeUrl === undefined) throw new UserError('--fleet needs GOVERNOR_STORE, a postgres:// URL.');
  const archive = new FleetArchive(storeUrl);
  try {
    // Read as one text: an agent wrote these, and none may be taken for the path of a file.
    const text = (await archive.offeredKeys()).join('\n');
    return text.includes('-----BEGIN') ? readPublicKeys(text) : [];
  } finally {
    archive.close();
  }
}
