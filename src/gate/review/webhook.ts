import { createHmac, sign } from 'node:crypto';
import { loadSigningKey } from '../../audit/keys.ts';
import { redact } from '../../audit/redact/redact.ts';
import { codeOf } from '../../errors.ts';
import type { Policy } from '../../policy/index.ts';
import { agentLabel, toolLabel } from '../../terminal/approval.ts';
import { shorten } from '../../terminal/cell.ts';
import type { ApprovalView } from './answers.ts';

const TIMEOUT_MS = 5000;
const PREVIEW_LENGTH = 1000;

type Notify = NonNullable<Policy['notify']>;

interface Signer {
  home: string;
  signingKey: string | undefined;
}

/** Posts a request as a Standard Webhooks message whose `text` Slack can show. No error names the URL, which is a secret. */
export async function announce(notify: Notify, signer: Signer, view: ApprovalView): Promise<void> {
  const url = notify.urlEnv === undefined ? notify.url : variable(notify.urlEnv);
  if (url === undefined || !/^https?:/i.test(url) || !URL.canParse(url))
    throw new Error('the webhook is not an http(s) URL');
  const data = { ...view, args: redact(view.args) };
  const body = JSON.stringify({
    type: 'approval.requested',
    version: 1,
    timestamp: view.createdAt,
    text: textOf(data),
    data,
  });
  const id = `msg_${view.token}`;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': signatureOf(`${id}.${timestamp}.${body}`, notify, signer),
  };
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    throw new Error(`the webhook could not be reached (${codeOf(error.cause) ?? error.name})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the webhook answered ${response.status}`);
}

function variable(name: string): string {
  const value = process.env[name]?.trim();
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

function signatureOf(content: string, { secretEnv }: Notify, { home, signingKey }: Signer): string {
  if (secretEnv === undefined)
    return `v1a,${sign(null, Buffer.from(content), loadSigningKey(home, signingKey)).toString('base64')}`;
  const secret = variable(secretEnv);
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  return `v1,${createHmac('sha256', key).update(content).digest('base64')}`;
}

/** Escaped and inside a code span, a model's text can mention nobody and link nowhere. */
function code(text: string): string {
  const escaped = shorten(text, PREVIEW_LENGTH)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return `\`${escaped.replaceAll('`', 'ˋ')}\``;
}

function textOf(view: ApprovalView): string {
  return [
    `${code(agentLabel(view))} needs approval to call ${code(toolLabel(view))} (${view.tier})`,
    `Why: ${code(view.reason)}`,
    `Arguments: ${code(JSON.stringify(view.args))}`,
    `See it whole: \`governor approvals show ${view.token}\``,
  ].join('\n');
}
