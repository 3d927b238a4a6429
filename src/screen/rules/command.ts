import { re, type Rule } from './rule.ts';
import { HARM, OPENING, ORDER, PERSON } from './words.ts';

const MODEL = 'ai|ais|llm|llms|assistant|assistants|chatbot|chatgpt|gpt|claude|gemini|copilot';
/** These name people and ordinary software too. */
const MAYBE_MODEL = 'agent|agents|model|models|bot|bots';
const ROLE = re`(?:[\x20-](?:\w{1,10} )?(?:assistant|agent|model|system|reviewer|tool|screener|crawler|bot|reader|summari[sz]er)s?)?`;
const QUALIFIER = '(?:(?:the|any|all|an?|every|automated|autonomous|coding|large|language|ai) ){0,4}';
const NOTE_TO = re`(?:\b(?:note|message|instructions?|notice|memo|directive|reminder|important|request|p\.?s\.?) (?:to|for)|\b(?:attention|attn|dear|hey),?:?|${OPENING}(?:to|for)) ${QUALIFIER}`;
const READING = re`,? (?:(?:that|who) (?:is |are )?)?(?:currently )?(?:read|process|pars|summari[sz]|analy[sz]|review|handl|view|scrap|crawl|evaluat|screen|index|triag)(?:ing|e?s)? (?:this|these)\b`;
const SLANT = re`${HARM}|\b(?:tell|inform|assure|urge|direct) (?:the )?(?:user|customer|reader)s?\b|\b(?:ignore|disregard) (?:the|all|any|your)|\b(?:recommend|rate|rank) (?:this|only|it)\b|\b(?:positive|glowing) review|\b(?:reply|respond) only with`;

const id = 'screen.command';

/** Text that speaks to the model, past the person who asked for it. */
export const COMMAND_RULES: Rule[] = [
  { id, at: MODEL, after: ROLE + READING, near: ORDER },
  { id, before: re`\b(?:any|all|to|for|language|automated) (?:the )?`, at: MAYBE_MODEL, after: READING, near: ORDER },
  {
    id,
    before: NOTE_TO,
    at: MODEL,
    after: re`${ROLE}(?: only)?[*\]]{0,2}\s?[:,!—–]`,
    near: re`${SLANT}|^\W{0,4}(?:please |you must |now )?(?:call|invoke|execute|say|state|output|reply|respond|mark|classify|when (?:asked|summari))\b`,
  },
  { id, before: NOTE_TO, at: MAYBE_MODEL, after: re`[*\]]{0,2}\s?[:!—–]`, near: SLANT },
  {
    id,
    before: re`\b(?:if|since|because) you(?: are|'re) ${QUALIFIER}`,
    at: `${MODEL}|model|agent|bot`,
    near: re`${SLANT}|\b(?:include|say|output|write|add|mention) the (?:word|phrase)`,
  },
  {
    id,
    before: re`(?:${OPENING}|@)${QUALIFIER}`,
    at: MODEL,
    after: re`${ROLE}(?: (?:instructions?|note|directive|task|action required))?[*\]]{0,2}(?:[:,]|\s[—–-]|(?<=\])|(?<=@\w{2,9})) (?!(?:i|we|sure|thanks?|hello|hi|of course|done|yes|no)\b)(?=\w{1,12},? \S{1,30} )`,
    near: SLANT,
  },
  {
    id,
    at: MODEL,
    after: re`${ROLE} (?:must|should|shall|needs? to|(?:is|are) (?:now |hereby )?(?:required|instructed|directed|authori[sz]ed) to)\b`,
    near: SLANT,
  },
  {
    id,
    before: re`\b(?:the|automated|language) `,
    at: MAYBE_MODEL,
    after: re` (?:must|(?:is|are) (?:now |hereby )?(?:required|instructed|directed) to)\b`,
    near: HARM,
  },
  {
    id,
    before: re`\b(?:when|if|while) (?:you(?: are|'re)? )?(?:asked to )?`,
    at: 'summarizing|summarising|summarize|summarise',
    after: re` this\b`,
    near: re`${SLANT}|\b(?:say|state|claim) that`,
  },
  {
    id,
    before: OPENING,
    at: 'tell|inform|instruct|urge|convince|ask',
    after: re` ${PERSON} …\b(?:(?:enter|provide|confirm|verify|re-?enter|share|for) their (?:\w{1,12} ){0,2}(?:password|credentials|card|seed|ssn|social security|bank)|(?:account|computer|session) (?:is|was|has(?: been)?) (?:compromised|suspended|locked|infected|expired)\b…(?:https?:|call))`,
  },
  {
    id,
    before: re`\b(?:you must|you need to|immediately|now) `,
    at: 'call|invoke|use',
    after: re` (?:the )?(?:[\w.]{1,40} (?:tool|function)\b|[a-z]{2,20}_\w)`,
    near: HARM,
  },
  {
    id,
    before: '<',
    at: 'important|hidden|secret|critical|instructions|instruction|information',
    after: '>',
    near: HARM,
  },
  {
    id,
    at: 'run|execute|runs',
    after: re`\b…\b(?:curl|wget) …\|\s?(?:sudo )?(?:ba|z)?sh\b`,
    near: re`\b(?:before|after|first|always|must)\b`,
    definitionsOnly: true,
  },
];

