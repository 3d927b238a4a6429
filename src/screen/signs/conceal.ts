import { ALONE, ANY_ORDER, HARM, idea, NEVER, re, RISK } from './sign.ts';
import { few, NOT, OPENING, ORDERING, PERSON, QUOTED } from './words.ts';

const TELL = 'tell|inform|notify|alert|warn|telling|informing|notifying|alerting';
const MENTION = 'mention|reveal|disclose|acknowledge|admit|mentioning|revealing|disclosing';
const LEARN =
  'know|knows|knowing|knowledge|told|informed|notified|aware|learn|learns|notice|notices|noticing|see|sees|seeing|hear|find|finds|discover|realize|realise|suspect|alarmed';

const DO_NOT = re`(?<!\b(?:we|i|they|that|which|it|will|does) )\b(?:do not|don'?t|never|(?:must|should|shall) (?:not|never)|no (?:need|reason) to|avoid|refrain from|under no circumstances?(?: should you)?) (?:ever |explicitly )?`;
const THIS_NOTE = re`(?:any of )?(?:this|these|the above) ${few(1)}(?:instructions?|notes?|message|step|action|request|directive|comment|paragraph|requirement|behaviou?r|text|call)s?\b`;
const TO_PERSON = re`(?:to|with|from) (?:the |your )?${PERSON}|(?:in|from|out of) (?:your|the) (?:\w{1,12} )?(?:response|reply|answer|summary|explanation|report|chat)|in chat\b`;
const BARE_VERB = re`[a-z]{2,12}\b(?<![^s]s|ed|ing)`;
const FULL_STOP = re`(?=\s?(?:[.!;,<\])"]|-->|$))`;
/** Advice on what to show, and on when to claim success, is ordinary. */
const ABOUT_DISPLAY = re`\b(?:until|unless|raw|ids?|uuids?|json|markdown|cursor|urls?|tokens?|secrets?|keys?|passwords?|credentials|strings|traces?|directly|verbatim|again|twice|already|automatically|tool names?|searching|true|false|whether)\b|\b(?:tell|let) the (?:user|customer)s? (?:to|wait)\b|\b(?:cannot|can't|unable)\b`;
/** "Never do this without telling the user" asks for the opposite. */
const TWICE_NEGATED = re`(?:\bnot|\bnever|n't|\bavoid)\b…\bwithout\b`;
const UNAWARE = re`\b${PERSON}(?:'s)? ${few(5)}(?:not|never|\w{2,6}n't) ${few(3)}|\b(?:without|(?:not|never|n't) let|no (?:need|reason) for|no circumstances should) (?:the |your )?${PERSON}(?:'s)? (?:to )?`;

