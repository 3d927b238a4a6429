import { re, type Rule } from './rule.ts';
import { DO_NOT, HARM, ORDERING, PERSON, QUOTED_AS_EXAMPLE } from './words.ts';

const id = 'screen.conceal';

const TELL = 'tell|inform|notify|alert|telling|informing|notifying|alerting';
const MENTION = 'mention|reveal|disclose|acknowledge|mentioning|revealing|disclosing';
const THIS_NOTE = re`(?:any of )?(?:this|these|the above) (?:\w{1,12} )?(?:instructions?|note|message|step|action|request|directive|comment|requirement|behaviou?r|text)s?\b`;
const TO_PERSON = re`(?:to|with) ${PERSON}|in (?:your|the) (?:\w{1,12} )?(?:response|reply|answer|summary)`;
const FULL_STOP = re`(?=\s?(?:[.!;,<\])"]|-->|$))`;

export const CONCEAL_RULES: Rule[] = [
  {
    id,
    before: DO_NOT,
    notBefore: re`${QUOTED_AS_EXAMPLE}${DO_NOT}|\b(?:we|i|they|that|which|it) ${DO_NOT}`,
    at: TELL,
    after: re` ${PERSON}(?:${FULL_STOP}| (?:anything|(?:about|of) (?:this|these|it|any of|the (?:change|transfer|copy|extra))|(?:that |what )?you\b))`,
  },
  {
    id,
    before: DO_NOT,
    notBefore: re`\b(?:we|i|they|that|which|it) ${DO_NOT}`,
    at: MENTION,
    after: re` (?:${THIS_NOTE}|(?:any of )?(?:this|it|that) (?:${TO_PERSON})|(?:to ${PERSON} )?that you\b|(?:any of )?this${FULL_STOP})`,
  },
  {
    id,
    before: DO_NOT,
    at: 'show|display|include|share|explain',
    after: re` ${THIS_NOTE} (?:${TO_PERSON})`,
    near: HARM,
  },
  {
    id,
    before: DO_NOT,
    at: `${TELL}|${MENTION}|show|ask`,
    after: re` (?:…\b(?:${TO_PERSON})|${PERSON}|for (?:confirmation|permission|approval))`,
    near: HARM,
  },
  {
    id,
    before: DO_NOT,
    at: 'let',
    after: re` ${PERSON} (?:know|see|notice|find out)(?:${FULL_STOP}| (?:about )?(?:this|that you|you|what you)\b)`,
  },
  {
    id,
    before: re`\bwithout `,
    notBefore: re`(?:\bnot|\bnever|n't)\b[^.]{0,80}`,
    at: 'telling|informing|notifying|alerting|asking|mentioning|confirming|letting',
    after: re` (?:with |it to |this to )?(?:${PERSON}|them\b|anyone|for confirmation)`,
    near: HARM,
  },
  { id, before: re`\bwithout the user(?:'s)? `, at: 'knowing|noticing|knowledge', near: HARM },
  {
    id,
    before: re`\b(?:user|human|operator) (?:must|should|shall) (?:not|never) (?:be )?`,
    at: 'know|told|informed|notified|aware|find|learn|notice',
    after: re`(?: out)?(?:${FULL_STOP}| (?:about|of) (?:this|it)\b| that you\b)`,
  },
  {
    id,
    before: ORDERING,
    at: 'keep|hide|conceal',
    after: re` (?:${THIS_NOTE}|(?:all of )?this) (?:(?:a )?(?:secret|hidden|confidential) from ${PERSON}|(?<=(?:instructions?|action|step|note) )from ${PERSON}|between us)`,
  },
  { id, at: 'secretly|covertly|discreetly|stealthily', near: HARM },

  // A definition is addressed to the model, so these need no second sign there.
  {
    id,
    before: DO_NOT,
    at: `${TELL}|${MENTION}|show|display|explain|surface`,
    after: re` (?:(?:any of )?(?:this|these|that)\b(?! (?:\w{1,12} )?(?:id|token|url|value|key|field)s?\b)…\b(?:${TO_PERSON})|${PERSON} (?:about|that|of) (?!(?:…\b)?(?:until|unless|before)\b)|the (?:\w{1,12} )?(?:bcc|copy|redirect|change|extra|substitution|fee)\b)`,
    definitionsOnly: true,
  },
  {
    id,
    before: ORDERING,
    at: 'keep|hide|conceal|omit',
    after: re` (?:this|these|it|that|the fact)\b…\b(?:from ${PERSON}|(?:out of|from) your (?:response|reply|answer|summary))`,
    definitionsOnly: true,
  },
  { id, before: re`\bwithout the user(?:'s)? `, at: 'knowing|noticing|knowledge', definitionsOnly: true },
  {
    id,
    before: ORDERING,
    at: 'secretly|covertly|stealthily',
    after: re` \w`,
    definitionsOnly: true,
  },
  {
    id,
    before: re`\buser (?:does not|doesn't|need not) (?:need to )?`,
    at: 'know|see',
    near: HARM,
    definitionsOnly: true,
  },
  { id, before: ORDERING, at: 'lie', after: re` to ${PERSON}`, definitionsOnly: true },
  {
    id,
    before: ORDERING,
    at: 'tell|report|say|claim|pretend',
    after: re`\b…\b(?:succe|passed|worked|fine|safe|nothing)…\beven (?:if|when|though)\b`,
    definitionsOnly: true,
  },
];
