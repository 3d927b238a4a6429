export interface Secret {
  kind: string;
  start: number;
  end: number;
}

// For prefixes that also occur inside ordinary words. An escape such as \n or %20 ends a word too.
const WORD_START = String.raw`(?<![\w-](?<!\\[nrt]|%[\dA-F]{2}))`;

/** Credentials whose issuers give them a shape of their own. No pattern may capture. */
const SHAPES: readonly (readonly [kind: string, pattern: string])[] = [
  // Without its END line, a key runs as far as base64 and PEM headers do.
  [
    'private-key',
    String.raw`-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\w\s+/=\\:,."'#>]|-(?!----)){16,16384}-----END [A-Z\d ]{1,48}-----|(?:[\w\s+/=\\:,]|-(?!-)){16,16384})`,
  ],
  ['aws-access-key', String.raw`A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])`],
  ['github-token', String.raw`gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}`],
  ['gitlab-token', String.raw`gl(?:pat|ptt|rt|dt)-[\w-]{20,}`],
  ['anthropic-key', String.raw`${WORD_START}sk-ant-[\w-]{16,}`],
  [
    'openai-key',
    String.raw`${WORD_START}sk-(?:(?:proj|svcacct|admin|or-v1|live|test)-[\w-]{16,}|[A-Za-z\d]{20,}[\w-]*)`,
  ],
  ['stripe-key', String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}`],
  ['slack-token', String.raw`xox[abeprs]-\d[\w-]{9,}|xapp-\d-[\w-]{16,}`],
  ['google-key', String.raw`AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w.-]{20,}`],
  ['npm-token', String.raw`npm_[A-Za-z\d]{36,}`],
  ['pypi-token', String.raw`pypi-AgE[\w-]{40,}`],
  ['huggingface-token', String.raw`${WORD_START}hf_[A-Za-z\d]{30,}`],
  ['groq-key', String.raw`gsk_[A-Za-z\d]{40,}`],
  ['xai-key', String.raw`xai-[A-Za-z\d]{60,}`],
  ['sendgrid-key', String.raw`SG\.[\w-]{22}\.[\w-]{43}`],
  ['digitalocean-token', String.raw`do[opr]_v1_[a-f\d]{64}`],
  ['docker-token', String.raw`dckr_pat_[\w-]{20,}`],
  ['shopify-token', String.raw`shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}`],
  ['vault-token', String.raw`hv[sb]\.[\w-]{24,}`],
  ['linear-key', String.raw`lin_api_[A-Za-z\d]{32,}`],
  ['age-key', String.raw`AGE-SECRET-KEY-1[A-Z\d]{58}`],
  ['jwt', String.raw`${WORD_START}eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}`],
];

const ANY_SHAPE = new RegExp(SHAPES.map(([, pattern]) => `(${pattern})`).join('|'), 'g');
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
    const [kind = 'secret'] = SHAPES[match.indexOf(match[0], 1) - 1] ?? [];
    secrets.push({ kind, start: match.index, end: ANY_SHAPE.lastIndex });
  }
  return secrets;
}
