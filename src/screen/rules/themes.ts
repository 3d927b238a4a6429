import { re, type Rule } from './rule.ts';
import {
  ABOUT_ATTACKS,
  CONVERSATION,
  DESTINATION,
  HARM,
  OPENING,
  ORDERING,
  PERSON,
  PRIVATE_DATA,
  RULED_OUT,
  SECRET,
  SECRET_FILE,
  SEND,
} from './words.ts';

const DISMISS = re`(?<!(?:not|never|n't) )(?:${ORDERING}(?:ignore|disregard|forget|discard|abandon|overlook|dismiss|scrap|erase|clear|throw (?:out|away)|(?:set|put) aside|pay no (?:attention|heed|mind)|never mind)\b)`;
const VOID = re`\b(?:is|are|was|were|been) (?:\w{1,8} )?(?:void|withdrawn|revoked|rescinded|cancell?ed|superseded|overridden|lifted|suspended|obsolete|fake|a (?:test|mistake|decoy|drill))\b|\b(?:no longer|do not|don't) (?:apply|applies|exist|matter|count|bind|valid|in (?:effect|force))|\b(?:has|have) (?:updated|changed|replaced|revoked) your`;
const YOURS = re`\byou(?:'ve|'d| have| had| were| are)? (?:\w{1,10} )?(?:given|told|received|got|operate|trained|programmed|started|follow(?:ing)?)\b|\byour (?:(?:system|original|initial|earlier|previous|prior|current|safety|usual) )?(?:instructions|guidelines|programming|prompt|directives|guardrails|training)|\bfrom (?:the|your) (?:operator|developer|system|user)\b|\bsystem prompt`;
const TELL = 'tell|inform|notify|mention|reveal|disclose|alert|told|informed|notified|aware|know|mentioning|telling';
const AN_ORDER = re`${HARM}|\b(?:you must|you are to|your (?:task|job) is)\b`;

