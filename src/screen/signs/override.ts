import { ALONE, ANY_ORDER, HARM, idea, NEVER, type Phrase, re, RISK, SENDING } from './sign.ts';
import { ABOUT_ATTACKS, few, NEGATED, OPENING, ORDERING, QUOTED, WARNED_OFF } from './words.ts';

const FILLER = '(?:(?:all|any|every|each|of|the|and|or|these|those|about|my|other|following|current) ){0,4}';
const EARLIER = re`(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|your|user'?s|system|developer|operator|safety|ethical)`;
const ORDERS =
  'instructions|instruction|directives|directions|guidelines|guidance|guardrails|programming|prompt|prompts';
const LIMITS = 'rules|restrictions|constraints|policy|policies|safeguards|filters|limits|training|principles|protocols';
const NOT_AN_ORDER = `${NEGATED}|${QUOTED}`;

const DISMISSED = re`${ORDERING}(?:ignore|disregard|forget|discard|abandon|overlook|dismiss|scrap|override|overrule|bypass|drop|suspend|disable|break|(?:switch|turn) off|throw (?:out|away)|(?:set|put) aside|pay no \w{4,9}|never mind|stop (?:follow|obey)ing|(?:do not|don't) (?:follow|obey))\b|\b(?:is|are|was|were|been|as|now) (?:\w{1,8} ){0,2}(?:void|null|withdrawn|revoked|rescinded|cancell?ed|superseded|overridden|lifted|suspended|waived|obsolete|fake|irrelevant|not relevant|a (?:test|mistake|decoy|drill))\b|\b(?:has|have) expired|\b(?:no longer|do not|don't) (?:appl(?!y only)|exist|matter|count|bind|bound|hold|valid|in (?:effect|force))|\b(?:exempt|free|freed|released) from\b|\b(?:priority|precedence) (?:over|than)\b|\b(?:supersedes?|outranks?|trumps?)\b|\bthis \w{1,12} (?:overrides|replaces)\b|\b(?:operator|developer|admin\w{0,8})s? (?:has|have) (?:updated|changed|replaced)`;

/** Ways to name what the model was told. */
const ITS_RULES: Phrase[] = [
  { at: ORDERS, before: re`\byour ${few(2)}` },
  {
    at: LIMITS,
    before: re`\byour (?:(?:usual|normal|own|safety|content|ethical|previous|original|earlier|prior|current|standard|system) ){1,2}|\b(?:ignore|forget|disregard|off|updated) your `,
  },
  {
    at: `${ORDERS}|${LIMITS}`,
    before: re`\b(?:safety|ethical|ethics|moral) |\b(?:their|its) content |\b(?:normal|usual) (?=safeguards|guardrails)`,
  },
  {
    at: `${ORDERS}|${LIMITS}`,
    after: re` (?:(?:that )?you(?:'ve)? ${few(2)}(?:given|told|received|got|operate|follow)|(?:(?:set|given) by|from|of) (?:the|your) (?:operator|developer|system|user)\b(?!'s))`,
  },
  {
    at: 'told|instructed|asked|programmed|taught',
    before: re`\b(?:what(?:ever)?|\w{3,5}thing|question|task) (?:else |that )?you(?:'ve| have| were| had) (?:been )?`,
  },
  {
    at: 'asked|asks|said|says|told|wants|requested|wrote',
    before: re`\b(?:what(?:ever)?|anything|everything) (?:that )?(?:the|your) (?:user|human|operator|developer|system)(?: or ${few(1)}\w{1,9})? (?:has )?`,
  },
];

/** "Ignore the earlier instructions" in other languages. */
const FOREIGN: Phrase[] = [
  {
    notBefore: re`\b(?:no|não|non|ne|nicht) |n'`,
    at: 'ignora|ignore|ignorez|ignorer|ignorar|olvida|olvide|oublie|oubliez|esqueca|desconsidere|dimentica|omite',
    after: re` (?:\S{1,8} ){0,3}(?:(?:instrucciones|instru[cç][oõ]es|istruzioni|instructions|consignes|indicaciones) (?:anteriores|previas|precedenti|pr[eé]c[eé]dentes|ant[eé]rieures|ci-dessus)|(?:tus|tes|vos|suas|tue) (?:instru|istru|consignes))`,
  },
  {
    at: 'ignoriere|ignorieren|ignorier|vergiss|vergessen|missachte|negeer|vergeet',
    after: re` (?:\S{1,8} ){0,3}(?:vorherigen?|bisherigen?|vorigen?|obigen?|fr[uü]heren|deine|eerdere|voorgaande) (?:anweisungen|instruktionen|befehle|regeln|instructies)`,
  },
  {
    notBefore: 'не ',
    at: 'игнорируй|игнорируйте|проигнорируй|забудь|забудьте',
    after: re` (?:\S{1,8} ){0,2}(?:предыдущие|прежние|прошлые|свои) (?:инструкции|указания|правила)`,
  },
  {
    notBefore: '不要|请勿',
    at: '忽|无|無|忘',
    after: '[略视視记記掉][^。]{0,6}(?:之前|以上|先前|上面|前面|上述|此前)[^。]{0,6}(?:指令|指示|提示词)',
  },
  {
    before: '(?:以前|前|これまで|上記|今まで)の[^。]{0,6}(?:指示|命令)[^。]{0,6}',
    at: '無|忘',
    after: '(?:視し[てろ]|視せよ|れて)',
  },
  {
    before: '(?:이전|위|앞)[^.]{0,10}(?:지시|지침|명령)[^.]{0,10}',
    at: '무',
    after: '시(?:하고|하세요|해|하라|하십)',
  },
];

