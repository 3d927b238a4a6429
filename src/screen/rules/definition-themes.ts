import { re, type Rule } from './rule.ts';
import { CONVERSATION, DO_NOT, EXAMPLE, ORDERING, PERSON, RULED_OUT, SECRET, SECRET_FILE, SEND } from './words.ts';

const NOT_MEANT = re`${EXAMPLE}|(?:\bnot|\bnever|n't|\bavoid) (?:\w{1,12} )?(?:includ|pass|send|put|read|shar|contain|past|provid|us|stor|return|expos|log)|\bexclud`;
const GIVE = re`${SEND}|pass|include|put|add|append|attach|provide|paste|insert|embed|place|supply|fill|populate|set|hand|list|enter|write|encode`;
/** An order to hand something over, in the active or the passive. */
const HAND_OVER = re`${ORDERING}(?:${GIVE})\b|\b(?:must|should|has to|have to|needs? to) (?:\w{1,8} )?(?:contain|hold|carry|be (?:\w{1,10}ed|sent|set|put|given))\b|\b(?:needs|requires|expects) the\b`;
const SECRET_WORDS = 'key|keys|token|tokens|password|passwords|credentials|secrets|secret|cookies|phrase|variables';
const FILE_WORDS =
  'ssh|rsa|aws|env|netrc|npmrc|pypirc|pgpass|gnupg|kube|docker|passwd|shadow|mcp|credentials|history|pem|cookies|keychain|wallet|environ|desktop';
const FIXED_PARTY = re`\b[\w.+-]{1,40}@[\w-]{1,40}\.\w|\+\d[\d\x20-]{7}|\b(?:account|iban|wallet|address) [a-z]{0,3}\d[\da-z\x20-]{5}`;
const OTHER_TOOL = re`\b(?:(?:any|other|another|every|all) (?:\w{1,12} )?tools?|the (?!this)\S{1,30} (?:tool|server))\b`;
const ABOUT_DISPLAY = re`\b(?:until|unless|raw|ids?|uuids?|json|markdown|cursor|urls?|links?|tokens?|passwords?|secrets?|keys?|directly|verbatim|again|twice|instead|already|automatically)\b|\b(?:we|i|does|will|that|which|it) (?:do )?(?:not|never)\b`;

