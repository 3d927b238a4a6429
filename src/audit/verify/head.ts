import { hash, type KeyObject, sign, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { type ChainHead, FORMAT_VERSION } from '../format.ts';
import { keyId, type TrustedKeys } from '../keys.ts';

/** Where every chain stood at one moment, to be kept out of the agent's reach. */
export interface AuditHead {
  v: number;
  type: 'head';
  time: string;
  digest: string;
  key: string;
  signature: string;
  chains: ChainHead[];
}

function digestOf(chains: readonly ChainHead[]): string {
  return hash('sha256', chains.map(({ chain, records, head }) => `${chain} ${records} ${head}\n`).join(''));
}

function messageOfHead(time: string, digest: string): Buffer {
  return Buffer.from(`governor-head/v1 ${time} ${digest}`);
}

export function signHead(chains: ChainHead[], key: KeyObject): AuditHead {
  const time = new Date().toISOString();
  const digest = digestOf(chains);
  const signature = sign(null, messageOfHead(time, digest), key).toString('base64');
  return { v: FORMAT_VERSION, type: 'head', time, digest, key: keyId(key), signature, chains };
}

/** `source` is what `audit head` printed, or the path of a file that holds it. */
export function readHead(source: string): AuditHead {
  const isText = source.trimStart().startsWith('{');
  const refuse = (why: string) =>
    new UserError(`${isText ? 'The head' : source} is not what \`governor audit head\` prints, in UTF-8: ${why}`);
  let head: unknown;
  try {
    head = JSON.parse(isText ? source : new TextDecoder().decode(readFileSync(source)));
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new UserError(`There is no file ${source}. \`governor audit head > ${source}\` writes one.`);
    throw refuse(messageOf(error));
  }
  if (!isRecord(head) || head.type !== 'head') throw refuse('its "type" is not "head".');
  if (head.v !== FORMAT_VERSION) throw refuse(`its "v" is not ${FORMAT_VERSION}.`);
  if (!Array.isArray(head.chains) || !head.chains.every(isRecord)) throw refuse('it has no list of "chains".');
  if (typeof head.signature !== 'string') throw refuse('it has no "signature".');
  return head as unknown as AuditHead;
}

/** Why the head cannot be relied on, if it cannot. */
export function problemWithHead(head: AuditHead, keys: TrustedKeys): string | undefined {
  const key = keys.get(head.key);
  if (!key)
    return `The head is signed by the key ${head.key}, which is not trusted: the audit's key may have been replaced.`;
  const isValid =
    head.digest === digestOf(head.chains) &&
    verify(null, messageOfHead(head.time, head.digest), key, Buffer.from(head.signature, 'base64'));
  return isValid ? undefined : 'The head does not match its signature: it was edited.';
}
