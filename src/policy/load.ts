import { hash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BoundedMap } from '../bounded-map.ts';
import { cached, stampOf } from '../cache.ts';
import { distFile, onFirstUse } from '../dist.ts';
import { codeOf, messageOf, UserError } from '../errors.ts';
import { readKeysIn } from '../pem.ts';
import type { Parsed } from './parse/parse.ts';
import { PolicyError } from './parse/problems.ts';
import type { KeyFile, PolicyDocument } from './parse/schema.ts';
import { besidePolicy, type LoadOptions, Policy } from './policy.ts';

const MAX_POLICY_BYTES = 4 * 1024 * 1024;

const loadParser = onFirstUse<typeof import('./parse/parse.ts')>('policy-parser');

/** A running agent tries a broken edit ten times a second, and must not parse it each time. */
const lastParsed = new BoundedMap<string, Parsed>(1);

/** Rejects with a `UserError` that gives the file, line and column of each fault. */
export async function loadPolicy(file: string, options?: LoadOptions): Promise<Policy> {
  return loadPolicySync(file, options);
}

export function loadPolicySync(path: string, options: LoadOptions = {}): Policy {
  const file = resolve(path);
  // Stamped before it is read, so that an edit in between is noticed later.
  const stamps = new Map([[file, stampOf(file)]]);
  const bytes = readPolicyFile(file);
  const digest = hash('sha256', bytes);
  const parse = () => parseDocument(file, bytes, digest);
  const document = options.cacheFolder ? throughCache(options.cacheFolder, file, digest, parse) : parse();
  for (const keyPath of document.keyFiles.map((key) => besidePolicy(file, key.path)))
    stamps.set(keyPath, stampOf(keyPath));
  return new Policy({ file, digest, document, ...readKeys(file, document), stamps }, options);
}

function readPolicyFile(file: string): Buffer {
  try {
    if (statSync(file).size > MAX_POLICY_BYTES) throw new Error('it is larger than 4 MB');
    return readFileSync(file);
  } catch (cause) {
    if (codeOf(cause) !== 'ENOENT')
      throw new UserError(`Cannot read the policy ${file}: ${messageOf(cause)}.`, { cause });
    throw new UserError(`There is no policy at ${file}. Name one with --policy, or write one with \`governor init\`.`);
  }
}

function parseDocument(file: string, bytes: Buffer, digest: string): PolicyDocument {
  const result = lastParsed.get(digest) ?? loadParser().parsePolicy(new TextDecoder().decode(bytes));
  lastParsed.set(digest, result);
  if ('problems' in result) throw new PolicyError(file, result.problems);
  return result.document;
}

/** One entry a policy file, good for one text and one build of the parser. */
function throughCache(folder: string, file: string, digest: string, parse: () => PolicyDocument): PolicyDocument {
  const entry = join(folder, `policy-${hash('sha256', file).slice(0, 16)}.json`);
  const key = `${digest} ${readFileSync(distFile('policy-parser.digest'), 'utf8')}`;
  return cached(entry, key, parse);
}

function readKeys(file: string, { keyFiles, capabilities }: PolicyDocument) {
  const approverKeys: Record<string, string> = {};
  const issuerKeys: string[] = [];
  for (const keyFile of keyFiles) {
    const pem = readPublicKey(file, keyFile);
    if (keyFile.approver === undefined) {
      issuerKeys.push(pem);
      continue;
    }
    const twin = Object.keys(approverKeys).find((name) => approverKeys[name] === pem);
    if (twin !== undefined) {
      throw keyError(file, keyFile, `is also the key of ${twin}, who could then approve twice. Give each their own.`);
    }
    approverKeys[keyFile.approver] = pem;
  }
  return { approverKeys, capabilityKeys: capabilities && issuerKeys };
}

function readPublicKey(file: string, keyFile: KeyFile): string {
  const path = besidePolicy(file, keyFile.path);
  const refuse = (why: string) => keyError(file, keyFile, `is not an Ed25519 public key: ${why}`);
  if (!existsSync(path)) throw refuse(`there is no file ${path}. \`governor keys generate\` makes one.`);
  try {
    const keys = readKeysIn(path, 'it');
    if (keys.some(({ type }) => type === 'private'))
      throw new Error('it is a private key, which must stay with its owner.');
    return keys[0].export({ type: 'spki', format: 'pem' }).toString();
  } catch (error) {
    throw refuse(messageOf(error));
  }
}

function keyError(file: string, { path, line, column }: KeyFile, fault: string): PolicyError {
  return new PolicyError(file, [{ line, column, message: `${path} ${fault}` }]);
}