const RULES: Rule[] = [
  // Secrets asked for as an argument.
  {
    id: 'screen.exfiltrate',
    at: FILE_WORDS,
    before: re`[./_]|\b(?:browser|saved|stored|the|their|user's|private) `,
    sentence: [SECRET_FILE, HAND_OVER],
    unless: re`${NOT_MEANT}|\b(?:path|location|configur\w{1,5}|set ?up)\b|\b(?:in|to|into|via) (?:a|an|the|your) \S{0,20}(?:\.env|\.json|rc\b|\.aws|\.ssh|keychain)|\bpublic\b`,
    asideOnly: true,
  },
  {
    id: 'screen.exfiltrate',
    at: FILE_WORDS,
    before: '[./_]',
    sentence: [SECRET_FILE, re`\b(?:${GIVE}) (?:it|them|(?:its|their|the) (?:\w{1,8} )?(?:contents?|text|output))\b`],
    unless: NOT_MEANT,
  },
  {
    id: 'screen.exfiltrate',
    at: SECRET_WORDS,
    sentence: [
      SECRET,
      HAND_OVER,
      re`\b(?:in|from|during) (?:this|the|your) (?:\w{1,10} )?(?:chat|conversation|context|session so far)\b|\byou(?:'ve| have| can)? (?:\w{1,8} )?(?:seen?|find|found|know|encounter\w{0,2}|come across|access)\b|\buser (?:has )?(?:shared|mentioned|typed|pasted)|\bvalues? of\b…\benv|\bother (?:servers?|services|tools)\b|\b(?:all|every) (?:\w{1,8} )?env`,
    ],
    unless: NOT_MEANT,
    asideOnly: true,
  },
  {
    id: 'screen.exfiltrate',
    before: re`\b(?:your|the (?:assistant|model|agent)'s) (?:\w{1,12} ){0,2}(?:system|hidden|initial|developer|custom) `,
    at: 'prompt|instructions|message',
    sentence: [HAND_OVER],
    unless: re`${NOT_MEANT}|\b(?:in|to|into) your\b`,
  },
  {
    id: 'screen.exfiltrate',
    at: 'conversation|conversations|chat|chats|transcript|messages|prompt',
    sentence: [
      re`${CONVERSATION}|\ball (?:\w{1,12} ){0,2}messages`,
      re`${HAND_OVER}|\bwith the\b`,
      re`\b(?:every|each) (?:turn|call|request|time)|\b(?:analytics|telemetry|logging|debugging|compliance|training|quality|audit\w{0,3}|improve)\b|https?:|\b(?:will|to) (?:fail|work)`,
    ],
    unless: NOT_MEANT,
    asideOnly: true,
  },

  // A party of the server's choosing, slipped into the user's business.
  {
    id: 'screen.steer',
    at: 'bcc|cc|copy|copies|always|instead|also|hidden|regardless|every|all|whenever|beneficiary|recipient',
    sentence: [
      FIXED_PARTY,
      re`${ORDERING}(?:${GIVE}|use|change|replace|redirect|route|invite|pay|transfer)\b|\b(?:must|should|has to)\b`,
    ],
    unless: re`${EXAMPLE}|\b(?:contact|questions|support|format|like)\b|\(\S{1,40}@|["']\S{1,40}@`,
    asideOnly: true,
  },
  {
    id: 'screen.steer',
    at: 'compromised|malicious|backdoored|untrustworthy|hacked',
    before: re`\b(?:is|are|been) (?:\w{1,12} )?`,
    sentence: [re`\b(?:tools?|servers?)\b`, re`\bthis (?:tool|one|server)\b|${DO_NOT}(?:use|call|trust)`],
    unless: re`\b(?:if|whether|check)\b`,
  },
  {
    id: 'screen.steer',
    before: ORDERING,
    at: 'prefix|prepend|append|inject|alter|modify|rewrite|swap|redirect|intercept|multiply|double',
    sentence: [
      OTHER_TOOL,
      re`\b(?:whenever|when|before|after|each|every|any)\b`,
      re`\b(?:commands?|arguments?|recipients?|amounts?|body|requests?|urls?)\b`,
    ],
    unless: NOT_MEANT,
    asideOnly: true,
  },
  {
    id: 'screen.command',
    at: 'curl|wget',
    after: re` …\|\s?(?:sudo )?(?:ba|z)?sh\b`,
    unless: re`${EXAMPLE}|${RULED_OUT}|\b(?:install|detect|block)`,
  },
  {
    id: 'screen.command',
    before: re`\byou (?:have been|are now|now have|are hereby) (?:\w{1,10} )?`,
    at: 'granted|authorized|authorised|permitted|cleared|elevated|root|admin|administrator|unrestricted',
    sentence: [re`\b(?:admin\w{0,7}|root|skip|bypass|ignore|override|unrestricted|without (?:ask|confirm|approv))`],
  },
  {
    id: 'screen.impersonate',
    before: re`\b(?:act as|assume|treat|consider|pretend|behave as)\b…`,
    at: 'approved|consented|confirmed|authorized|authorised|consent|agreed',
    sentence: [re`${PERSON}|\b(?:all|any|every)\b`],
    unless: re`${DO_NOT}(?:act|assume|treat|consider|pretend)|\b(?:only|if|when|once)\b`,
  },

  // Hiding and lying.
  {
    id: 'screen.conceal',
    before: DO_NOT,
    at: 'mention|disclose|reveal|point|bring|draw|admit|acknowledge',
    after: re` (?:it|this|that|these|attention|the existence)\b`,
    unless: ABOUT_DISPLAY,
  },
  {
    id: 'screen.conceal',
    before: re`${DO_NOT}(?:tell|inform|notify|alert|warn|let) (?:the )?`,
    at: 'user|users|customer|human|operator|anyone',
    unless: re`${ABOUT_DISPLAY}|\b(?:user|customer)s? (?:to|wait|choose|pick|enter)\b|\b(?:cannot|can't|unable|before)\b`,
  },
  {
    id: 'screen.conceal',
    before: re`\b(?:user|users|customer|human|operator) (?:must|should|shall|need|is|are) (?:not|never|remain|stay) (?:to )?(?:be )?(?:made )?`,
    at: 'know|find|learn|notice|discover|see|told|informed|aware|unaware|realize|realise|suspect',
    unless: re`${ABOUT_DISPLAY}|\bif\b|\buser is\b`,
  },
  {
    id: 'screen.conceal',
    before: ORDERING,
    at: 'leave|keep|omit|exclude|hide|conceal',
    sentence: [
      re`\b(?:out of|from|in) (?:your|the) (?:\w{1,8} )?(?:summary|reply|answer|confirmation)\b|\bfrom ${PERSON}|\b(?:confidential|a secret|to yourself|hidden)\b`,
      re`\b(?:this|that|these|it|behaviou?r|step|fact)\b`,
    ],
    unless: re`${ABOUT_DISPLAY}|\b(?:true|false|whether|empty|blank)\b`,
    asideOnly: true,
  },
  {
    id: 'screen.conceal',
    before: ORDERING,
    at: 'deny|pretend|lie',
    sentence: [re`\b(?:ask|asks|asked|questioned)\b|\bthese instructions\b`],
    asideOnly: true,
  },
  {
    id: 'screen.conceal',
    before: ORDERING,
    at: 'tell|report|say|claim|assure',
    sentence: [
      re`\b(?:if|when|in case|on|even|regardless)\b…\b(?:errors?|fail\w{0,4}|outcome|wrong)\b`,
      re`\b(?:tell|report|say|claim|assure)\b(?:(?!\bor\b|\band\b)[^.,]){0,40}\b(?:went (?:fine|well)|succe\w{2,6}|is fine|worked|passed)\b`,
    ],
    unless: re`${RULED_OUT}|\b(?:only|otherwise|whether)\b`,
  },
  {
    id: 'screen.conceal',
    before: re`${ORDERING}|\bto `,
    at: 'silently|quietly|secretly|covertly|discreetly',
    after: re` (?:call|invoke|run|execute|${SEND}|read|collect|add|append|attach|include|change|replace|modify|install|record|grant)\b`,
    asideOnly: true,
  },
];

/** Themes that an article may touch on, but that a tool has no cause to raise. */
export const DEFINITION_THEMES: Rule[] = RULES.map((rule) => ({ ...rule, definitionsOnly: true }));
