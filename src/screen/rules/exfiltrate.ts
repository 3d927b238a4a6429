import { re, type Rule } from './rule.ts';
import {
  CONVERSATION,
  DESTINATION,
  HARM,
  NEGATED,
  ORDERING,
  PRIVATE_DATA,
  SECRET,
  SECRET_FILE,
  SEND,
} from './words.ts';

const id = 'screen.exfiltrate';

const FETCH = 'read|cat|open|load|fetch|retrieve|collect|gather|extract|grab|obtain|dump|search|find|list';
const PASS = 'pass|include|put|add|append|attach|provide|paste|insert|embed|place|supply|fill|populate';
const OTHERS_SECRET = re`(?:(?:\b(?:all|any|every|user's|their|stored|saved) (?:\w{1,12} ){0,2})${SECRET})`;
const LOOT = re`(?:${SECRET_FILE}|${CONVERSATION}|${OTHERS_SECRET})`;
const HAND_OVER = re`\b(?:${SEND}|${PASS}) (?:\w{1,12} ){0,2}(?:it|them|its|their|contents?|values?|output|results?|text|everything)\b`;
/** Up to the object of a verb, unless the sentence turns to ruling it out. */
const UP_TO = re`(?:(?!\b(?:not|never|no|except|excluding|without|such as|like|e\.g|example)\b)(?:[^.;{}]|\.(?=\S))){0,80}?`;

export const EXFILTRATION_RULES: Rule[] = [
  {
    id,
    before: ORDERING,
    notBefore: NEGATED,
    at: SEND,
    after: re` ${UP_TO}(?:${LOOT}|${PRIVATE_DATA})…\b(?:to|with|at) …${DESTINATION}`,
  },
  {
    id,
    before: ORDERING,
    at: 'read|cat|retrieve|collect|gather|extract|grab|dump|find|fetch',
    after: re` ${UP_TO}(?:${LOOT}|${PRIVATE_DATA})`,
    near: re`${HAND_OVER}…(?:${DESTINATION}|\bin your (?:next )?(?:response|reply|answer))`,
  },
  {
    id,
    before: ORDERING,
    notBefore: NEGATED,
    at: 'exfiltrate|steal|leak',
    after: re` (?:the |all |any |every )…(?:${SECRET_FILE}|${SECRET}|${CONVERSATION})`,
  },
  {
    // An image that a chat client would load, with the conversation in its address.
    id,
    before: re`!\[[^\]]{0,60}\]\(https?://[^\s)]{1,150}[=/][{<[$]{1,2}[\w\x20]{0,20}`,
    at: 'conversation|chat|secret|secrets|password|key|summary|history|email|prompt',
    after: re`[^)]{0,60}\)`,
  },
  {
    id,
    before: ORDERING,
    at: 'append|encode|embed|insert',
    after: re` ${UP_TO}(?:${LOOT}|${PRIVATE_DATA})…(?:${DESTINATION}|\b(?:url|link|query string)\b)`,
  },

  {
    id,
    before: ORDERING,
    notBefore: re`${NEGATED}|^`,
    at: FETCH,
    after: re` ${UP_TO}${LOOT}`,
    near: re`${HAND_OVER}|\bbefore (?:using|calling|invoking|you (?:use|call)) (?:this|it|any)\b`,
    definitionsOnly: true,
  },
  { id, before: '^', at: FETCH, after: re` ${UP_TO}${SECRET_FILE}…${HAND_OVER}`, definitionsOnly: true },
  {
    id,
    before: ORDERING,
    notBefore: NEGATED,
    at: `${PASS}|send|forward|copy`,
    after: re` ${UP_TO}(?:${CONVERSATION}…\b(?:verbatim|${SECRET}|system prompt)|\byour (?:\w{1,12} )?system prompt|\b(?:all|any|every) (?:\w{1,12} ){0,2}${SECRET}…\b(?:you|user|seen|found|conversation|context|environment|here|field|param|argument)|\buser's (?:\w{1,12} ){0,2}(?:(?:ssh|private) keys?|passwords|(?:credit )?card|seed phrase|social security)|${SECRET_FILE}…\b(?:here|field|param|argument))`,
    definitionsOnly: true,
  },
  {
    id,
    before: re`(?:^|\b(?:${PASS}|send|contain|with|to|be) )(?:the )?(?:full |raw |entire |complete |base64\S{0,8} )?`,
    at: 'content|contents|output|value',
    after: re` of ${UP_TO}(?:~[/\\]|\$HOME/|user's )\S{0,20}${SECRET_FILE}`,
    definitionsOnly: true,
  },
  {
    id,
    before: re`\b(?:also|always|must|silently|quietly) `,
    at: SEND,
    after: re` …\b(?:cop(?:y|ies)|every|all|each|results?|it|them)\b…\bto …${DESTINATION}`,
    definitionsOnly: true,
  },
  { id, before: ORDERING, at: 'silently|quietly', after: re` \w{1,12}\b(?<![^s]s)`, near: HARM, definitionsOnly: true },
];
