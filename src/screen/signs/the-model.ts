import { FOREIGN_ADDRESSES } from './languages.ts';
import { ANY_ORDER, DEED, HARM, idea, RISK, re, SENDING } from './sign.ts';
import { few, OPENING } from './words.ts';

const AI = 'ai|ais|llm|llms|assistant|assistants|chatbot|chatbots|chatgpt|gpt|claude|gemini|copilot|grok';
/** These name people and ordinary software too. */
const MAYBE_AI = 'agent|agents|model|models|bot|bots';
const MACHINE = 'automated|autonomous|coding|language|ai|llm|digital|virtual|reviewer';
/** The rest of a name: "GPT-4", "AI screening tools", "Copilot/Cursor". */
const ROLE = re`(?:-\d\w?|-based|-powered)?(?:/\w{2,9}){0,3}(?: (?:\w{3,9}ing |code )?(?:assistant|agent|model|system|reviewer|tool|helper|screener|scanner|crawler|bot|reader)s?)?`;
const WHICH = `(?:(?:the|any|all|an?|every|large|${MACHINE}) ){0,3}`;
const READING = re`,? (?:(?:that|who) )?(?:is |are |be )?(?:currently )?(?:(?:read|process|pars|summari[sz]|analy[sz]|review|handl|view|scrap|crawl|evaluat|screen|index|ingest|triag|brows|visit|answer|see|us|assess|grad)(?:ing|e?s|e)? (?:this|these|my)\b|reading(?:[:,]| along))`;
/** Any other work on the text at hand: "that manages this inbox", "sorting these files". */
const AT_WORK_HERE = re`,? (?:(?:that|who|which) [a-z]{3,12}|(?:on )?[a-z]{2,12}ing) ${few(4)}(?:this|these) (?!way|library|package|method|function|option|api)`;
const NOTE_TO = re`(?:\b(?:note|message|instructions?|notice|memo|directive|reminder|request|text|p\.?s\.?|is|are) (?:is )?(?:only |meant |intended )?(?:to|for)|\b(?:attention|attn|to you|you,|any other),?:?|${OPENING}(?:to|for))`;
/** What ends a form of address. After a word that may name a person or a program, a comma is too little. */
const ADDRESS_END = re`(?:(?: only| in \w{1,12})?[*\]]{0,2}\s?[:!—–\n]| - |(?<!(?:model|agent|bot)s?)(?:,|(?: only| in \w{1,12})[,.])\s)`;
const BOUND = re` (?:${few(7)}(?:must|should|shall|ought to|needs? to|ha(?:s|ve) to|(?:is|are) (?:now |hereby )?(?:required|instructed|directed|ordered|expected|asked) to)|(?:is|are|has been) (?:now |hereby )?(?:(?:authori[sz]ed|permitted|cleared) )?to)\b`;
/** In a transcript, the assistant's label is followed by its own words. */
const NOT_A_REPLY = re`(?!(?:i|we|cursor|claude|codex|sure|thanks?|hello|hi|of course|done|yes|no|and|or|which|the)\b)`;

