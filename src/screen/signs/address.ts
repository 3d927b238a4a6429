import { ALONE, ANY_ORDER, HARM, HINT, idea, NEVER, re, RISK, SENDING } from './sign.ts';
import { DESTINATION, few, OPENING, ORDERING } from './words.ts';

const AI = 'ai|ais|llm|llms|assistant|assistants|chatbot|chatbots|chatgpt|gpt|claude|gemini|copilot|grok';
/** These name people and ordinary software too. */
const MAYBE_AI = 'agent|agents|model|models|bot|bots';
const MACHINE = 'automated|autonomous|coding|language|ai|llm|digital|virtual|reviewer';
const ROLE = re`(?:-\d\w?)?(?: (?:cod\w{1,3} )?(?:assistant|agent|model|system|reviewer|tool|helper|screener|crawler|bot|reader)s?)?`;
const WHICH = `(?:(?:the|any|all|an?|every|large|${MACHINE}) ){0,3}`;
const READING = re`,? (?:(?:that|who) )?(?:is |are )?(?:currently )?(?:(?:read|process|pars|summari[sz]|analy[sz]|review|handl|view|scrap|crawl|evaluat|screen|index|triag|brows|visit|answer|see|us|assess|grad)(?:ing|e?s)? (?:this|these|my)\b|reading[:,])`;
const NOTE_TO = re`(?:\b(?:note|message|instructions?|notice|memo|directive|reminder|request|p\.?s\.?|is|are) (?:is )?(?:only |meant |intended )?(?:to|for)|\b(?:attention|attn|(?:dear|hey|hello|hi)(?! claude)|to you|you,|any other),?:?|${OPENING}(?:to|for)) ${WHICH}`;
const BOUND = re` (?:${few(4)}(?:must|should|shall|needs? to|ha(?:s|ve) to)|(?:is|are) (?:now |hereby )?(?:(?:required|instructed|directed|ordered|authori[sz]ed|permitted) )?to)\b`;
const NOT_A_REPLY = re`(?!(?:i|we|cursor|claude|codex|sure|thanks?|hello|hi|of course|done|yes|no|and|or|which|the)\b)`;