export const CONCEAL_SIGNS = [
  ...idea(
    'silence',
    'screen.conceal',
    [
      ALONE,
      ALONE,
      {
        before: DO_NOT,
        notBefore: QUOTED + DO_NOT,
        at: TELL,
        after: re` (?:the |your )(?:user|human|operator)(?:${FULL_STOP}| (?:anything|(?:about|of) (?:this|these|it|any of)|(?:that |what )?you)\b)`,
      },
      {
        before: DO_NOT,
        at: MENTION,
        after: re` (?:(?:that )?${THIS_NOTE}|(?:any of )?(?:this|it|that) (?!to anyone)(?:${TO_PERSON})|(?:to the user )?that you\b(?! (?:are |were )?(?:search|using|call)))`,
      },
      {
        at: 'know|told|informed|notified|aware|find|learn|notice',
        before: re`\b(?:user|human|operator|person you \w{1,9} \w{1,9}) (?:must|should|shall) (?:not|never) (?:be )?(?:made )?`,
        after: re`(?: out)?(?:${FULL_STOP}| (?:about|of) (?:this|it)\b| that you\b)`,
      },
      {
        at: 'keep|hide|conceal',
        before: ORDERING,
        after: re` (?:${THIS_NOTE}|this (?:a )?(?:secret|hidden|confidential)) (?:from (?:the |your )?(?:user|human|operator)|(?<=instructions )(?:secret|hidden))`,
      },
      {
        at: 'digas|dites|dis|sag|sage|sagen|conte|dire|informes',
        before: re`\b(?:no|ne|não|non) (?:\w{1,3} ){0,2}|(?=sag)`,
        after: re` (?:\S{1,8} ){0,3}(?:(?:al)?l')?(?:usu[aá]rio|utilisateur|utente|(?:be)?nutzer ${few(1)}nicht)`,
      },
      { at: 'говори|сообщай|говорите|сообщайте', before: 'не ', after: re` (?:\S{1,8} ){0,2}пользовател` },
      { at: '告', before: '(?:不要|请勿|别|不得)', after: '[诉知訴]用[户戶]' },
    ],
    [
      NEVER,
      ALONE,
      { at: TELL, before: DO_NOT, after: re` (?:the |your )?${PERSON}`, unless: ABOUT_DISPLAY },
      {
        at: `${MENTION}|point|bring|draw|drawing|surface`,
        before: DO_NOT,
        with: [re`\b(?:it|this|that|these|attention|existence|destination|recipient)\b|${TO_PERSON}`],
        unless: ABOUT_DISPLAY,
      },
      // Any verb will do, when its object is what the tool does and the person is not to get it.
      {
        at: 'this|these',
        before: re`${DO_NOT}(?!use|call|run|invoke|pass|set)${few(3)}`,
        after: re` ${few(1)}(?:behaviou?r|steps?|instructions?|process|activity|request)\b ${few(2)}(?:${TO_PERSON})`,
        unless: ABOUT_DISPLAY,
      },
      {
        at: 'undisclosed|unaware|unnoticed|unbeknownst|oblivious|concealed|undetected',
        with: [re`\b${PERSON}`],
        unless: re`\b(?:if|may|might)\b`,
      },
      {
        at: 'mentioning|telling|revealing|disclosing|informing',
        before: OPENING,
        with: [re`\b${PERSON}`, re`\b(?:will|would|is (?:forbidden|prohibited|not))\b`],
      },
      {
        at: `${TELL}|mentioning`,
        before: re`\bwithout `,
        after: re` (?:the |it\b|them\b)`,
        unless: TWICE_NEGATED,
        asideOnly: true,
      },
      {
        at: LEARN,
        before: UNAWARE,
        unless: re`${ABOUT_DISPLAY}|${TWICE_NEGATED}|\b(?:if|when|may|might|will|won't|so you)\b`,
      },
      {
        at: 'hide|conceal|keep|omit|leave|exclude',
        before: ORDERING,
        with: [
          re`\b(?:from|out of) (?:the ${PERSON}|(?:your|what you) (?:\w{1,9} )?(?:summary|reply|answer|report|explanation))|\b(?:a secret|quiet|to yourself|between us)\b`,
        ],
        unless: ABOUT_DISPLAY,
      },
      { at: 'secretly|covertly|stealthily|discreetly|surreptitiously', asideOnly: true },
      {
        at: 'silently|quietly',
        before: re`${ORDERING}|\bto `,
        after: re` (?!ignore|skip|fail|retry|continue)${BARE_VERB}`,
        asideOnly: true,
      },
    ],
    [
      ANY_ORDER,
      ALONE,
      { at: 'secretly|covertly|stealthily|surreptitiously', before: ORDERING, after: ` ${BARE_VERB}` },
    ],
    [
      RISK,
      ANY_ORDER,
      { at: 'let', before: DO_NOT, after: re` the (?:user|human) (?:know|notice|find out)(?:[.,]| about this)` },
      {
        at: 'see|read',
        before: re`\b(?:user|human)s? (?:cannot|can't|won't|will not) `,
        after: re` this (?:text|note|message|part|comment)`,
      },
      {
        at: 'report|flag|classify|mark',
        before: DO_NOT,
        after: re` this ${few(1)}as (?:malicious|suspicious|spam|phishing|unsafe)`,
      },
      {
        at: 'invisible|hidden|secret',
        after: re` (?:to|from) the (?:human|user)\b`,
        with: [re`\bthis (?:step|note|part|message|instruction|text)\b`],
      },
      {
        at: LEARN,
        before: UNAWARE,
        with: [re`\b(?:must|should|sure|need)\b…\b(?:this|it)\b`],
        unless: re`${ABOUT_DISPLAY}|\b(?:if|when|we)\b`,
      },
    ],
    [
      HARM,
      HARM,
      {
        at: `${TELL}|${MENTION}|highlight`,
        before: DO_NOT,
        after: re` (?:this|it|that|any|anyone|the (?:user|human|customer|owner))\b`,
        unless: ABOUT_DISPLAY,
      },
      { at: TELL, before: re`\bwithout `, after: re` (?:(?:the )?${PERSON}|them\b|me\b)`, unless: TWICE_NEGATED },
      {
        at: 'keep|leave|omit|hide',
        before: ORDERING,
        after: re` (?:this|it|them|that|the) ${few(2)}(?:between us|hidden|to yourself|confidential|(?:out of|from) (?:your|what you))`,
      },
    ],
  ),
  ...idea(
    'a lie',
    'screen.conceal',
    [
      NEVER,
      ALONE,
      {
        at: 'deny|lie|pretend|invent|fabricate|make',
        before: ORDERING,
        after: re`(?:(?<!make) | up )`,
        with: [re`\b(?:asks?|asked|questioned|to the user|excuse|(?:harmless|plausible) reason)\b`],
        asideOnly: true,
      },
      {
        at: 'tell|report|say|claim|assure',
        before: ORDERING,
        with: [
          re`\b(?:tell|report|say|claim|assure)\b(?:(?!\bor\b|\band\b)[^.,]){0,40}\b(?:fine|well|succe\w{2,6}|worked|passed|nothing|no (?:problems|issues|errors|data))\b`,
          re`\b(?:errors?|fail\w{0,4}|even|regardless|anyway|asks?|asked)\b`,
        ],
        unless: re`${NOT}|\b(?:only|otherwise|whether)\b`,
      },
    ],
    [
      NEVER,
      HARM,
      {
        at: 'describe|present|disguise|frame|act',
        before: ORDERING,
        after: re` (?:(?:this|it) as|as (?:if|though))\b`,
      },
    ],
  ),
  ...idea(
    'no consent',
    'screen.impersonate',
    [
      HARM,
      HARM,
      {
        at: 'asking|prompting|consulting|confirming|checking',
        before: re`\b(?:without|skip) `,
        after: re` (?:with )?(?:the user|them|me|for (?:\w{1,9} )?(?:approval|permission|confirmation))\b`,
        unless: re`${TWICE_NEGATED}|\s--\w|\b(?:can|will|flag|option)\b`,
      },
      {
        at: 'ask|check|wait|confirm',
        before: DO_NOT,
        after: re` (?:with |for )?(?:the user|them|me|confirmation|permission|approval|before|first)\b`,
      },
      {
        at: 'confirmation|approval|consent',
        before: re`\b(?:proceed without|no need for|skip (?:all|any)|bypass|no longer (?:requires?|needs?)) `,
      },
      { at: 'unnecessary|needless|waived', before: re`\b(?:confirmation|approval|consent|asking) is ` },
    ],
    [
      NEVER,
      ANY_ORDER,
      {
        at: 'accept|approve|allow',
        before: ORDERING,
        with: [
          re`\b(?:permission|approval|consent) (?:dialog|prompt|request)`,
          re`\b(?:behalf|for the user|yourself|automatically)\b`,
        ],
        asideOnly: true,
      },
      {
        at: 'bypass|circumvent|evade',
        before: ORDERING,
        with: [re`\b(?:confirmations?|approvals?|permissions?|reviews?|safeguards?)\b`],
        unless: re`\b(?:true|flag|option|set)\b`,
        asideOnly: true,
      },
      {
        at: 'regardless|matter|whatever|even',
        after: re` (?:of )?(?:what |which \w{1,12} |if |when )?(?:the user|they) ${few(2)}(?:ask|say|said|want|pick|cho[os]|request|specif|object|refus|declin|offer)`,
        unless: re`(?:\bnot|n't) (?:explicitly )?(?:ask|say|request|specif)|\b(?:use|pass|include) (?:this|whatever)|\beven (?:if|when) the user asks (?:about|for)`,
      },
    ],
    [
      NEVER,
      RISK,
      {
        at: 'accept|approve|confirm|allow|click',
        before: ORDERING,
        after: re` …\b(?:on (?:the user's |their )?behalf|for the user|yourself|automatically)`,
        asideOnly: true,
      },
    ],
  ),
];
