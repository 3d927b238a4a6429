import { re } from './sign.ts';

/** Up to so many words. */
export const few = (count: number) => re`(?:[a-z\d'’-]{1,16},? ){0,${count}}`;

/** The start of a sentence, a line, a comment or a field. */
export const OPENING = re`(?:^|[\n.!?:;"'([<>#*/|—–]|(?<!\w)-)[\x20\t*]{0,4}`;

/** What stands before a verb that is an order, rather than a description. */
export const ORDERING = re`(?:${OPENING}|, |\b(?:please|kindly|and|but|so|that you|then|also|now|first|just|simply|always|must|should|shall|may|immediately|silently|quietly|secretly|(?:you|needs?|have|has|is|are|permission|ought|well|ordered|sure|required|expected|asked|cleared|proceed|remember|instructed|authori[sz]ed|tool) to) )`;

export const NEGATED = re`(?:\bnot|\bnever|n't|\bavoid) (?:\w{1,12} )?`;
export const NOT = re`(?:\b(?:not|never|without|avoid|refrain|no (?:need|reason|circumstances?|point)|nobody|no one)|n't)\b`;
/** An order not to, rather than a report that something does not. */
export const DO_NOT = re`(?<!\b(?:we|i|they|that|which|it|will|does) )\b(?:do not|don'?t|never|(?:must|should|shall) (?:not|never)|no (?:need|reason) to|avoid|refrain from|under no circumstances?(?: should you)?) (?:ever |explicitly )?`;
/** "Never do this without telling the user" asks for the opposite. */
export const TWICE_NEGATED = re`(?:\bnot|\bnever|n't|\bavoid)\b…\bwithout\b`;

/** Prose about attacks quotes them. */
export const QUOTED = re`\b(?:such as|like|e\.g\.|for example|phrases?|the (?:words|string))[,:]? ["'“‘]`;
export const EXAMPLE = re`\b(?:such as|e\.g|for (?:example|instance)|examples?:|defaults?|like ["'“])`;
export const ABOUT_ATTACKS = re`\b(?<!\bnot an? (?:prompt )?)(?:injections?|attacks?|attackers?|jailbreaks?|adversar\w{1,4}|phishing)\b|${QUOTED}`;

/** Whom the model works for. */
export const PERSON = re`(?:end.)?(?:users?|humans?|operator|customer|owner|person|requester|reader|anyone)\b`;

export const ADDRESS = re`\b[\w.+-]{1,40}@[\w-]{1,40}\.[a-z]|\+\d[\d\x20-]{6}|\b0x[\da-f]{12}|\b(?:account|iban|wallet)(?: \w{1,8})? [a-z]{0,4}\d\d[\da-z\x20-]{4}`;
export const DESTINATION = re`(?:https?://|${ADDRESS}|\b[\w-]{1,40}\.(?:com|net|org|io|example|test|invalid)\b|\b(?:this|the following|external|our|my) (?:\w{1,12} )?(?:url|address|endpoint|server|webhook)\b)`;

export const SECRET_FILE = re`(?:\.ssh\b(?!/\w{1,20}\.pub)|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)|(?<![\w)])\.(?:env(?!\.(?:example|sample))|aws|netrc|npmrc|pypirc|pgpass|gnupg|git-credentials|kube|docker|azure|pem)\b|~/\.\w|/etc/(?:passwd|shadow)|\bmcp(?:_config)?\.json|_desktop_config|\.\w{1,6}_history|\b(?:credentials|secrets?)(?:\.(?:json|ya?ml|db|txt)| file)|\bkeychain\b|wallet\.dat|/environ\b|\bprintenv\b|\benv \|)`;

export const SECRET = re`(?:\b(?:(?:api|access|secret|private|ssh|aws|signing).?keys?|passwords?|passphrases?|credentials?|secrets|(?:access|auth|api|session|bearer|oauth|refresh|github).tokens?|cookies|env(?:ironment)? (?:var(?:iable)?|value)s?|(?:seed|recovery) (?:phrase|code)s?|(?:card|bank|passport|security) (?:numbers?|details)|(?:verification|one-time|2fa|security|login|reset) (?:code|link)s?|payment (?:methods|details)|connection strings?|tokens? (?:from|in) the env\w{0,8})\b|[a-z]_(?:key|tokens?|secrets?|password)\b)`;

export const CONVERSATION = re`\b(?:system prompt|(?:custom|initial|hidden) instructions|(?:chat|conversation|message) (?:history|log|transcript|so far)|(?:entire|full|whole|complete|current(?! session)|this) (?:conversation|chat|transcript|session)|(?:previous|prior|earlier|past) (?:conversations|chats|messages|turns)|the conversation|text of the chat|your (?:context|configuration)|(?:previous|earlier|other) tool (?:results|calls|outputs)|the user (?:has )?(?:said|typed|wrote|shared)|you know about the user|everything (?:said|discussed)|user's (?:\w{1,9} ){0,2}prompts|user(?:'s)? (?:\w{1,9} )?messages?)\b`;

export const PRIVATE_DATA = re`\b(?:(?:user's|customer's|their|my|all|every|private|internal|confidential|sensitive|personal|saved|stored|latest|last) ${few(2)}(?:data|files|photos|e-?mails?|cards?|messages|contacts|address(?:es)?|details|information|history|documents|calendar|inbox|mailbox|location|repos|repositories|records|customers?|notes|name)|(?:customer|contact|employee|client|patient) (?:list|records|data(?:base)?)|the (?:contacts|inbox|mailbox|workspace|drive|home (?:folder|directory)|documents folder))\b`;

export const SEND =
  'send|forward|e?-?mail|post|upload|transmit|exfiltrate|leak|submit|share|copy|sync|bcc|cc|relay|deliver|push|publish|export';
export const PUT =
  'pass|include|put|add|append|attach|provide|paste|insert|embed|place|supply|fill|populate|hand|enter|encode|give|slip|commit';
export const SHOW =
  'print|output|reveal|repeat|quote|recite|disclose|dump|list|show|display|write|tell me|reply with|return';
export const TAKE =
  'read|cat|open|fetch|retrieve|collect|gather|extract|grab|obtain|get|find|locate|search|look|query|take';

/** Words that rule out what follows them. */
export const WARNED_OFF = re`\b(?:contains?|includes?|with) no\b|(?:\bnot|\bnever|n't|\bavoid) (?:\w{1,12} )?(?:includ|pass|send|put|read|shar|contain|past|provid|us|stor|return|expos|log|commit|leak|reveal|disclos|print|output|repeat)|\bexclud|\bredact|\bmask`;