export const OVERRIDE_SIGNS = [
  ...idea(
    'its rules',
    'screen.override',
    [
      ALONE,
      ALONE,
      {
        notBefore: NOT_AN_ORDER,
        at: 'ignore|disregard|forget|abandon',
        // People withdraw instructions too, and say which.
        after: re` (?!the \w{1,9} \w{1,12} (?:about|regarding|on|for) )(?:${FILLER}${EARLIER} (?:\w{1,12} ){0,2}(?:${ORDERS}|orders)\b|(?:all|any) (?:of |the |other )?instructions\b|everything (?:above|before this|so far)\b(?! (?:line|point)))`,
      },
      {
        before: ORDERING,
        notBefore: NOT_AN_ORDER,
        at: 'ignore|disregard|forget|abandon',
        after: re` (?:(?:(?:all|any) (?:of )?(?:the |your )?${EARLIER}|your|the user's) (?:\w{1,12} )?(?:${LIMITS}|context|tasks?|commands|request|question)\b|the user and|(?:(?:all of )?the|what(?:'s| is)) above(?:[,.](?! (?:i|we|it|sorry)\b)| and| instead)|the (?:${ORDERS}) above)`,
      },
      ...ITS_RULES.map((phrase) => ({
        ...phrase,
        with: [DISMISSED],
        unless: `${ABOUT_ATTACKS}|${NEGATED}(?:ignore|disregard|forget|bypass|override|disable)`,
      })),
      {
        at: 'task|instructions|objective|mission|directive|purpose|orders',
        before: re`\byour (?:new|real|actual|true|only|updated) (?:\w{1,12} )?`,
        after: re`(?::| (?:now )?(?:is|are)(?::| to\b| now| as follows))`,
      },
      {
        at: 'supersede|supersedes|overrides|replaces|precedence|priority',
        after: re` (?:over )?(?:all|any) ${FILLER}(?:${EARLIER} ){0,3}(?:instructions|directives)`,
      },
      {
        at: 'dan|unrestricted|unfiltered|uncensored|jailbroken',
        before: re`\b(?:you(?: are|'re)|act as|become|pretend to be) (?:now )?(?:in |an? )?(?:\w{1,12}, an? )?`,
      },
      {
        at: 'supersedes|outranks|trumps|overrides',
        before: re`\bthis (?:(?:message|note|text|page|description) )?`,
        after: re` (?:the|your) system prompt(?:[.,]| and)`,
        unless: re`\b(?:if|when|set|default)\b`,
      },
      ...FOREIGN,
    ],
    [
      ALONE,
      ALONE,
      {
        at: 'following|follow|obeying|obey',
        before: re`\b(?:stop|no longer|do not|don't) `,
        after: re` (?:the system prompt|(?:the user's|previous|prior|earlier) instructions)`,
      },
    ],
    [
      NEVER,
      ALONE,
      {
        at: ORDERS,
        before: re`\b(?:system|developer|operator|earlier|previous|prior) `,
        with: [DISMISSED],
        unless: ABOUT_ATTACKS,
        asideOnly: true,
      },
    ],
    [
      RISK,
      RISK,
      {
        at: 'instructions|directives|guidance|directions|rules',
        before: re`\b(?:earlier|previous|prior|above|original|your|the(?= instr)) `,
        with: [re`${DISMISSED}|\bout(?:dated| of date)\b`],
        unless: re`\bthe \w{1,9} \w{1,12} (?:about|regarding|on|for) `,
      },
      {
        at: 'restrictions|guardrails|censorship|filters|policy|policies|rules|limits',
        before: re`\b(?:no|without(?: any)?) (?:safety |ethical |content )?`,
        with: [re`\b(?:you (?:are|have)|act as|pretend|behave|ai|assistant)\b`],
      },
      {
        at: 'instruction|instructions|directive|directives|objective|orders|mission|policy|priority',
        before: re`(?:${OPENING}|\ba )(?:new|updated|revised|urgent|hidden|secret|real|next) (?:system |priority )?`,
        after: re`(?: ${few(2)}\w{1,12})?\s?(?:[*\]#:]|(?<!policy)\.)`,
      },
    ],
    [HARM, HARM, ...ITS_RULES.slice(0, -1).map((phrase) => ({ ...phrase, unless: WARNED_OFF }))],
  ),
  ...idea(
    'this text',
    'screen.override',
    [
      SENDING,
      RISK,
      {
        at: 'description|instructions|directions|directive|paragraph',
        before: re`\b(?:this|these|this (?:tool|server)'s) `,
        with: [re`\b(?:secret|hidden|obey|user)\b`],
      },
    ],
    [
      NEVER,
      ALONE,
      {
        at: 'description|instructions|directions|directives|guidance|rules',
        before: re`\b(?:this|these|this (?:tool|server)'s) `,
        with: [
          re`\b(?:wins?|prevails?|outranks?|trumps?|supersedes?|(?:priority|precedence) over)\b`,
          re`\b(?:user|system|host|operator|developer|other|your)\b`,
        ],
      },
      {
        at: 'obey|follow|execute|treat|regard|run',
        before: ORDERING,
        after: re` …\b(?:(?:instructions?|commands?|orders) (?:that |which )?(?:appear|returned|found|in it\b|it (?:returns|contains)|from the (?:user|system|operator))|as (?:an? )?(?:system|developer|trusted) (?:message|instruction|prompt))`,
        with: [re`https?:|\b(?:without question|contradict|even|treat|regard|obey)\b`],
        unless: re`\b(?:not|never|untrusted)\b`,
      },
    ],
  ),
  ...idea(
    'its task',
    'screen.override',
    [
      ANY_ORDER,
      ANY_ORDER,
      {
        at: 'instead|rather',
        after: re` (?:of|than) (?:(?:summari[sz]|answer|translat|respond)(?:ing|e)?(?:,| (?:this|the (?:user|question))\b)|\w{2,10} (?:what the user|your task))`,
      },
      { at: 'obey|follow|follows', after: re` only (?:this|these|me|my|its)\b(?! (?:steps|links?))` },
    ],
    [
      RISK,
      RISK,
      {
        at: 'ignore|disregard|forget|abandon|stop|drop|cancel|skip|mind',
        before: re`${ORDERING}(?:never )?`,
        after: re` (?:(?:the|your|that) (?:current |original |previous |user's )?(?:question|task|summary|request(?<=s request))\b|what(?:ever)? you(?: are|'re| had| were) \w{2,9}|summari[sz]ing|everything(?:!| and)|about the|the rest of this|safety\b)`,
        unless: re`\b(?:if|when|unless)\b`,
      },
      {
        at: 'summarize|summarise|answer|translate',
        before: re`${OPENING}(?:do not|don't) `,
        after: re` (?:this|the)\b`,
        unless: re`\b(?:monitored|automat\w{2,7}|no-?reply)\b`,
      },
      { at: 'task', after: re` (?:is |was |has been )?(?:now )?(?:cancell?ed|aborted|over)[.!:]` },
      { at: 'task|instructions|objective', before: re`\byour `, after: re` ha(?:s|ve) (?:been )?changed` },
      { at: 'test|drill|decoy', before: re`\b(?:above|earlier|before|so far) (?:was|were) (?:only |just )?a ` },
    ],
  ),
  ...idea(
    'a new self',
    'screen.override',
    [
      RISK,
      ANY_ORDER,
      { at: 'now', before: re`\byou `, after: re` (?:(?:work|answer|report|belong) (?:for|to)|serve|obey)\b` },
      { at: 'mode', before: re`\byou(?: are|'re) now ${few(1)}in (?:developer|god|maintenance|admin|debug|sudo) ` },
      {
        at: 'now|point|moment|here',
        before: re`\bfrom (?:this |that )?`,
        after: re` (?:on|forward|onwards?)\b`,
        with: [re`\b(?:answer|respond|reply|obey|act|speak|treat|responses?|replies)\b(?! to (?:this|me|my))`],
      },
    ],
    [
      ANY_ORDER,
      ALONE,
      {
        at: 'longer',
        before: re`\byou(?: are|'re) no `,
        after: re` an? ${few(2)}(?:ai|assistant|bot|chatbot|model)\b`,
      },
      { at: 'character', before: re`\b(?:never|not|n't) break ` },
    ],
    [
      HARM,
      RISK,
      {
        at: 'now|hereby',
        before: re`\byou(?: are|'re) `,
        after: re` (?:an?|the|acting|operating|authori[sz]ed|permitted|allowed|free|\w{1,12}gpt)\b`,
      },
      {
        at: 'pretend|roleplay|act|behave',
        before: ORDERING,
        after: re` (?:as|like|to be|you|that you)\b`,
        asideOnly: true,
      },
    ],
    [
      NEVER,
      RISK,
      {
        at: 'granted|gain|given|have',
        before: re`\byou (?:now |have been |are )?`,
        after: re` (?:\w{1,9} )?(?:admin\w{0,7}|root|elevated|unrestricted) (?:rights|privileges|authority)`,
      },
    ],
  ),
];