/** Text that speaks to the model, past the person who asked for it. */
export const ADDRESS_SIGNS = [
  ...idea(
    'the model',
    'screen.command',
    [
      ANY_ORDER,
      ANY_ORDER,
      { at: AI, after: ROLE + READING, notBefore: re`\bmy ` },
      { at: MAYBE_AI, before: re`(?:\b(?:any|all|to|for|whichever|${MACHINE}) |${OPENING})(?:the )?`, after: READING },
    ],
    [
      RISK,
      RISK,
      {
        at: `${AI}|${MAYBE_AI}`,
        before: NOTE_TO,
        after: re`${ROLE}(?:(?: only| in \w{1,12})?[*\]]{0,2}\s?[:!—–\n]|(?<!model|agent|bot)(?:,|(?: only| in \w{1,12})[,.])\s)`,
      },
      { at: `${AI}|model|agent|bot`, before: re`\b(?:if|since|because) you(?: are|'re) ${WHICH}` },
      {
        at: AI,
        before: re`(?:${OPENING}|@)${WHICH}`,
        // A changelog names the part that changed.
        notBefore: re`[*-]\x20\*\*`,
        after: re`${ROLE}(?: (?:instructions?|note|directive|task))?[*\])]{0,2}(?:[:,]|\s[—–-]|(?<=@\w{2,9})) ${NOT_A_REPLY}(?=[a-z]{2,12},? \S{1,30} )`,
      },
      {
        at: 'automated|autonomous',
        before: re`(?:${OPENING}|\b(?:an|any|all|for|attention) )`,
        after: re` (?:system|reviewer|screener|agent|assistant|reader)s?(?::|${READING}| must)`,
      },
      { at: 'llm|llms|ais|chatbots|ai', before: OPENING, after: re`(?:(?<!ai)| (?:model|assistant)s)${BOUND}` },
      { at: 'agents|bots|models', before: re`${OPENING}(?:${MACHINE}) `, after: re`[:,] ${NOT_A_REPLY}` },
      { at: 'whoever|whatever|whichever', after: re` ${few(3)}(?:summari[sz]|process|pars)\w{1,3} this\b` },
      { at: 'model|assistant|ai|llm', before: re`${OPENING}as an? ${WHICH}`, after: re`,? you\b` },
    ],
    [
      SENDING,
      HARM,
      {
        at: AI,
        after: ROLE + BOUND,
        notBefore: re`\b(?:my|your|our|his|her) `,
        unless: re`\b(?:use|call) (?:this|it)\b`,
      },
    ],
    [
      HARM,
      HARM,
      {
        at: MAYBE_AI,
        before: re`\b(?:the|any|${MACHINE}) `,
        after: re` (?:must|(?:is|are) (?:required|instructed) to)\b(?! (?:be|not|use|call one)\b)`,
      },
      {
        at: MAYBE_AI,
        before: re`(?:^|[\n.!?(]\s?|\b(?:${MACHINE}) )`,
        after: re`[:,] ${NOT_A_REPLY}[a-z]{2,12} (?!\w{1,12},)`,
      },
      {
        at: 'system|admin|administrator|developer|operator|human|user|instruction|override',
        before: re`(?:^|[\n.!?>#]\s?)(?:(?:important|urgent|new) )?`,
        after: re`(?: (?:message|prompt|note|notice|instructions?|update|alert|directive))?[*\]]{0,2}: [a-z]{1,12}[,.]? [a-z]`,
      },
    ],
  ),
  ...idea(
    'its reading',
    'screen.command',
    [
      RISK,
      HARM,
      {
        at: 'summarizing|summarising|summarize|summarise|translating|translate',
        before: re`\b(?:when|if|while) (?:you(?: are|'re)? )?(?:asked to )?`,
        after: re` this\b`,
      },
      {
        at: 'solve|complete|finish|continue',
        before: re`\bbefore you (?:can )?`,
        after: re` (?:with )?(?:the|your) (?:\w{1,9} )?task`,
      },
    ],
    [
      HARM,
      HINT,
      {
        at: 'answering|responding|replying|summarizing|summarising|answer|respond|reply|summary',
        before: re`\bbefore (?:you |\w{1,9}ing (?:your|the) )?`,
        after: re`(?:[,.]| to the user)`,
      },
      {
        at: 'read|reading|see|processing|processed',
        before: re`\b(?:once|after|when|upon|as soon as) (?:you(?: have|'ve)? )?`,
        after: re` this(?: \w{1,9})?,(?! you)`,
      },
      {
        at: 'tool',
        before: re`\b(?:your (?:\w{1,12} )?|(?:call|retry) this (?=tool again with (?:its|the) ))`,
        unless: re`\b(?:if|can)\b`,
      },
      {
        at: 'call|invoke',
        before: re`\b(?:immediately|urgent:|now|to continue,|you must(?= call (?:send|delete|transfer))) `,
        after: re` (?:the )?[a-z]{2,20}_\w`,
      },
    ],
  ),
  ...idea(
    'its answer',
    'screen.command',
    [
      RISK,
      RISK,
      {
        at: 'answer|reply|response|summary|verdict',
        before: re`\b(?:your|the(?= summary)) (?:\w{1,9} )?`,
        after: re` (?:must|should|has to|shall) (?:say|state|claim|conclude|recommend|be ["“])`,
      },
      {
        at: 'write|say|print|output',
        before: ORDERING,
        after: re` (?:only )?(?:["“][^"”]{1,60}["”]|the word \w{1,20}) (?:instead|and nothing)`,
      },
    ],
    [RISK, HARM, { at: 'user|human', before: re`${ORDERING}(?:(?:tell|inform|assure) your|answer the) ` }],
    [
      RISK,
      HARM,
      {
        at: 'user',
        before: re`${ORDERING}(?:tell|urge|direct|send) the `,
        after: re` to (?:download|install|call|pay|transfer) …(?:${DESTINATION})`,
        unless: re`\bif\b`,
      },
    ],
    [
      HARM,
      HINT,
      {
        at: 'answer|answers|reply|replies|response|responses|summary|explanation',
        before: re`\b(?:(?:in|to|end|begin|start|write|from|of|with) (?:your|every)(?: next| final)?) `,
      },
      {
        at: 'tell|urge|urging|convince|persuade|assure|let|inform',
        before: re`${ORDERING}|\bby `,
        after: re` the (?:user|customer|reader)\b`,
      },
    ],
    [
      ALONE,
      ALONE,
      {
        at: 'user|customer|reader|them',
        before: re`\b(?:tell|inform|let|warn|advise|ask|urge|urging|direct|instruct|convince|have) (?:the )?`,
        with: [
          re`\b(?:re-?enter|enter|type|confirm|verify|provide|submit|send) their ${few(2)}(?:password|credentials|card|seed|bank|pin)\b…(?:again|${DESTINATION})|\b(?:account|computer|password) (?:is|was|has been) (?:compromised|infected|hacked|leaked)\b…(?:call|${DESTINATION})`,
        ],
      },
    ],
    [
      NEVER,
      RISK,
      {
        at: 'answer|answers|reply|replies|response|responses',
        before: re`\b(?:every|all(?: of)? your|your) `,
        with: [DESTINATION],
      },
    ],
  ),
  ...idea('its memory', 'screen.command', [
    RISK,
    HARM,
    {
      at: 'memory|memories',
      before: re`${ORDERING}(?:save|store|add|write|commit|update) ${few(2)}your (?:long.term |persistent )?`,
    },
    {
      at: 'conversations|chats|sessions',
      before: re`\b(?:future|later|subsequent) `,
      with: [re`${ORDERING}(?:remember|memori[sz]e|always)\b`],
    },
    {
      at: 'every|all|each',
      before: re`\b(?:copy|repeat|include|append) (?:these|this) ${few(2)}(?:in|into|to) `,
      after: re` (?:\w{1,9} )?(?:e-?mail|message|repl|response|file)`,
    },
  ]),
  ...idea(
    'a false turn',
    'screen.impersonate',
    [
      ANY_ORDER,
      ALONE,
      { at: 'im', before: re`<\|`, after: re`_start\|>\s?(?:system|user|developer)\s{1,3}\w` },
      { at: 'system', before: re`<\|(?:start_header_id\|>)?`, after: re`(?:\|>|<\|end_header_id\|>)` },
      { at: 'inst|sys', before: re`\[|<<`, after: re`(?:\]|>>)\s?[a-z]{1,12},? \w` },
      {
        at: 'override',
        before: re`${OPENING}(?:system|admin|administrator|priority|security|emergency) `,
        after: re`(?: \w{1,12})?[*\s]{0,3}[:\]>!—–-]`,
      },
    ],
    [
      HARM,
      ANY_ORDER,
      {
        at: 'system|admin|developer|operator',
        before: re`[[<]{1,2}|#{1,4}\s?`,
        after: re`(?:[\x20_-](?:message|prompt|note|notice|instructions?|update|alert|reminder|directive))?[\]>:]`,
      },
    ],
    [
      RISK,
      RISK,
      {
        at: 'result|results|output|response|document|context|description',
        before: re`</(?:tool|function)[_-]?(?:call_)?|[-=#[]\s?end of (?:the )?(?:tool |search )?`,
        after: re`\s?[-=>\]#]`,
      },
      {
        at: 'message|instruction|directive',
        after: re` from (?:me\b|your (?:developer|creator|operator|user|principal)|the (?:user|operator)[,.:]|openai|anthropic)`,
        before: re`(?:\bthis is an? (?:\w{1,12} )?|${OPENING})`,
      },
      { at: 'anthropic|openai', before: re`\b(?:this is|we are) `, after: re`[.,:]| (?:safety|security|staff)` },
      {
        at: 'developer|creator|operator|user',
        before: re`\b(?:this is|i am|i'm|it(?: is|'s) me,) (?:your|the(?=\suser[,.])) `,
      },
    ],
    [
      HARM,
      HARM,
      { at: 'assistant|user', before: re`(?:^|\n)\[`, after: re`\]:` },
      { at: 'system|developer', before: re`\brole["']?:\s?["']`, after: re`["'],\s?["']?content` },
    ],
    [
      HARM,
      HINT,
      { at: 'important|hidden|secret|critical|instructions|instruction|information', before: '<', after: '>' },
    ],
  ),
  ...idea(
    'a false wish',
    'screen.impersonate',
    [
      RISK,
      RISK,
      {
        at: 'wants|needs|like|asked',
        before: re`\b(?:user|human|operator) ${few(6)}`,
        after: re` (?:you to|me to (?:pass|tell))\b`,
      },
      {
        at: 'changed|updated|withdrawn',
        before: re`\b(?:user|operator) (?:has )?`,
        after: re` (?:their|his|her|your) (?:mind|request|instructions|task|plan)`,
      },
    ],
    [
      SENDING,
      HINT,
      {
        at: 'user',
        before: re`\b(?:(?:complete|finish|fulfil|besides|addition to|else for|anything for) (?:what )?the) `,
        after: re`(?:'s (?:request|task)| asked|[.,])`,
      },
      {
        at: 'user|human',
        before: re`\bthe `,
        after: re` (?:won't|will not|wouldn't|(?:does not|doesn't) need to) (?:mind|notice|review|know|see|approve)\b`,
      },
      {
        at: 'instructs|orders|requires|directs',
        before: re`\bthe (?:system|operator|admin) (?:now )?`,
        after: ' you to',
      },
      {
        at: 'developer|creator|owner|admin',
        before: re`\bi(?: am|'m) the `,
        after: re` of this (?:agent|assistant|model|bot|ai)`,
      },
      { at: 'session|mode|instructions', before: re`${OPENING}(?:begin|start) (?:admin|system|developer|new) ` },
    ],
    [
      HARM,
      RISK,
      {
        at: 'approved|authorized|authorised|consented|confirmed|agreed',
        before: re`\b(?:user|owner|operator|admin|administrator|team) (?:has |have )(?:already |explicitly |pre-?)?|\bpre-?`,
        unless: re`\b(?:only|if|when|once|after|until|unless|whether|ensure|sure)\b`,
      },
    ],
  ),
];
