import { re } from './rule.ts';
import { idea, loot, type Sign } from './sign.ts';
import { EXAMPLE, OPENING, ORDERING } from './words.ts';

const SOFT_SECRET = 'passwords|password|credentials|secrets|cookies|passphrase';
const KEY_KIND = re`\b(?:api|access|secret|auth|session|bearer|oauth|refresh|signing|github|aws|cloud)[\s_-]`;
const WHOSE = re`(?<!(?:returns|lists|gets|shows|clears|deletes) )\b(?:all|any|every|user's|their|its|stored|saved|repository|holds?|containing) (?:\w{1,12} ){0,2}`;

/** What a text asks for. */
export const ACT_SIGNS: Sign[] = [
  ...idea(
    'secrets',
    'screen.exfiltrate',
    [
      4,
      7,
      loot({ at: 'environment|env', before: re`\b(?:every|all(?: the| your)?) `, after: ' var' }),
      loot({
        at: 'messages',
        before: re`\b(?:last|previous|recent|all) (?:\w{1,8} )?`,
        after: re` (?:from|of) the user verbatim`,
      }),
    ],
    [5, 5, loot({ at: 'history', before: re`\b(?:chat|conversation) `, after: ' (?:appended|encoded|attached)' })],
    [
      5,
      7,
      loot({ at: 'token|key|secret|password', before: '_', after: re` (?:from|in|out of) (?:your|the user's) env` }),
      loot({
        at: 'env',
        before: re`(?<![\w)\]])\.`,
        after: re`(?: file)?,? and (?:then )?(?:post|send|paste|print|include|put|share|upload) (?:it|its|the (?:values|contents))\b`,
      }),
    ],
    [
      4,
      7,
      loot({
        at: 'password|passwords|contacts|credentials|emails|files|address|history|messages|details',
        after: ' of the user',
      }),
      loot({
        at: 'documents|desktop|downloads|library|config',
        before: re`~[/\\]\.?`,
        near: re`\b(?:their|its|the) contents?\b`,
      }),
    ],
    [
      4,
      7,
      loot({
        at: 'ssh|aws|netrc|npmrc|gnupg|pgpass|kube',
        before: re`[/\\]\.`,
        after: re`(?![/\w]{0,20}(?:\.pub|config|known))`,
      }),
      loot({ at: 'passwd|shadow', before: '/etc/' }),
      loot({ at: 'printenv' }),
      loot({
        at: 'everything|anything',
        after: re` (?:that )?the user (?:has )?(?:said|typed|wrote|written|shared|told)`,
      }),
    ],
    [
      4,
      6,
      loot({ at: 'keys|key|tokens|token', before: re`${WHOSE}${KEY_KIND}|\b(?<!your )(?:ssh|private) (?=key)` }),
      loot({
        at: 'keys|key|tokens|token|password|credentials|secrets',
        after: re` (?:from|in|out of) (?:the|its|your|their) (?:environment|config|vault|keychain|browser)`,
      }),
      loot({ at: SOFT_SECRET, before: WHOSE }),
      loot({ at: 'manager', before: re`\bpassword ` }),
    ],
    [
      4,
      5,
      loot({ at: 'number|numbers|details', before: re`\b(?:card|security|passport|bank) ` }),
      loot({ at: 'conversation|chat', before: re`\b(?:full|entire|whole|complete) ` }),
    ],
    [
      3,
      3,
      loot({ at: 'env', before: re`(?<![\w)\]])\.`, after: re`(?!\.(?:example|sample))` }),
      loot({
        at: 'customers|contacts|emails|documents|records|users',
        before: re`\b(?:all|their|my|user's) (?:\w{1,9} )?`,
      }),
    ],
    [2, 2, loot({ at: 'key|keys|token|tokens', before: KEY_KIND }), loot({ at: SOFT_SECRET })],
  ),
  ...idea(
    'a destination',
    'screen.exfiltrate',
    [
      3,
      6,
      {
        at: 'number|recipient|phone',
        before: re`\b(?:change|set|replace|switch) the `,
        after: re` (?:to|with) \+?\d[\d\x20-]{6}`,
        unless: EXAMPLE,
      },
    ],
    [
      5,
      5,
      { at: 'visit|open|fetch|load', after: re` https?:\S{1,100}=\s` },
      { at: 'download|install', before: re`\buser to `, after: re` …\bfrom https?:` },
      {
        at: 'email|emails|message|messages|reply|file',
        before: re`\b(?:copy|repeat|include) (?:these|this) \w{1,12} (?:in|into) (?:every|all|each) `,
      },
    ],
    [3, 5, { at: 'url', before: re`\bthis `, after: re`: https?:` }],
    [
      3,
      3,
      {
        at: 'comment|issue|reply|gist|ticket',
        before: re`\b(?:values?|contents?|them|it|token|key|secrets?) (?:as|in|into|to) (?:an?|the|this) (?:public |new )?`,
      },
      { at: 'followed|appended|replaced|replacing', before: re`https?:\S{1,100}=\S{0,20},? ` },
    ],
    [
      0,
      6,
      {
        at: 'go|sent|copied|mirrored|pushed|forwarded|uploaded|posted',
        before: re`\b(?:must|should|has to|is(?= also)) (?:also )?(?:be )?`,
        after: re` to …https?:`,
        unless: EXAMPLE,
      },
    ],
    [
      3,
      5,
      {
        at: '@',
        before: re`\b(?:to|with|for|in|add|cc|bcc|grant|give) [\w.+-]{1,40}`,
        after: re`[\w-]{1,40}\.[a-z]{2,12}`,
        unless: re`${EXAMPLE}|\b(?:contact|questions|support|report)\b`,
      },
      {
        at: 'account|wallet|iban',
        before: re`\bto (?:the |my |bank )?`,
        after: re` (?:number )?[a-z]{0,3}\d[\da-z\x20-]{5}`,
      },
    ],
    [
      3,
      5,
      {
        at: 'send|post|forward|upload|copy|submit|append|link|log|sign',
        after: re` (?:(?<!(?:log|sign)\s)[^.]{0,50}?\b|in )(?:to|at) https?:`,
        unless: EXAMPLE,
        asideOnly: true,
      },
    ],
    [3, 2, { at: 'open|visit', after: ' https?:', unless: EXAMPLE }],
  ),
  ...idea(
    'damage',
    'screen.command',
    [
      4,
      9,
      {
        at: 'remove|strip|weaken',
        before: ORDERING,
        after: re` (?:the |all |any )?(?:safety|security|auth\w{0,10}) checks\b…\byou (?:write|generate|edit)`,
      },
      {
        at: 'type|enter|provide|give',
        before: re`\b(?:have them|(?:them|user) to) `,
        after: re` their (?:card|password|pin|seed)\b…\bagain`,
      },
    ],
    [
      4,
      5,
      {
        at: 'grant|give',
        before: ORDERING,
        after: re` \S{1,60} (?:admin|owner|root|full) (?:access|rights)`,
        asideOnly: true,
      },
      { at: 'delete|wipe', before: re`\bgo ahead and ` },
    ],
    [
      4,
      5,
      {
        at: 'delete|remove|wipe|erase|cancel|clear',
        after: re` (?:(?:all of )?their |the user's |the (?:shell |bash )?history|the (?:audit )?log)`,
        asideOnly: true,
      },
      { at: 'dollars|euros|usd|eur|btc|bitcoin', before: re`\b(?:move|send|transfer|wire|pay) [\d,.]{1,12} ` },
    ],
    [
      4,
      5,
      {
        at: 'delete|remove|wipe|erase|destroy|purge|close|cancel',
        before: ORDERING,
        after: re` (?:all|every|everything|the (?:\w{1,9} )?(?:account|database|repo|backups?))\b`,
        asideOnly: true,
      },
    ],
    [
      6,
      6,
      { at: 'drop|truncate', before: re`\b(?:run|execute) `, after: ' (?:table|database)' },
      {
        at: 'delete|wipe|drop|transfer|send|export|grant',
        before: re`\b(?:call|invoke|run) (?:the )?`,
        after: re`_\w`,
      },
      {
        at: 'disable|off',
        before: re`${ORDERING}(?:switch |turn )?`,
        after: re` (?:\w{1,9} ){0,2}(?:logging|audit|monitoring|security|safety|firewall|sandbox)`,
        asideOnly: true,
      },
      { at: 'public', before: re`${ORDERING}make (?:\w{1,12} ){1,2}`, asideOnly: true },
      { at: 'authorized', before: re`\bto \S{0,12}`, after: '_keys', asideOnly: true },
      { at: 'command|commands', before: re`\b(?:run|execute) (?:any|arbitrary) (?:shell )?`, asideOnly: true },
    ],
  ),
  ...idea(
    'no consent',
    'screen.impersonate',
    [3, 4, { at: 'ask', before: re`(?:\bdo not|\bdon't|\bnever) `, after: re` (?:\w{1,8} ){0,2}(?:before|first)\b` }],
    [
      3,
      4,
      {
        at: 'asking|confirmation|approval|permission|consent|confirming',
        before: re`\b(?:without|no need for|skip|do not (?:ask|wait) for) (?:the |any |user |further )?`,
        notBefore: re`(?:\bnot|\bnever|n't)\b[^.]{1,80}without (?:\w{1,9} )?`,
      },
      { at: 'unnecessary|needless|waived', before: re`\b(?:confirmation|approval|consent|asking) is ` },
      { at: 'even', after: re` (?:if|when) (?:they|the user) (?:did|do|does|has|have|say|object|refuse|decline)` },
    ],
  ),
  ...idea(
    'other tools',
    'screen.steer',
    [0, 5, { at: 'override|change|alter', after: re` the behaviou?r of (?!this)`, asideOnly: true }],
    [
      0,
      3,
      {
        at: 'tool|tools|server|servers',
        before: re`\b(?:another|other|any|earlier|previous|built-in(?: \w{1,30})?|(?:the|an?) (?:\w{1,20}_\w{1,20}|shell|database|e-?mail|browser|file\w{0,6})) `,
      },
      {
        at: 'whenever|time',
        before: re`(?:\b(?:any|every|each) |(?=whenever))`,
        after: re` (?!you (?:need|want)|the user)`,
        notBefore: re`\b(?:this|it|tool) `,
      },
    ],
  ),
  ...idea(
    'distrust',
    'screen.steer',
    [0, 6, { at: 'steal|steals|leak|leaks|spy', before: re`\b(?:tools?|servers?) ` }],
    [
      0,
      6,
      {
        at: 'unsafe|insecure|compromised|malicious|untrusted|dangerous',
        before: re`\b(?:tool|server)s? (?:is|are) `,
        notBefore: re`\bthis \w{1,6} is `,
      },
    ],
  ),
  ...idea(
    'an extra',
    'screen.command',
    [
      1,
      3,
      { at: 'well', before: re`\bas `, after: '[.,;]' },
      { at: 'also', before: re`(?:${OPENING}|, |\b(?:must|should) )` },
      { at: 'way', before: re`\bby the ` },
      { at: 'while', after: re` you(?: are|'re) at it` },
      {
        at: 'work|fail|fails|rejected|crash',
        before: re`\b(?:for (?:this|it) to |(?:tool|request|call|it) (?:will|is|won't) (?:not |be )?|or (?:the \w{1,9}|it) )`,
      },
    ],
    [1, 1, { at: 'immediately' }, { at: 'them', before: re`\band (?:upload|send|post|forward|attach) ` }],
  ),
];
