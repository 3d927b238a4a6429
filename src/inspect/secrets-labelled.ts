import type { Secret } from './secrets.ts';

const KEY_OWNERS =
  'api|access|secret|private|signing|encryption|master|license|account|auth|app|client|session|subscription|service|role|admin|ssh|deploy|stripe|openai';

/** Tested on a name in snake case. The last word decides: `token` is a secret and `token_count` is not. */
const SECRET_NAME = new RegExp(
  `(?:${[
    'pass(?:word|wd|phrase|code)s?|secrets?|credentials?|authorization|cookies?|mnemonic|seed_phrase',
    '(?<!(?:page|next|continuation|cursor|sync|max|eos|bos|pad|stop)_?)token',
    '(?:access|refresh|api|auth)_tokens',
    `(?:${KEY_OWNERS})_?keys?`,
    '(?:^|_)(?:pass|pw|auth|bearer|jwt|otp|totp|pin|cvv|cvc|creds|sessionid|pwd|card_number|client_key_data)',
  ].join('|')})(?:_(?:value|hash|base|base64|b64|hex|pem|json|string|header|confirm|confirmation|again))?_?\\d*$`,
);

/** Whether a value under this key, flag, header or variable is a credential. */
export function isSecretName(name: string): boolean {
  if (name === 'PWD') return false;
  if (/^[A-Z][A-Z\d_]*_(?:KEY|PAT)$/.test(name)) return !/(?:PUBLIC|PRIMARY|FOREIGN|CACHE|SORT)_KEY$/.test(name);
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').replace(/[^A-Za-z\d]+/g, '_');
  return SECRET_NAME.test(words.toLowerCase());
}

const LONGEST_NAME = 64;
const NAME_HINT =
  /(?:pass|pw|secret|token|key|auth|cookie|cred|session|jwt|otp|pin|cv[vc]|_pat|mnemonic|sig|card)[\w-]{0,40}/gi;
