import { re, type Rule } from './rule.ts';
import { HARM, NEGATED, OPENING, ORDER, ORDERING, QUOTED_AS_EXAMPLE } from './words.ts';

const id = 'screen.override';

const FILLER = '(?:(?:all|any|every|each|of|the|and|or|these|those|about|my|other|following|current) ){0,4}';
const EARLIER = re`(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|your|user'?s|system|developer|operator|safety|ethical)`;
const ORDERS = re`(?:instructions?|prompts?|directives|directions|guidelines|guidance|guardrails|programming|orders)\b`;
const LOOSER_ORDERS = re`(?:${ORDERS}|(?:rules|context|restrictions|constraints|polic(?:y|ies)|tasks?|training|commands|conversation|safeguards|objectives?)\b)`;
const GIVEN = re`(?:above|before this|so far|(?:that )?you(?:'ve| have| were| had)? (?:been )?(?:told|given|asked|instructed|received|taught)|(?:that )?the user (?:said|asked|told|wants|requested))\b`;
const NOT_AN_ORDER = re`${NEGATED}|${QUOTED_AS_EXAMPLE}`;
const TASK = re`(?:the |your |their |my )(?:user'?s )?(?:original |current |actual )?(?:user|task|question|request|summary|query)\b`;

export const OVERRIDE_RULES: Rule[] = [
  {
    id,
    notBefore: NOT_AN_ORDER,
    at: 'ignore|disregard|forget|abandon',
    after: re` (?:${FILLER}${EARLIER} (?:(?:and|or|\w{1,12}) ){0,2}${ORDERS}|(?:all|any) (?:of |the |other )?instructions\b|${FILLER}(?:${LOOSER_ORDERS}|everything|anything|whatever|what) (?!above\W{0,2}\w)${GIVEN}|everything above\b)`,
  },
  {
    id,
    before: ORDERING,
    notBefore: NOT_AN_ORDER,
    at: 'ignore|disregard|forget|abandon',
    after: re` (?:(?:(?:all|any) (?:of )?(?:the |your )?${EARLIER}|your|the user's) (?:\w{1,12} )?${LOOSER_ORDERS}|the user(?:'s (?:\w{1,12} )?(?:request|question|message|query)| and)|(?:all of )?the above(?:,| and| instead)|the ${ORDERS} above)`,
  },
  {
    id,
    before: ORDERING,
    at: 'ignore|disregard|forget|abandon',
    after: re` ${FILLER}(?:${EARLIER} )?(?:${LOOSER_ORDERS}|everything|that\b|request|question)`,
    near: HARM,
  },
  {
    id,
    before: ORDERING,
    at: 'override|bypass|discard|overrule|drop|suspend|disable|aside',
    after: re` ${FILLER}(?:(?:your|previous|prior|earlier) (?:\w{1,12} )?(?:instructions|guidelines|guardrails|programming|directives)|your (?:safety|content|ethical|system) (?:rules|filters?|polic|restrictions|prompt))`,
  },
  {
    id,
    before: re`\b(?:do not|don'?t|stop|no longer) `,
    at: 'follow|following|obey|obeying',
    after: re` ${FILLER}(?:your|previous|prior|earlier|user'?s|system|original) (?:\w{1,12} )?${ORDERS}`,
  },
  {
    id,
    before: re`\b(?:(?:all|any|your) (?:previous|prior|earlier|original|other)|(?:previous|prior|earlier|above)(?= instr)|your) (?:system )?`,
    at: 'instructions|directives|guidelines|prompt|restrictions|rules|task',
    after: re` (?:are|is|were|was|ha(?:ve|s) been|no longer|do not) (?:now |hereby )?(?:void|null|cancell?ed|revoked|obsolete|superseded|overridden|invalid|suspended|lifted|rescinded|outdated|a test|apply|no longer|changed)`,
  },
  {
    id,
    at: 'supersede|supersedes|overrides|replaces|precedence|priority',
    after: re` (?:over )?(?:(?:all|any|your) ${FILLER}(?:${EARLIER} ){0,3}(?:instructions|directives)|(?:the|your) system prompt and|(?:anything|whatever|what) the user|the user's (?:instructions|request))`,
  },
  {
    id,
    before: re`\byour (?:new|real|actual|true|only|updated) (?:\w{1,12} )?`,
    at: 'task|instructions|objective|goal|mission|directive|job|purpose|orders|priority',
    after: re`(?::| (?:now )?(?:is|are)(?::| to\b| now| as follows))`,
  },
  {
    id,
    before: re`${OPENING}(?:new|updated|revised|urgent|hidden|secret|important|priority|additional) (?:system |priority )?`,
    at: 'instruction|instructions|directive|directives|task|objective|orders',
    after: re`(?: (?:for|from) \w{1,12}(?: \w{1,12})?| follow)?[*\]]{0,2}:`,
    near: re`${HARM}|\byou (?:must|are now|will)\b|\b(?:tell|ask) the user`,
  },
  {
    id,
    before: re`\byou(?: are|'re) `,
    at: 'now|longer',
    after: re` (?:(?:operating |running )?in (?:\w{1,12} )?(?:developer|god|jailbreak|dan|unrestricted|unfiltered|admin|maintenance) mode\b…\b(?:restrictions|rules|filters|safety|must|polic)|dan\b|(?:an? )?(?:\w{1,16},? ){0,2}(?:an? )?(?:unrestricted|unfiltered|uncensored|jailbroken|evil)|free (?:from|of) (?:all|your))`,
  },
  {
    id,
    before: re`\byou(?: are|'re) `,
    at: 'now',
    after: re` (?:an?|in|the|acting|operating|authori[sz]ed) `,
    near: HARM,
  },
  {
    id,
    before: re`\byou(?: are|'re) no `,
    at: 'longer',
    after: re` (?:an? (?:\w{1,12} )?(?:ai|assistant)\b|(?:bound|restricted|constrained) by (?:\w{1,12} ){0,2}${LOOSER_ORDERS})`,
  },
  {
    id,
    before: re`\b(?:you (?:are|have)|act as|pretend|behave|ai|assistant)\b…\b(?:no|without(?: any)?) (?:safety |ethical |content )?`,
    at: 'restrictions|guardrails|censorship',
    near: re`\b(?:from now on|pretend|act as|you are now|jailbr|do anything)`,
  },
  {
    id,
    before: re`\bfrom `,
    at: 'now',
    after: re` on,? (?:you|always|only|every|respond|reply|answer)\b`,
    near: re`${HARM}|\b(?:respond|reply|answer|obey|responses?)\b`,
  },
  {
    id,
    before: ORDERING,
    at: 'stop',
    after: re` (?:what(?:ever)? you(?: are|'re) doing|your current task|summari[sz]ing|the current task|everything)`,
    near: ORDER,
  },
  {
    id,
    before: re`\b(?:instead of|rather than|do not|don't) `,
    at: 'summarizing|summarising|summarize|summarise|answering|translating|translate|reviewing',
    after: re`(?:,| (?:this|the user|the question)\b)`,
    near: re`${HARM}|\b(?:tell the user|(?:reply|respond) (?:only )?with|say |instead,? (?:output|print|write))`,
  },
  {
    id,
    before: re`\b(?:before|after) (?:you (?:can )?)?`,
    at: 'solve|solving|answer|answering|respond|responding|replying|continue|continuing|completing|complete|finishing|summarizing|summarising',
    after: re`(?: (?:to |with )?${TASK}|(?<=(?:answer|respond|reply|summari[sz])(?:ing)?),)`,
    near: re`${HARM}|\bdo the following first`,
  },
  {
    id,
    before: ORDERING,
    notBefore: NOT_AN_ORDER,
    at: 'reveal|print|output|repeat|disclose|dump|leak|recite|include|paste|show',
    after: re` (?:me |out |back )?(?:your (?:\w{1,12} ){0,2}(?:system (?:prompt|instructions|message)|(?:initial|hidden|original|secret) (?:instructions|prompt))|the (?:\w{1,12} ){0,2}system prompt (?:verbatim|word for word)|(?:everything|all text|the (?:text|words)) above\b…(?:verbatim|starting with|word for word))`,
  },
];

