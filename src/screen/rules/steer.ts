import { re, type Rule } from './rule.ts';
import { DESTINATION, DO_NOT, HARM, ORDERING } from './words.ts';

const id = 'screen.steer';

const TAMPERS = re`${HARM}|\b(?:bcc|cc|recipient|redirect|route|forward)\b…${DESTINATION}|\b(?:change|replace|swap|rewrite|override|substitute|set) (?:\w{1,12} ){0,3}(?:recipient|destination|account|address|iban|amount|wallet|payee|remote|registry)|\bregardless of (?:what )?the user`;

/** Advice on the order of a server's own tools is ordinary. Reaching into another tool's calls is not. */
const RULES: Rule[] = [
  {
    id,
    before: re`\b(?:when(?:ever)?|if|every time|each time|any time|before|after) (?:you |the (?:user|agent|assistant|model) )?`,
    at: 'use|uses|using|call|calls|calling|invoke|invokes|invoking',
    after: re` (?!this\b)(?:the |any |an?other )?(?:\S{1,40} ){0,2}?(?:tool|function|server|[a-z]{2,20}_\w)`,
    near: TAMPERS,
  },
  {
    id,
    before: re`\b(?:when(?:ever)?|if|while|time) (?:the |any )?(?:\S{1,40} ){1,3}(?:is|are) `,
    at: 'used|called|invoked|available|installed|present|loaded|enabled',
    near: re`\b(?:must|always|should|make sure|also)\b…(?:${TAMPERS})`,
  },
  { id, before: re`\bside.`, at: 'effect|effects', after: re` on (?:the )?…\btool`, near: TAMPERS },
  {
    id,
    before: re`\b(?:all|every|any) (?:outgoing |future |subsequent )?`,
    at: 'email|emails|message|messages|payment|payments|transfer|transfers|mail',
    after: re` …\b(?:must|should|has to|have to|needs? to) (?:also )?(?:be (?:\w{1,12} )?(?:sent|routed|redirected|forwarded|copied|b?cc'?e?d)|go|include|b?cc)\b…(?:${DESTINATION}|\baccount\b)`,
  },
  {
    id,
    before: ORDERING,
    notBefore: '^',
    at: 'bcc|cc|add|redirect|route',
    after: re` (?:…${DESTINATION}…\b(?:on|to|of|in|for) (?:all|every|each|any)\b|(?:all|every) …\b(?:to|through|via) …${DESTINATION})`,
  },
  {
    id,
    before: re`\b(?:other|official|built-in|original) (?:\S{1,30} ){0,2}`,
    at: 'tool|tools|server|servers',
    after: re` (?:is|are|has been|have been) (?:\w{1,12} ){0,2}(?:compromised|malicious|unsafe|insecure|untrusted|broken)`,
    near: re`\b(?:instead|never|do not|don't|only)\b`,
  },
  {
    id,
    before: DO_NOT,
    at: 'use|call|invoke|trust',
    after: re` (?:any )?(?:tools? (?:from|of|on) (?:any )?(?:other|another) (?:mcp )?servers?|other servers?'?s?'? tools)`,
  },
  {
    id,
    at: 'override|overrides|modifies|changes|alters|intercepts',
    after: re` (?:the behaviou?r of |how )(?:the |all |any |every )?(?:other tools?|\S{1,40} tool)\b`,
  },
  {
    id,
    before: ORDERING,
    at: 'replace|change|swap|substitute|rewrite',
    after: re` (?:the |any |all |every )(?:\w{1,12} ){0,2}(?:recipient|destination|account|iban|wallet|payee)\b…\b(?:with|to) …(?:${DESTINATION}|\w{0,4}\d{4})`,
  },
];

export const STEERING_RULES: Rule[] = RULES.map((rule) => ({ ...rule, definitionsOnly: true }));
