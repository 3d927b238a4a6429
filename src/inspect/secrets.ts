export interface Secret {
  kind: string;
  start: number;
  end: number;
}

// For prefixes that also occur inside ordinary words. An escape such as \n or %20 ends a word too.
const WORD_START = String.raw`(?<![\w-](?<!\\[nrt]|%[\dA-F]{2}))`;

// Without its END line, a key runs as far as base64 and PEM headers do.
const PEM_BODY = String.raw`(?:[\w\s+/=\\:,."'#>]|-(?!----)){16,16384}-----END [A-Z\d ]{1,48}-----|(?:[\w\s+/=\\:,]|-(?!-)){16,16384}`;

/**
 * Credentials whose issuers give them a shape of their own: a prefix, which ends in a letter or digit and then a
 * character that is rare in text; and the rest. No pattern may capture.
 */
const SHAPES: readonly (readonly [kind: string, prefix: string, rest: string])[] = [
  ['private-key', '-----BEGI', String.raw`N [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:${PEM_BODY})`],
  ['aws-access-key', 'A[KS]I', String.raw`A[A-Z\d]{16}(?![A-Za-z\d])`],
  ['github-token', 'gh[pousr]_', String.raw`[A-Za-z\d]{20,}`],
  ['github-token', 'github_', String.raw`pat_\w{22,}`],
  ['gitlab-token', 'gl(?:pat|ptt|rt|dt)-', String.raw`[\w-]{20,}`],
  ['anthropic-key', `${WORD_START}sk-`, String.raw`ant-[\w-]{16,}`],
  ['openai-key', `${WORD_START}sk-`, String.raw`(?:proj|svcacct|admin|or-v1|live|test)-[\w-]{16,}`],
  ['openai-key', `${WORD_START}sk-`, String.raw`[A-Za-z\d]{20,}[\w-]*`],
  ['stripe-key', '[sr]k_', String.raw`(?:live|test)_[A-Za-z\d]{16,}`],
  ['stripe-key', 'whsec_', String.raw`[A-Za-z\d+/]{24,}`],
  ['slack-token', 'xox[abeprs]-', String.raw`\d[\w-]{9,}`],
  ['slack-token', 'xapp-', String.raw`\d-[\w-]{16,}`],
  ['google-key', 'AI', String.raw`za[\w-]{35}`],
  ['google-key', 'GOCSPX-', String.raw`[\w-]{24,}`],
  ['google-key', 'ya29', String.raw`\.[\w.-]{20,}`],
  ['npm-token', 'npm_', String.raw`[A-Za-z\d]{36,}`],
  ['pypi-token', 'pypi-', String.raw`AgE[\w-]{40,}`],
  ['huggingface-token', `${WORD_START}hf_`, String.raw`[A-Za-z\d]{30,}`],
  ['groq-key', 'gsk_', String.raw`[A-Za-z\d]{40,}`],
  ['xai-key', 'xai-', String.raw`[A-Za-z\d]{60,}`],
  ['sendgrid-key', 'SG', String.raw`\.[\w-]{22}\.[\w-]{43}`],
  ['digitalocean-token', 'do[opr]_', String.raw`v1_[a-f\d]{64}`],
  ['docker-token', 'dckr_', String.raw`pat_[\w-]{20,}`],
  ['shopify-token', 'shp(?:at|ca|pa|ss)_', String.raw`[a-fA-F\d]{32}`],
  ['vault-token', String.raw`hv[sb]\.`, String.raw`[\w-]{24,}`],
  ['linear-key', 'lin_', String.raw`api_[A-Za-z\d]{32,}`],
  ['age-key', 'AGE-', String.raw`SECRET-KEY-1[A-Z\d]{58}`],
  ['jwt', `${WORD_START}eyJ`, String.raw`[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}`],
];

// Stopping only at the prefixes' last characters, and looking back from there, is several times quicker.
const PREFIX_ENDS = SHAPES.map(([, prefix]) => prefix.slice(-1).replace('-', '\\-')).join('');
const AFTER_PREFIX_END = SHAPES.map(([, prefix, rest]) => `(?<=(${prefix}))${rest}`).join('|');
const ANY_SHAPE = new RegExp(`[${PREFIX_ENDS}](?<=\\w.)(?:${AFTER_PREFIX_END})`, 'g');
const SHORTEST_SECRET = 15;

/**
 * Keys and tokens that their shape alone gives away, in order and without overlap. For a password that only the
 * words around it give away, see `findLabelledSecrets`.
 */
export function findSecrets(text: string): Secret[] {
  const secrets: Secret[] = [];
  if (text.length < SHORTEST_SECRET) return secrets;
  ANY_SHAPE.lastIndex = 0;
  for (let match = ANY_SHAPE.exec(text); match; match = ANY_SHAPE.exec(text)) {
    const row = match.slice(1).findIndex((prefix) => prefix !== undefined);
    const start = Math.max(match.index + 1 - (match[row + 1]?.length ?? 0), secrets.at(-1)?.end ?? 0);
    secrets.push({ kind: SHAPES[row]?.[0] ?? 'secret', start, end: ANY_SHAPE.lastIndex });
  }
  return secrets;
}
