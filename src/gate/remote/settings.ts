import { createPublicKey, type KeyObject } from 'node:crypto';
import type { Config } from '../../config.ts';
import { UserError } from '../../errors.ts';
import type { Credential } from './protocol.ts';

export interface RemoteSettings {
  /** Without a closing slash. */
  url: string;
  token: string;
  credential: Credential;
  key: KeyObject;
}

const HOW_TO_GET_ONE = 'As the account that serves, run `governor serve credential --agent <id>`.';

/** Checks all that can be checked without asking the gate. */
export function remoteSettings({ gateUrl = '', gateToken, agentId, mode }: Config): RemoteSettings {
  const url = URL.canParse(gateUrl) ? new URL(gateUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new UserError('The gate must be a plain http or https address, such as http://127.0.0.1:7700.');
  }
  if (mode === 'observe') {
    throw new UserError('An agent cannot choose to be only observed by a gate. Start `governor serve --observe`.');
  }
  const token = gateToken?.trim();
  if (!token) throw new UserError(`The gate needs a credential in GOVERNOR_GATE_TOKEN. ${HOW_TO_GET_ONE}`);
  const { credential, key } = readCredential(token);
  if (credential.role !== 'agent') {
    throw new UserError(`GOVERNOR_GATE_TOKEN is not an agent's credential. ${HOW_TO_GET_ONE}`);
  }
  if (agentId !== undefined && agentId !== credential.sub) {
    throw new UserError(`GOVERNOR_GATE_TOKEN is for the agent ${credential.sub}, not ${agentId}. ${HOW_TO_GET_ONE}`);
  }
  return { url: url.href.replace(/\/+$/, ''), token, credential, key };
}

function readCredential(token: string): Pick<RemoteSettings, 'credential' | 'key'> {
  try {
    const [, claims = ''] = /^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(token) ?? [];
    const credential = JSON.parse(Buffer.from(claims, 'base64url').toString()) as Credential;
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: credential.gateKey } });
    return { credential, key };
  } catch {
    throw new UserError(`GOVERNOR_GATE_TOKEN is not a whole credential. ${HOW_TO_GET_ONE}`);
  }
}