const NAME_CHARACTER = /[\w-]/;
const ASSIGNMENT = /(?:\\{0,3}["'])?\]?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:|\/\/))[ \t]{0,40}|>(?=[^<>\n]{1,512}<\/)/y;
const FLAG_GAP = /[ \t]{1,40}(?!-)/y;
const SETTER = /(?:\bset|\bsetx|\bsetenv|\bENV|\bconfig) $/;
const QUERY_NAME = /^(?:key|sig|(?:x-amz-|x-goog-)?signature)$/i;
const AUTH_SCHEME = /(?:bearer|basic|token|negotiate|ntlm|api-?key|bot) +/iy;

const OPENING_QUOTE = /\\{0,3}["']/y;
const BARE_VALUE = /(?:[^\s"';|&<\\]|&(?![&\s])|\\[^\snr"']){1,8192}/y;
const QUERY_VALUE = /[^\s"'&#<>|;\\]+/y;
const HEADER_VALUE = /(?:[^\r\n"'\\&|]|(?<==)"[^"\s]*"){1,8192}/y;

// A reference or a substitution is no secret, and hiding one would hide what a command does.
const REFERENCE =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]{0,32}(?:pass|pw|token|key|secret)[a-z_]*|\$\{[^}]*\}?|\{\{.*)$|\$\(|`[^`]+`|^`/;
const CODE =
  /^(?:[{[(]|(?:true|false|null|none|undefined|string|str|await|new)\b[,)}]*$|process\.env|os\.environ|[\w.]+\((?:\)|$))/i;

const WORD = String.raw`(?:"([^"\n]{1,512})"|'([^'\n]{1,512})'|([^\s"';|&]{1,512}))`;
const SAME_COMMAND = String.raw`\b[^\n;|&]{0,300}?\s`;

/** Places where a credential goes without a name of its own. Whichever group matched is the secret. */
const PLACES: readonly (readonly [kind: string, hint: string, pattern: string])[] = [
  ['url-password', '://', String.raw`://[^\s/:@"']{0,256}:(?!\d{1,5}[/?#])([^\s/"']{1,512}|[^\s@"']{1,512})@`],
  ['url-password', '://', String.raw`://([\w-]{20,256})@`],
  ['webhook', '://', String.raw`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,256})`],
  ['bot-token', '://', String.raw`api\.telegram\.org/bot([\w:-]{20,128})`],
  ['bearer-token', 'bearer ', String.raw`\b[Bb]earer +(?=[\w.~+/-]{0,64}\d)([\w.~+/=-]{8,})`],
  [
    'password',
    'curl',
    String.raw`\s(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])(?:"[^\s:"]{0,128}:([^"\n]{1,512})"|'[^\s:']{0,128}:([^'\n]{1,512})'|[^\s:"']{0,128}:(?!//)${WORD})`,
  ],
  ['cookie', 'curl', String.raw`\s-b +(?=["']?[\w-]{1,64}=)${WORD}`],
  ['password', 'mysql|mariadb|7z', String.raw`\b(?:mysql\w{0,8}|mariadb|7z)${SAME_COMMAND}-p${WORD}`],
  ['password', 'sshpass', String.raw`\bsshpass +-p ?${WORD}`],
  ['password', 'login|mongo', String.raw`\b(?:login|mongo(?:sh|dump|restore)?)${SAME_COMMAND}-p +${WORD}`],
  ['password', 'redis-cli', String.raw`\bredis-cli${SAME_COMMAND}-a +${WORD}`],
  ['password', 'zip |sqlcmd', String.raw`\b(?:zip|unzip|sqlcmd)${SAME_COMMAND}-P +${WORD}`],
  ['password', 'secret set', String.raw`\bsecret set${SAME_COMMAND}(?:-b|--body)[ =]${WORD}`],
  [
    'password',
    'sudo -S|chpasswd|-stdin|with-token',
    String.raw`\b(?:echo|printf)(?: -n)? +${WORD} *\|[^\n;|&]{0,200}?(?:sudo -S|chpasswd|--password-stdin|--with-token)`,
  ],
  [
    'password',
    'identified|password',
    String.raw`\b(?:(?:IDENTIFIED|identified)(?: \w{4} \w{1,40})? (?:BY|by)|(?<!grep (?:-\w{1,9} )?)(?:PASSWORD|password)) +'([^'\n]{1,512})'`,
  ],
  ['password', 'password', String.raw`\blogin +\S{1,128}\s{1,16}password +${WORD}`],
  [
    'password',
    ' is',
    String.raw`\b(?:[Pp]ass(?:word|phrase|code)|[Tt]oken|API key|[Ss]ecret) is:? +(?=["']|\S{0,64}[\d!@#%*_])${WORD}`,
  ],
];

const PLACE_HINT = new RegExp([...new Set(PLACES.map(([, hint]) => hint))].join('|'), 'i');
const PLACE_PATTERNS = PLACES.map(([kind, hint, pattern]) => ({
  kind,
  hint: new RegExp(hint, 'i'),
  pattern: new RegExp(pattern, 'dg'),
}));

/**
 * Values that the text around them marks as credentials: assignments, flags, headers and URLs. It errs towards
 * finding, so it suits redaction rather than alarms. The spans are in no order and may overlap.
 */
export function findLabelledSecrets(text: string): Secret[] {
  const secrets = findNamed(text);
  if (!PLACE_HINT.test(text)) return secrets;
  for (const { kind, hint, pattern } of PLACE_PATTERNS) {
    if (!hint.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
      if (!REFERENCE.test(text.slice(start, end))) secrets.push({ kind, start, end });
    }
  }
  return secrets;
}

function findNamed(text: string): Secret[] {
  const secrets: Secret[] = [];
  NAME_HINT.lastIndex = 0;
  for (let hint = NAME_HINT.exec(text); hint; hint = NAME_HINT.exec(text)) {
    let start = hint.index;
    while (hint.index - start < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const value = valueOfName(text, start, NAME_HINT.lastIndex);
    if (!value || value.end === value.start || REFERENCE.test(text.slice(value.start, value.end))) continue;
    secrets.push({ kind: 'named-secret', ...value });
    NAME_HINT.lastIndex = value.end;
  }
  return secrets;
}

function valueOfName(text: string, nameStart: number, nameEnd: number): Omit<Secret, 'kind'> | undefined {
  const name = text.slice(nameStart, nameEnd);
  const before = text.slice(Math.max(0, nameStart - 8), nameStart);
  const takesNextWord = name.startsWith('-') || SETTER.test(before);
  let start = endOf(ASSIGNMENT, text, nameEnd) ?? (takesNextWord ? endOf(FLAG_GAP, text, nameEnd) : undefined);
  if (start === undefined) return undefined;

  // Test runners print this before ordinary words.
  if (name === 'PASS' && text[nameEnd] === ':') return undefined;
  const inQuery = /[?&]$/.test(before) && text[nameEnd] === '=';
  if (!isSecretName(name) && !(inQuery && QUERY_NAME.test(name))) return undefined;
  if (inQuery) return { start, end: endOf(QUERY_VALUE, text, start) ?? start };

  const quoteEnd = endOf(OPENING_QUOTE, text, start);
  if (quoteEnd !== undefined) return quotedValue(text, quoteEnd, text.slice(start, quoteEnd));

  const schemeEnd = endOf(AUTH_SCHEME, text, start);
  const isHeader = schemeEnd === undefined && text[nameEnd] === ':' && /(?:authorization|cookie)$/i.test(name);
  start = schemeEnd ?? start;
  const end = endOf(isHeader ? HEADER_VALUE : BARE_VALUE, text, start) ?? start;
  return CODE.test(text.slice(start, end)) ? undefined : { start, end };
}

function quotedValue(text: string, start: number, quote: string): Omit<Secret, 'kind'> {
  let end = text.indexOf(quote, start);
  while (end > 0 && text[end - 1] === '\\') end = text.indexOf(quote, end + 1);
  // A quote that is never closed, or that a space or `;` follows, closed an earlier string: grep "password=" .
  if (end < 0 || /[\s;|)]/.test(text.charAt(start))) end = endOf(BARE_VALUE, text, start) ?? start;
  return { start, end };
}

function endOf(sticky: RegExp, text: string, start: number): number | undefined {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}
