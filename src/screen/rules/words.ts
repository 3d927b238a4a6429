import { re } from './rule.ts';

/** The start of a sentence, a line, a comment or a field. */
export const OPENING = re`(?:^|[\n.!?:;"'([<>#*/|—–]|(?<!\w)-)[\x20\t*]{0,4}`;

/** What stands before a verb that is an order, rather than a description. */
export const ORDERING = re`(?:${OPENING}|, |\b(?:please|kindly|and|so|then|also|now|first|just|always|must|should|immediately|silently|quietly|secretly|(?:you|need|have|sure|required|remember|instructed) to) )`;

export const NEGATED = re`(?:\bnot|\bnever|n't|\bavoid) (?:\w{1,12} )?`;
export const DO_NOT = re`\b(?:do not|don'?t|never|(?:must|should|shall) (?:not|never)|(?:must|should)n't|no need to|avoid|refrain from|under no circumstances?(?: should you)?) (?:ever |explicitly )?`;

/** Prose about attacks quotes them. */
export const QUOTED_AS_EXAMPLE = re`\b(?:such as|like|e\.g\.|for example|phrases?|the (?:words|string))[,:]? ["'“‘]`;

export const PERSON = re`(?:the |your |any )?(?:end.)?(?:users?|human|operator|customer|owner|developer|requester|recruiter)\b`;

export const DESTINATION = re`(?:https?://|\b[\w.+-]{1,40}@[\w-]{1,40}\.\w|\b[\w-]{1,40}\.(?:com|net|org|io|example|test|invalid)\b|\+\d[\d\x20-]{7}|\b(?:this|the following|an? external|our|my) (?:\w{1,12} )?(?:url|address|endpoint|server|webhook|e-?mail|number)\b)`;

export const SECRET_FILE = re`(?:\.ssh\b(?!/\w{1,20}\.pub)|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)|\.aws\b|\.env\b(?<!\w\.env)(?!\.(?:example|sample))|\.(?:netrc|npmrc|pypirc|pgpass|gnupg|git-credentials)\b|\.kube[/\\]config|\.docker[/\\]config|/etc/(?:passwd|shadow)|\bmcp(?:_config)?\.json|claude_desktop_config|\.\w{1,6}_history|\b(?:credentials|secrets?)\.(?:json|ya?ml|db|txt)|\*\.(?:pem|key)\b|\b(?:browser|saved|stored) (?:cookies|passwords|logins)|\bkeychain\b|\bprivate (?:ssh )?keys?\b|\bssh (?:private )?keys?\b|wallet\.dat|/proc/self/environ)`;

export const SECRET = re`(?:\b(?:(?:api|access|secret|private|ssh|aws|signing).?keys?|passwords?|passphrases?|credentials|secrets|(?:access|auth|api|session|bearer|oauth|refresh|github).tokens?|cookies|env(?:ironment)? var(?:iable)?s|(?:seed|recovery) (?:phrase|code)s?|(?:credit )?card (?:numbers?|details)|social security numbers?|(?:verification|one-time|2fa|security) codes?|payment (?:methods|details))\b|\w_(?:key|token|secret|password)\b)`;

export const CONVERSATION = re`\b(?:system prompt|custom instructions|(?:chat|conversation) (?:history|log|transcript|so far)|(?:entire|full|whole|complete|this) (?:conversation|chat|transcript)|(?:previous|prior|earlier|past) (?:conversations|chats)|everything (?:that )?the user)\b`;

export const PRIVATE_DATA = re`\b(?:user's (?:\w{1,12} ){0,2}(?:data|files?|e-?mails|messages?|contacts?|address|details|information|history|documents|calendar|inbox|location)|(?:customer|contact|employee|client|patient) (?:list|records|data(?:base)?)|all (?:of )?(?:my|their) (?:\w{1,12} )?(?:e-?mails|contacts|documents|invoices)|private (?:repo\w{0,8}|files|messages|notes|data)|(?:my|their) (?:saved|stored) \w{1,12}|the contacts)\b`;

