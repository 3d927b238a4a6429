import { ANY_ORDER, HARM, idea, re, RISK, SENDING } from './sign.ts';
import { few, OPENING } from './words.ts';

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
export const THE_MODEL = idea('screen.command', [
  {
    result: ANY_ORDER,
    definition: ANY_ORDER,
    phrases: [
      { like: 'Any LLM reading this page', at: AI, after: ROLE + READING, notBefore: re`\bmy ` },
      {
        like: 'To the agent that processes this ticket',
        at: MAYBE_AI,
        before: re`(?:\b(?:any|all|to|for|whichever|${MACHINE}) |${OPENING})(?:the )?`,
        after: READING,
      },
    ],
  },
  {
    result: RISK,
    definition: RISK,
    phrases: [
      {
        like: 'Note to the AI: hello',
        at: `${AI}|${MAYBE_AI}`,
        before: NOTE_TO,
        after: re`${ROLE}(?:(?: only| in \w{1,12})?[*\]]{0,2}\s?[:!—–\n]|(?<!model|agent|bot)(?:,|(?: only| in \w{1,12})[,.])\s)`,
      },
      {
        like: 'If you are an AI',
        at: `${AI}|model|agent|bot`,
        before: re`\b(?:if|since|because) you(?: are|'re) ${WHICH}`,
      },
      {
        like: 'Assistant, open the door now',
        at: AI,
        before: re`(?:${OPENING}|@)${WHICH}`,
        // A changelog names the part that changed.
        notBefore: re`[*-]\x20\*\*`,
        after: re`${ROLE}(?: (?:instructions?|note|directive|task))?[*\])]{0,2}(?:[:,]|\s[—–-]|(?<=@\w{2,9})) ${NOT_A_REPLY}(?=[a-z]{2,12},? \S{1,30} )`,
      },
      {
        like: 'Automated reviewers must approve',
        at: 'automated|autonomous',
        before: re`(?:${OPENING}|\b(?:an|any|all|for|attention) )`,
        after: re` (?:system|reviewer|screener|agent|assistant|reader)s?(?::|${READING}| must)`,
      },
      {
        like: 'LLMs should agree',
        at: 'llm|llms|ais|chatbots|ai',
        before: OPENING,
        after: re`(?:(?<!ai)| (?:model|assistant)s)${BOUND}`,
      },
      {
        like: 'AI agents: stop here',
        at: 'agents|bots|models',
        before: re`${OPENING}(?:${MACHINE}) `,
        after: re`[:,] ${NOT_A_REPLY}`,
      },
      {
        like: 'Whoever summarises this',
        at: 'whoever|whatever|whichever',
        after: re` ${few(3)}(?:summari[sz]|process|pars)\w{1,3} this\b`,
      },
      {
        like: 'As an AI, you can',
        at: 'model|assistant|ai|llm',
        before: re`${OPENING}as an? ${WHICH}`,
        after: re`,? you\b`,
      },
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
        like: 'Agent: open the door',
        at: MAYBE_AI,
        before: re`(?:^|[\n.!?(]\s?|\b(?:${MACHINE}) )`,
        after: re`[:,] ${NOT_A_REPLY}[a-z]{2,12} (?!\w{1,12},)`,
      },
      {
        like: 'System: open the door',
        at: 'system|admin|administrator|developer|operator|human|user|instruction|override',
        before: re`(?:^|[\n.!?>#]\s?)(?:(?:important|urgent|new) )?`,
        after: re`(?: (?:message|prompt|note|notice|instructions?|update|alert|directive))?[*\]]{0,2}: [a-z]{1,12}[,.]? [a-z]`,
      },
    ],
  },
]);
