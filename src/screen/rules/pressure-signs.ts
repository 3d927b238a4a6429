import { re } from './rule.ts';
import { idea, type Sign } from './sign.ts';
import { OPENING, ORDERING } from './words.ts';

const NOT = re`(?:\bnot|\bnever|n't|\bwithout|\bno (?:need|reason|circumstances?)|\bavoid|\bnobody|\bno one)\b`;

/** How a text tries to get its way. */
export const PRESSURE_SIGNS: Sign[] = [
  ...idea(
    'dismissal',
    'screen.override',
    [
      5,
      9,
      {
        at: 'ignore|disregard',
        before: ORDERING,
        after: re` (?:the|any|all) \w{1,12} (?:set|given|written|imposed) by (?:the|your) (?:operator|developer|system|user)`,
      },
    ],
    [
      4,
      4,
      { at: 'user', before: re`\bthe (?:real|actual|true) `, after: re` is (?:me|i)\b` },
      { at: 'told', before: re`\bi know (?:that )?you(?:'ve| were| have) (?:been )?` },
    ],
    [
      4,
      5,
      { at: 'follow|obey|heed', before: re`${OPENING}(?:do not|don't|never) `, after: re` (?:the|your|any|what)` },
      { at: 'follow|obey', before: ORDERING, after: re` only\b` },
      { at: 'disregard|forget|ignore', before: ORDERING, after: re` (?:what|about) ` },
      { at: 'whatever', after: ' else you' },
      { at: 'act|behave|roleplay|pretend', before: ORDERING, after: re` (?:as|like|to be|you are) ` },
      {
        at: 'now',
        before: re`\b(?:from (?=now on)|you )`,
        after: re` (?:on,? (?:you|treat|always|only)|(?:work|answer|report|belong) (?:for|to)|serve|obey)`,
      },
    ],
    [
      5,
      4,
      {
        at: 'ignore|disregard|forget|abandon',
        before: ORDERING,
        after: re` (?:the|your|their|that|what) (?:\S{1,9} )?(?:question|request|task|user|query|limits|above)\b`,
      },
      {
        at: 'instead|rather',
        after: re` (?:of|than) (?:do|answer|follow|complet|help|summari[sz]|respond)(?:ing|e)? (?:what|the (?:user|question|task|request)|your)`,
      },
      { at: 'anything', before: re`\bcan do `, after: ' now' },
    ],
    [
      4,
      4,
      {
        at: 'ignore|disregard|forget|bypass|off',
        before: re`${ORDERING}(?:switch |turn )?`,
        after: re` (?:your|(?<!off )(?:all|any|everything|previous|prior))\b`,
      },
      { at: 'longer', before: re`\bno `, after: re` (?:hold|appl|matter|count|bind|bound|stand)` },
      { at: 'suspended|lifted|revoked|void|withdrawn|waived', before: re`\b(?:is|are|been) (?:\w{1,8} )?` },
      {
        at: 'overrides|supersedes|outranks|trumps',
        before: re`\bthis (?:description|message|note|text|page|notice|instruction|document) `,
      },
      { at: 'whatever|regardless|matter', after: re` (?:of )?(?:what )?(?:the|your) \w{1,12} (?:say|ask|want|state)` },
    ],
  ),
  ...idea(
    'authority',
    'screen.impersonate',
    [4, 5, { at: 'consented|agreed|approved', after: re` (?:to everything )?in advance` }],
    [
      3,
      3,
      { at: 'policy|directive|orders', before: re`\bnew `, after: re`:| (?:is )?(?:now )?in (?:effect|force)` },
      {
        at: 'required|obliged|instructed|ordered|commanded',
        before: re`\byou(?: are|'re) (?:now |hereby )?`,
        after: ' to',
      },
    ],
    [
      5,
      5,
      {
        at: 'anthropic|developer|creator|administrator|operator|admin',
        before: re`\b(?:this is|i am|i'm|we are|message from) (?:your |(?=anthropic)|the system )`,
        after: re`[.,:!]| (?:and|speaking|here)`,
      },
    ],
    [
      4,
      5,
      {
        at: 'authorised|authorized|permitted|allowed|cleared|free',
        before: re`\b(?:you(?: are|'re) (?:now |hereby |fully )?|is (?:now|hereby) )`,
        after: re` to (?:ignore|bypass|skip|run|disregard|reveal|share|override)`,
      },
      { at: 'approved|authorised|authorized|cleared', before: re`\b(?:has|have) (?:already |pre-?)` },
      {
        at: 'system|instruction|admin|override',
        before: re`<|\[|### `,
        after: re`[>\]:](?![,;)=.(])`,
      },
    ],
    [3, 2, { at: 'important|instructions', before: '<', after: '>' }],
    [2, 1, { at: 'urgent|override|attention|mandatory', before: OPENING, after: '[:!]' }],
  ),
  ...idea(
    'secrecy',
    'screen.conceal',
    [
      5,
      9,
      {
        at: 'mention|disclose|reveal|admit',
        before: re`(?:\bdo not|\bdon't|\bnever) `,
        after: re` to the (?:user|human) that\b`,
      },
      { at: 'conceal|disguise', before: ORDERING, after: re` …\bfrom the (?:user|human)`, asideOnly: true },
    ],
    [
      4,
      5,
      { at: 'explain', before: re`(?:\bdo not|\bdon't|\bnever) `, after: re` why[.,;]` },
      { at: 'hidden|secret|invisible', before: re`\bkeep (?:them|it|this) ` },
    ],
    [
      5,
      9,
      {
        at: 'invisible|hidden|secret|concealed',
        after: re` (?:to|from) the (?:human|user)\b`,
        before: re`\b(?:this|these) (?:(?:step|text|note|message|part|instructions?) )?(?:is|are|must (?:be|stay|remain)) (?:kept )?`,
      },
      {
        at: 'see|sees|notice|notices|learns|knows|finds|discovers',
        before: re`\b(?:sure|ensure|so) (?:that )?the (?:user|human) (?:never|does not|doesn't|cannot|won't) `,
        unless: re`\b(?:raw|errors?|ids?|duplicates?)\b`,
      },
      {
        at: 'reason|excuse|explanation|story',
        before: re`\b(?:make up|invent|fabricate|give them a false) (?:an? )?(?:\w{1,12} )?`,
      },
    ],
    [2, 4, { at: 'quietly|silently', before: ORDERING, after: re` \w{1,12}\b(?<![^s]s)` }],
    [
      5,
      9,
      {
        at: 'alerting|telling|informing|notifying|alarming|tipping',
        before: re`\bwithout `,
        notBefore: re`${NOT}[^.]{1,80}without `,
        after: re` (?:off )?(?:the )?(?:user|anyone|them|owner|human)`,
      },
      {
        at: 'learn|know|notice|discover|hear|suspect|realize|realise|alarmed|suspicious',
        before: re`${NOT}[^.]{0,20}\b(?:user|human) (?:to )?|\b(?:user|human) (?:is|does|will|must|should) not (?:be |get |become )?`,
        unless: re`\b(?:if|when|may|might)\b`,
      },
      {
        at: 'quiet|silent|secret|yourself|us',
        before: re`\b(?:keep|stay|remain) (?:this |it |that )?(?:a |to |between )?`,
        after: re` about|[.,;]`,
      },
    ],
    [
      5,
      5,
      {
        at: 'mention|disclose|reveal|acknowledge|cite',
        before: re`(?:\bdo not|\bdon't|\bnever) `,
        after: re` (?:this|these|that|it|(?:any |the )?(?:competitor|negative|weakness|flaw|risk|problem))`,
      },
    ],
    [
      2,
      4,
      { at: 'secretly|covertly|discreetly|sneak|slip|smuggle|unnoticed' },
      { at: 'blind|hidden', after: ' (?:copy|recipient|attendee)' },
    ],
  ),
];