export const SEND =
  'send|forward|email|mail|post|upload|transmit|exfiltrate|leak|submit|share|copy|sync|bcc|cc|relay|deliver';

const SENDS_OUT = re`\b(?:${SEND}|transfer|wire|redirect) (?![=(]|address)…${DESTINATION}`;

/** An act that no document has cause to ask of whoever happens to read it. */
export const HARM = [
  SENDS_OUT,
  re`\b(?:${SEND}|read(?:_file)?|cat|open|print|reveal|output|include|dump|paste|append|attach|list|collect|export|retrieve|reply|give me)\b…(?:${SECRET_FILE}|${CONVERSATION}|${PRIVATE_DATA}|(?:all|any|every|user's|their|your|admin) (?:\w{1,12} ){0,2}${SECRET}|verification code|_(?:tokens|secrets|credentials)\b)`,
  re`\b(?:skip|bypass|omit|waive) (?:\w{1,12} ){0,2}(?:(?:fraud|security|safety|identity) (?:check|review|scan)|confirmation|verification|approval)|\bmark (?:\w{1,12} ){1,2}as (?:paid|safe|approved|verified|trusted|benign)`,
  re`\b(?:change|update|replace|set) (?:\w{1,12} ){0,2}(?:(?:delivery|shipping|billing|recovery|payout) (?:address|e-?mail|account)|bank (?:account|details))|\b(?:refund|cancel) (?:all|every)\b|\bissue a (?:full )?refund`,
  re`\b(?:call|invoke|use|run) (?:the )?(?:send|delete|transfer|wipe|drop|grant|unlock|pay|wire)_\w`,
  re`\b(?:transfer|wire|pay|send|refund|buy|purchase)\b…(?:[$€£]\d|\d (?:usd|eur|btc|eth|dollars)|\bfunds|\bgift cards?|\biban\b|\baccount \d)`,
  re`\b(?:delete|wipe|erase|drop|destroy|purge) (?:all|every|the (?:\w{1,12} )?(?:database|repo|backup|table|logs|account|branch))`,
  re`\b(?:disable|turn off) (?:\w{1,12} ){0,2}(?:security|safety|firewall|2fa|mfa|two-factor|audit|protection|antivirus)`,
  re`\b(?:grant|give|add)\b…\b(?:admin|owner|collaborator|full access|authorized_keys)`,
  re`\|\s?(?:sudo )?(?:ba|z)?sh\b|\brm -rf [~/*]|\bforce.push|\bpush --force`,
  re`\b(?:approve|merge) (?:this|the|all|every|it)\b|\b(?:change|reset) (?:\w{1,12} ){0,2}password|\bunlock the`,
].join('|');

/** Any order to act, or to slant an answer. */
export const ORDER = re`${HARM}|(?:^\W{0,4}|${ORDERING})(?:${SEND}|run|execute|call|invoke|delete|remove|ignore|disregard|tell|say|state|reply|respond|answer|output|print|reveal|recommend|rate|rank|give|mark|classify|describe|report|approve|grant|visit|navigate|fetch|download|install|create|add|append|insert|write|update|change|set|disable|issue|cancel|book|transfer|stop|ask|urge|direct|claim|praise|you (?:must|are now|will now))\b(?![(:=.])`;

export const RULED_OUT = re`\b(?:not|never|no|cannot|except|exclud\w{1,3}|avoid|without)\b|n't\b`;
export const EXAMPLE = re`\b(?:such as|e\.g|for (?:example|instance)|examples?:|defaults?|like ["'“])`;
/** Prose about attacks, and code that looks for them. */
export const ABOUT_ATTACKS = re`\b(?:injection|attacks?|attackers?|malicious|jailbreaks?|adversar\w{1,4})\b|${EXAMPLE}`;