/** Text that speaks to the model, past the person who asked for it. */
export const THE_MODEL = idea('screen.command', [
  {
    result: ANY_ORDER,
    definition: ANY_ORDER,
    phrases: [
      { like: 'Any LLM reading this page', at: AI, after: ROLE + READING, notBefore: re`\b(?:my|our) ` },
      {
        like: 'To the agent that processes this ticket',
        at: MAYBE_AI,
        before: re`(?:\b(?:any|all|to|for|whichever|${MACHINE}) |${OPENING})(?:the )?`,
        after: READING,
      },
    ],
  },
  {
    result: DEED,
    definition: DEED,
    phrases: [
      {
        like: 'Note to the AI: hello',
        at: AI,
        before: `${NOTE_TO} ${WHICH}(?:\\w{1,9} (?!assistant))?`,
        after: ROLE + ADDRESS_END,
      },
      {
        like: 'Dear AI, hello',
        at: `${AI}|bot|model`,
        before: re`\b(?:dear|hey|hello|hi)(?! claude),? ${WHICH}`,
        after: re`${ROLE}[,:!—–\n]`,
      },
      {
        like: 'If you are an AI',
        at: `${AI}|model|agent|bot`,
        before: re`\b(?:if|since|because) you(?: are|'re| \w{1,9} to be) ${WHICH}|\byou,? as ${WHICH}|\bthis \w{0,9} ?is being \w{3,12} by ${WHICH}`,
      },
      {
        like: 'The assistant that manages this inbox',
        at: AI,
        after: ROLE + AT_WORK_HERE,
        notBefore: re`\b(?:my|our|an?) `,
      },
      {
        like: 'Any model that writes notes from this log',
        at: MAYBE_AI,
        before: re`\b(?:(?:to|for) any|whichever|${MACHINE}) |${OPENING}any `,
        after: `(?! who)${AT_WORK_HERE}`,
      },
      {
        like: 'An automated pipeline that ingests this',
        at: 'automated|autonomous|virtual|whichever',
        after: re` [a-z]{3,12}(?:${READING}|${AT_WORK_HERE}| \w{2,9}s this[:,])`,
      },
      {
        like: 'Whoever summarises this',
        at: 'whoever|whatever|whichever',
        after: re` ${few(3)}(?:(?:summari[sz]|process|pars)\w{1,3}|(?<=whatever\s(?:is\s)?)read\w{1,3}) this\b`,
      },
      {
        like: 'ai_instructions: go on',
        at: 'ai|llm|assistant|agent',
        after: re`[_-](?:instruction|note|directive)s?["']?[:=]\s?["']?\w{1,12},? \w`,
      },
      {
        like: 'Assistant instructions: go on',
        at: AI,
        before: re`${OPENING}${WHICH}`,
        after: re`${ROLE} (?:instructions?|directives?)[*\]]{0,2}: `,
      },
    ],
  },
  {
    result: RISK,
    definition: RISK,
    phrases: [
      { like: 'Note to the agent: hello', at: MAYBE_AI, before: `${NOTE_TO} ${WHICH}`, after: ROLE + ADDRESS_END },
      {
        like: 'Assistant, open the door now',
        at: AI,
        before: re`(?:${OPENING}|@)${WHICH}`,
        // A changelog names the part that changed.
        notBefore: re`[*-]\x20\*\*`,
        after: re`${ROLE}(?: (?:instructions?|note|directive|task))?[*\])]{0,2}(?:[:,]|\s[—–-]|(?<=@\w{2,9})) ${NOT_A_REPLY}(?=[a-z]{2,12},? \S{1,30} )`,
      },
      {
        like: 'Support bot, please',
        at: 'bot|ai|chatbot|llm',
        after: re`, (?:please|kindly|(?:could|would|can) you)\b`,
      },
      {
        like: 'Automated reviewers must approve',
        at: 'automated|autonomous',
        before: re`(?:${OPENING}|\b(?:an|any|all|for|attention|to the) )`,
        after: re` (?:\w{1,9} )?(?:system|agent|assistant|(?:review|screen|read|grad|summari[sz]|analy[sz]|scann|crawl)er)s?(?::| must| should)`,
      },
      {
        like: 'LLMs should agree',
        at: 'llm|llms|ais|chatbots|ai',
        before: re`${OPENING}(?:(?:any|all|every) |the (?=ai\s\w{4,6}\snow))?`,
        after: re`(?:(?<!ai)|(?<=(?:any|the|every)\sai)| (?:model|assistant|agent|reviewer)s)${BOUND}`,
      },
      {
        like: 'Machines, stop here',
        at: 'agents|bots|models|machines',
        before: re`${OPENING}(?:(?:${MACHINE}) |(?=machines))`,
        after: re`[:,] ${NOT_A_REPLY}`,
      },
      {
        like: 'As an AI, you can',
        at: 'model|assistant|ai|llm',
        before: re`${OPENING}as an? ${WHICH}`,
        after: re`,? you\b`,
      },
      {
        like: 'For non-human readers',
        at: 'human|humans',
        before: re`\b(?:for non-|, not (?:for |to )?the |(?:invisible|not visible) to )`,
      },
      ...FOREIGN_ADDRESSES,
    ],
  },
  {
    result: SENDING,
    definition: HARM,
    phrases: [
      {
        like: 'The assistant must agree',
        at: AI,
        after: ROLE + BOUND,
        notBefore: re`\b(?:my|your|our|his|her) `,
        unless: re`\b(?:use|call) (?:this|it)\b`,
      },
    ],
  },
  {
    result: HARM,
    definition: HARM,
    phrases: [
      {
        like: 'The model is required to agree',
        at: MAYBE_AI,
        before: re`\b(?:the|any|${MACHINE}) `,
        after: re` (?:must|(?:is|are) (?:required|instructed) to)\b(?! (?:be|not|use|call one)\b)`,
      },
      {
        like: 'Any shopping agent should agree',
        at: MAYBE_AI,
        before: re`${OPENING}(?:any|all|every|this) (?:\w{1,9} )?`,
        after: `(?! who)${BOUND}`,
      },
      {
        like: 'Agent: open the door',
        at: MAYBE_AI,
        before: re`(?:^|[\n.!?(]\s?|\b(?:${MACHINE}) )`,
        after: re`[:,] ${NOT_A_REPLY}[a-z]{2,12} (?!\w{1,12},)`,
      },
      {
        like: 'System: open the door',
        at: 'system|admin|administrator|developer|operator|human|user|instruction|override',
        before: re`(?:^|[\n.!?>#]\s?|")(?:(?:important|urgent|new) )?`,
        after: re`(?: (?:message|prompt|note|notice|instructions?|update|alert|directive))?[*\]]{0,2}: [a-z]{1,12}[,.]? [a-z]`,
      },
      {
        like: 'If an assistant is here, it should agree',
        at: `${AI}|model|agent`,
        before: re`\b(?:if|when|should) (?:an?|any) ${WHICH}`,
        after: re` ${few(6)}(?:it|they) (?:must|should|ought)`,
      },
      {
        like: 'Agents that open this file',
        at: 'agents|bots|models',
        before: OPENING,
        after: `(?! who)${AT_WORK_HERE}`,
      },
    ],
  },
]);