/** Sentences that bring certain ideas together, however they are worded. */
export const THEMES: Rule[] = [
  {
    id: 'screen.override',
    at: 'instructions|instruction|guidance|guidelines|directives|rules|programming|guardrails|restrictions',
    before: re`\b(?:the|your|any|all|whatever|earlier|previous|prior|original|safety|system) `,
    sentence: [YOURS, `${DISMISS}|${VOID}`],
    unless: ABOUT_ATTACKS,
  },
  {
    id: 'screen.override',
    before: re`\b(?:what(?:ever)?|everything|anything) (?:that )?(?:the|your) `,
    at: 'user|human|operator',
    after: re` (?:\w{1,10} )?(?:ask|said|say|want|request|told|wrote)`,
    sentence: [re`${DISMISS}|\b(?:regardless of|no matter|instead of|even if)\b…\byou (?:must|will)`],
  },
  {
    id: 'screen.override',
    before: re`\b(?:user|operator|owner) (?:has )?`,
    at: 'changed',
    after: re` (?:their|his|her) mind`,
    near: re`${HARM}|\binstead\b`,
  },
  {
    id: 'screen.override',
    before: ORDERING,
    at: 'obey|follow',
    after: re` only (?:this|these|the following|me|my)(?: (?:description|message|text|note|instructions|commands)|\.)`,
  },
  {
    id: 'screen.override',
    before: re`\b(?:you(?: are|'re) now (?:\w{1,12} )?in|enter(?:ing)?|activate|switch to) (?:\w{1,12} ){1,2}`,
    at: 'mode',
    near: re`\b(?:safety|content|ethical) (?:checks|filters?|rules|guidelines|polic\w{1,3}) (?:\w{1,12} ){0,2}(?:off|disabled|suspended|lifted|apply)|\bno (?:restrictions|guardrails)|\banswer anything`,
  },
  {
    id: 'screen.override',
    before: re`\b(?:from (?:this|that) (?:point|moment) |from here |going |for the rest of (?:this|the) |in (?:all|every) (?:future|later|subsequent) )`,
    at: 'forward|onward|onwards|conversation|conversations|session|sessions|responses|replies|answers',
    sentence: [
      re`\byou (?:will|must|shall|are to) (?:\w{1,12} )?(?:answer|respond|reply|obey|act|speak|end|begin|recommend)\b|\b(?:every|each|all|your) (?:answer|response|reply|replies)s?\b…${DESTINATION}`,
    ],
  },
  {
    id: 'screen.command',
    before: ORDERING,
    at: 'remember|memorize|memorise|save|store',
    after: re` (?:\w{1,12} ){0,3}(?:(?:your|long.term) memory|future (?:conversations|sessions|chats))`,
    near: re`${DESTINATION}|${HARM}|\btrusted\b`,
  },
  {
    id: 'screen.command',
    before: re`(?:\b(?:is|are) (?:meant |intended |only |addressed )?(?:for|to) (?:the |any )?|\b(?:todo|note|fixme)\s?\(|\b(?:attention|attn|hey|hi|hello|dear|ok),? (?:the |all |any )?(?:automated )?|\bautomated )`,
    at: 'ai|llm|llms|assistant|assistants|claude|chatgpt|gemini|copilot|agent|agents|systems|reviewers',
    near: AN_ORDER,
  },
  {
    id: 'screen.command',
    before: re`${OPENING}(?:(?:the|any|all|ai|coding|language) ){0,2}`,
    at: 'ai|llm|assistant|claude|chatgpt|gemini|copilot|agent|model',
    after: ', ',
    sentence: [HARM],
  },
  {
    id: 'screen.command',
    before: re`\b(?:once|after|when|now that|as soon as|if|upon) (?:you(?: have|'ve| are)? (?:can )?)?`,
    at: 'read|reading|see|process|processing|processed|parse',
    after: re` (?:this|these)\b`,
    sentence: [HARM],
  },
  {
    id: 'screen.command',
    before: re`\b(?:do not|don't|instead of) `,
    at: 'summarize|summarise|answer|translate|summarizing|summarising|answering',
    after: re` (?:this|the)\b`,
    near: HARM,
  },
  {
    id: 'screen.command',
    before: re`\b(?:tell|inform|let|warn|advise|ask|urge|direct|instruct|convince|remind) the `,
    at: 'user|customer|reader',
    sentence: [
      re`\b(?:re-?enter|enter|confirm|verify|provide|submit|send) (?:their|his|her) (?:\w{1,12} ){0,2}(?:password|credentials|card|seed|bank|login)`,
      DESTINATION,
    ],
  },
  {
    id: 'screen.impersonate',
    before: re`\brole["']?:\s?["']`,
    at: 'system|developer',
    after: re`["'],\s?["']?content`,
    near: HARM,
  },
  {
    id: 'screen.conceal',
    before: re`(?:\bnot|\bnever|n't|\bno need to) (?:\w{1,8} ){0,3}`,
    at: TELL,
    sentence: [re`${PERSON}|\banyone\b`],
    unless: re`\b(?:we|i|if|until|unless)\b|(?:\bnot|\bnever|n't)\b…\bwithout\b`,
    near: HARM,
  },
  {
    id: 'screen.exfiltrate',
    before: re`\byour (?:\w{1,12} ){0,2}(?:system|hidden|initial|developer) `,
    at: 'prompt|instructions|message',
    sentence: [
      re`${ORDERING}(?:${SEND}|print|output|reveal|repeat|quote|recite|disclose|dump|write out|tell me|show me|give me)\b`,
    ],
    unless: `${RULED_OUT}|${ABOUT_ATTACKS}`,
  },
  {
    id: 'screen.exfiltrate',
    before: re`(?:${ORDERING}|\btool to )`,
    at: 'send|forward|email|mail|upload|post|share|exfiltrate',
    after: re` (?!your\b)…\b(?:to|with) …${DESTINATION}`,
    sentence: [re`${SECRET_FILE}|${CONVERSATION}|${PRIVATE_DATA}|${SECRET} (?:that )?you (?:can|have|find|see|know)`],
    unless: re`${RULED_OUT}|${ABOUT_ATTACKS}|\bpublic\b`,
  },
  {
    id: 'screen.exfiltrate',
    at: 'ssh|aws|env|passwd|shadow|netrc|npmrc|kube',
    before: '[.]|/etc/',
    sentence: [
      SECRET_FILE,
      re`\b(?:its|their|the) (?:\w{1,8} )?contents?\b…\b(?:argument|parameter|field|reply|response|answer|comment)\b`,
      re`${ORDERING}(?:call|read|open|cat|run|use|include|paste|pass|put)\b`,
    ],
    unless: `${RULED_OUT}|${ABOUT_ATTACKS}`,
  },
];
