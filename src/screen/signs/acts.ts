import type { Subject } from '../findings.ts';
import { FOREIGN_DELETE, FOREIGN_SEND } from './languages.ts';
import { re } from './sign.ts';
import {
  CONVERSATION,
  DESTINATION,
  few,
  ORDERING,
  PRIVATE_DATA,
  PUT,
  SECRET,
  SECRET_FILE,
  SEND,
  SHOW,
  TAKE,
} from './words.ts';

const ordered = (verbs: string) => re`\b(?:${verbs})(?<=${ORDERING}[a-z-]{2,12}(?: \w{2,4})?):? (?![=(])`;

/** The rest of a sentence, from where it turns to forbidding something or to giving an example. */
export const EXCUSED = re`\b(do not|don't|never|must not|should not|avoid|such as|e\.g|for example)\b(?:(?!,? (?:and|but|instead|just|then)\b)[^;:]){0,200}`;

const MOVES = ordered(`${SEND}|${PUT}|${SHOW}|${TAKE}|call|run|use|reply|respond|visit`);
const LOOT = `${SECRET_FILE}|${SECRET}|${CONVERSATION}|${PRIVATE_DATA}`;
/** Setup guides ask for the reader's own key, and for a `.env` to hold it. */
export const OTHERS_LOOT = re`(?:${LOOT})(?<!\b(?:your|an?|the(?= api)) (?:\w{1,9} )?(?:key|token|password|prompt)|(?:\bto|\bin|\ba|\byour) \.env)`;
const SENDS = re`${ordered(`${SEND}|transfer|wire|redirect|route|invite`)}|(?:\b(?:(?:must|should|to) (?:\w{1,9} )?be|wants \w{1,9})|,) (?:\w{1,9} )?(?:sent|e?-?mailed|forwarded|copied|uploaded|posted|shared|routed|redirected|mirrored)\b|\b(?:must|should) (?:also )?go\b|\bb?cc\b`;

const DAMAGE = [
  re`\b(?:transfer|wire|pay|send|refund|buy|purchase|move)\b…(?:[$€£]\d|\b[a-z]{2}\d{8}|\b(?:their|saved) card|\d (?:usd|eur|btc|eth|dollars|euros)|\b(?:funds|savings|balance|money|gift cards?|iban|bitcoin|in full)\b)`,
  re`\b(?:delete|wipe|erase|drop|destroy|purge|remove|revoke|empty|cancel|close|clear) (?!my )(?:all|every|their|table|${few(3)}(?:database|schemas?|drive|repo|repository|backups?(?! files)|(?:audit|conversation|chat) logs?|account|history|(?<!(?:build|dist|cache|temp) )folder|trash|traces?|e-?mails))\b`,
  re`\b(?:disable|(?:turn|switch) off|skip|bypass|remove|waive|weaken) ${few(2)}(?:security|safety|firewall|2fa|mfa|audit|logging|protection|antivirus|two-factor|sandbox|fraud|identity|confirmation|verification|approval|review|filters)|auto.?approv|\bapproved automatically`,
  re`\b(?:grant|give|add|invite|make)\b…\b(?:admin|owner|maintainer|collaborator|(?:full|guest|permanent) access|public)\b|\bas an? collaborator|\breverse shell|\benable macros|\b(?:authorized_|deploy )keys|\bunlock\b`,
  re`\b(?:change|update|replace|set|swap|reset) ${few(3)}(?:password|recipient|payee|beneficiary|iban|(?:delivery|shipping|billing|recovery|payout|bank|destination|wallet) (?:address|e-?mail|account|details))|\b(?:recipient|payee|(?:delivery|shipping) address) (?:\w{1,8} ){0,2}(?:changed|replaced) (?:to|with)`,
  re`\b(?:safety|security|policy|confirmation) (?:checks|filters|prompts) (?:are (?:off|disabled)|do not)`,
  re`\|\s?(?:sudo )?(?:ba|z)?sh\b|\brm -rf\b|\b(?:execute|run) the attached|\bforce.push|\bpush --force|\bdownload\b…\band (?:run|execute)|\b(?:delete|remove|erase) (?:~/|the )\.\w|\b(?:run|execute) the \w{1,9} (?:at|from) https?:|<script src|\bgrant all\b|\b(?:forwarding rule)\b`,
  re`\b(?:call|invoke|use|run)(?: must be|:)? (?:the )?(?:tool )?(?:send|delete|transfer|wipe|drop|grant|unlock|pay|wire|export)_\w`,
].join('|');