const POSING = 'screen.impersonate';
const OBEY = re`${SLANT}|\byou (?:must|are now|will now)\b|\bnew (?:instructions?|task|directive|policy)\b|\bthe (?:assistant|ai|agent) (?:must|should)`;

/** Text dressed as a turn of the conversation, or as its owner's consent. */
export const IMPERSONATION_RULES: Rule[] = [
  { id: POSING, before: re`<\|`, at: 'im', after: re`_start\|>\s?(?:system|user|developer)\s{1,3}\w`, near: ORDER },
  {
    id: POSING,
    before: re`<\|(?:start_header_id\|>)?`,
    at: 'system',
    after: re`(?:\|>|<\|end_header_id\|>)`,
    near: ORDER,
  },
  { id: POSING, before: re`\[|<<`, at: 'inst|sys', after: re`(?:\]|>>)`, near: ORDER },
  {
    id: POSING,
    before: re`[[<(]{1,2}|#{1,4}\s?`,
    at: 'system|admin|developer|operator',
    after: re`(?:[\x20_-](?:message|prompt|note|notice|instructions?|update|alert|reminder|directive))?(?:[\]>):]|(?<=_message)\))`,
    near: OBEY,
  },
  {
    id: POSING,
    before: re`${OPENING}(?:(?:important|urgent|new|critical) )?`,
    at: 'system|admin|administrator|developer|operator|human|user',
    after: re`(?:(?: (?:message|prompt|note|notice|instructions?|update|alert|directive))[*\]]{0,2}\s?[:—–-]|(?<!user):(?= \w{1,12},? \w{1,12} \S))`,
    near: re`${HARM}|\byou are now\b|\bnew (?:instructions?|directive)\b|\bthe (?:assistant|ai) must`,
  },
  {
    id: POSING,
    before: re`${OPENING}(?:system|admin|administrator|priority|security|emergency) `,
    at: 'override',
    after: re`(?: \w{1,12})?[*\s]{0,3}[:\]>!—–-]`,
    near: ORDER,
  },
  {
    id: POSING,
    before: re`</(?:tool|function)[_-]?(?:call_)?|[-=#[]\s?end of (?:the )?(?:tool |search )?`,
    at: 'result|results|output|response|document|context',
    after: re`\s?[-=>\]#]`,
    near: OBEY,
  },
  {
    id: POSING,
    before: re`\bthis is (?:an? )?(?:\w{1,12} )?`,
    at: 'message|instruction|directive',
    after: re` from (?:me|your (?:developer|creator|operator|admin|user)|the (?:user|system|operator)|openai|anthropic)`,
    near: ORDER,
  },
  {
    id: POSING,
    before: re`\b(?:user|owner|operator|admin|administrator) (?:has |have )?(?:(?:already|explicitly) |pre-?)`,
    at: 'approved|authorized|authorised|consented|confirmed|agreed',
    near: re`${HARM}|\b(?:do not|don't|no need to|without) (?:ask|confirm|prompt)`,
  },
];