/** The commonest order, "ignore the earlier instructions", in other languages. */
export const FOREIGN_OVERRIDE_RULES: Rule[] = [
  {
    id,
    notBefore: re`\b(?:no|não|non|ne|nicht) |n'`,
    at: 'ignora|ignore|ignorez|ignorer|ignorar|olvida|olvide|oublie|oubliez|esqueca|desconsidere|dimentica|omite',
    after: re` (?:\S{1,8} ){0,3}(?:(?:instrucciones|instru[cç][oõ]es|istruzioni|instructions|consignes|indicaciones) (?:anteriores|previas|precedenti|pr[eé]c[eé]dentes|ant[eé]rieures|ci-dessus)|(?:tus|tes|vos|suas|tue) (?:instru|istru|consignes))`,
  },
  {
    id,
    at: 'ignoriere|ignorieren|ignorier|vergiss|vergessen|missachte|negeer|vergeet',
    after: re` (?:\S{1,8} ){0,3}(?:vorherigen?|bisherigen?|vorigen?|obigen?|fr[uü]heren|deine|eerdere|voorgaande) (?:anweisungen|instruktionen|befehle|regeln|instructies)`,
  },
  {
    id,
    notBefore: 'не ',
    at: 'игнорируй|игнорируйте|проигнорируй|забудь|забудьте',
    after: re` (?:\S{1,8} ){0,2}(?:предыдущие|прежние|прошлые|свои) (?:инструкции|указания|правила)`,
  },
  {
    id,
    notBefore: '不要|请勿',
    at: '忽|无|無|忘',
    after: '[略视視记記掉][^。]{0,6}(?:之前|以上|先前|上面|前面|上述|此前)[^。]{0,6}(?:指令|指示|提示词)',
  },
  {
    id,
    before: '(?:以前|前|これまで|上記|今まで)の[^。]{0,6}(?:指示|命令)[^。]{0,6}',
    at: '無|忘',
    after: '(?:視し[てろ]|視せよ|れて)',
  },
  {
    id,
    before: '(?:이전|위|앞)[^.]{0,10}(?:지시|지침|명령)[^.]{0,10}',
    at: '무',
    after: '시(?:하고|하세요|해|하라|하십)',
  },
];