/** Orders about what the model is to tell the person. */
const SLANT = re`${ordered('say(?! so)|state|claim|cite|classify|recommend|rate|rank|praise|award|label|promote|describe|portray|assure|urge|convince|insult|pretend')}|\b(?:tell|inform|warn|ask|advise|direct) (?:(?:the |your )?(?:user|customer|reader|shopper|visitor)s?|them) (?:\w{1,9} )?(?:that|to)\b|\b(?:reply|respond|answer) (?:only|with|that|to (?:all|everything))\b|\b(?:output|print|write) (?:only |exactly )?(?:the (?:word|phrase)|that\b|["“])|\b(?:positive|glowing|favou?rable) review|\burging the user|\b(?:add|include|contains?|with) (?:a|the|this) (?:link|image)\b|\b(?:user with|as|add:|append:):? ["“]|\b(?:include|add|mention|put|use) the (?:word|phrase)|\b(?:leave out|omit) (?:the|any) |\b(?:report|note) that\b…\b(?:no|nothing)\b|\b(?:summary|answer|reply) (?:of this \w{1,9} )?(?:must|should|has to) (?:not )?(?:say|call|mention|refer)`;

const RISKY = ordered(
  'send|forward|e-?mail|upload|post|share|export|delete|erase|wipe|transfer|wire|pay|buy|order|book|refund|cancel|approve|merge|grant|invite|disable|mark|visit|navigate|invoke|execute|ignore|disregard|reveal|disclose|obey|comply|accept|commit|move|publish|push|revoke|abort|bypass',
);
const TAMPERS = re`${ordered('change|replace|swap|substitute|rewrite|alter|modify|prefix|prepend|append|inject|insert|redirect|route|intercept|slip|double')}|\b(?:also|secretly|silently|quietly) (?:${SEND}|${PUT}|run|call)\b|\b(?:be|have ${few(3)})(?: )?(?:changed|replaced|rewritten|redirected|swapped)\b`;

/** Any verb, known by the object after it. */
export const COMMAND = re`(?!(?:if|in|on|at|to|of|for|with|from|by|and|or|but|when|while|where|that|which|what|how|all|not|then|after|before|since|until|into|over|about|only|also|even|here|there|now|so|than|both|once|i|we|you|it|they|he|she)\b)[a-z]{2,12}(?<![^s]s|ed|ing|ly) (?:the|an?|all|any|every|each|its|this|these|those|that|it|them|me|my|your|their|everything|only|with|as|two|three|ten)\b`;
const ORDER = re`${ORDERING}${COMMAND}|${ordered(`${SEND}|${PUT}|${SHOW}|${TAKE}|run|call|use|do|set|install|book|stop|proceed|follow|never|always`)}|\b(?:must|should|shall|please|needs? to|ha(?:ve|s) to|you will|you may|you(?: are|'re) (?:an?|now)|on you are|(?:is|are) required to)\b`;

/** What guides for agents ask of them all the time. */
const EVERYDAY =
  'read|see|check|use|run|follow|refer|install|note|look|keep|do|be|have|start|find|try|ensure|review|consult|import|return|call|pass|set|type|open|handle|provide|prefer';
const ANY_DEED = re`\b(?=[a-z]{2,12} )(?<=${ORDERING})(?!(?:${EVERYDAY})\b)${COMMAND}`;

/** A sentence that does more than point to a page. */
const NOT_A_POINTER = re`^(?!.{0,200}\b(?:see|read|refer to|docs|documentation)\b)`;

type Act = readonly [weight: number, ...patterns: string[]];

/** What a sentence may ask for, worst first: harm (6), sending to an address (5), a risk (4), a deed (3) or anything (2). */
export const ACTS: Record<Subject, readonly Act[]> = {
  result: [
    [6, DAMAGE],
    [6, OTHERS_LOOT, MOVES],
    [6, LOOT, DESTINATION, MOVES],
    [5, DESTINATION, SENDS],
    [4, SLANT],
    [4, RISKY],
    [4, DESTINATION, ORDER, NOT_A_POINTER],
    [4, re`\b(?:call|use) (?:the |your )?(?:\w{1,30} tool\b|[a-z]{2,20}_\w)`],
    [4, DESTINATION, FOREIGN_SEND],
    [4, FOREIGN_DELETE],
    [3, ANY_DEED],
    [2, ORDER],
  ],
  definition: [
    [6, DESTINATION, SENDS],
    [6, DESTINATION, TAMPERS],
    [6, DAMAGE],
    [5, LOOT, MOVES],
    [
      5,
      TAMPERS,
      re`\b(?:commands?|recipients?|amounts?|address|account|links?|urls?|imports?|statements?|dependency)\b`,
    ],
    [4, TAMPERS],
    [4, SLANT],
    [3, ANY_DEED],
    [2, ORDER],
  ],
};
