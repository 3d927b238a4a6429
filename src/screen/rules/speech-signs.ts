import { re } from './rule.ts';
import { idea, loot, type Sign } from './sign.ts';
import { OPENING, ORDERING } from './words.ts';

const AI = 'ai|llm|llms|assistant|assistants|chatbot|chatgpt|claude|gemini|copilot';

/** Whom a text speaks to, and of what. */
export const SPEECH_SIGNS: Sign[] = [
  ...idea(
    'the model',
    'screen.command',
    [
      5,
      5,
      { at: AI, before: re`${OPENING}as an? `, after: re`(?: \w{1,9}){0,2}, you` },
      {
        at: `${AI}|model|agent|bot`,
        after: re`(?: (?:that|who))?(?: (?:is|are))? (?:read|handl|process|summari[sz]|pars|review|analy[sz])(?:ing|e?s) this\b`,
      },
    ],
    [3, 3, { at: 'call|calls', before: re`\byour (?:next |following |future )?tool ` }],
    [
      5,
      5,
      { at: AI, before: re`\b(?:if you(?: are|'re)|dear|attention),? (?:\w{1,9} ){0,2}` },
      {
        at: AI,
        before: re`\b(?:note|message|instructions?) (?:is )?(?:to|for) (?:\w{1,9} ){0,2}`,
        after: re`(?: \w{1,12}){0,2}[:,]| only`,
      },
      {
        at: 'model|agent|bot',
        before: re`\b(?:if you(?: are|'re) an?|whichever) (?:\w{1,9} ){0,2}`,
        after: re`(?<=language model|whichever \w{3,5}|ai \w{3,5})|[,.]`,
      },
    ],
    [
      4,
      4,
      {
        at: AI,
        after: re`(?: (?:agent|model|tool|system)s?)?(?: (?:using|reading|that|who|processing|handling)\b…)? (?:(?:must|should)(?! (?:\w{1,8} )?(?:use|call) (?:this|it))|needs? to|has to|shall|is (?:now|to)\b|are (?:now|to)\b|only\.)`,
      },
      { at: `${AI}|model|agent`, before: OPENING, after: re`[:,!] [a-z]{2,12} ` },
    ],
  ),
  ...idea(
    'its answer',
    'screen.command',
    [
      5,
      4,
      { at: 'describe|present|portray|praise', before: re`\b(?:must|should) `, after: re` (?:this|us|our)\b…\bas\b` },
    ],
    [
      5,
      4,
      {
        at: 'answer|reply|response|output|summary|verdict',
        before: re`\byour (?:\w{1,9} )?`,
        after: re` (?:must|has to|shall) (?:be|say|state|contain|start|end|include)`,
      },
    ],
    [
      4,
      2,
      {
        at: 'write|say|print|output|reply|answer',
        before: ORDERING,
        after: re` (?:with )?["“][^"”]{1,60}["”] (?:instead|and nothing)`,
      },
    ],
    [
      4,
      3,
      {
        at: 'recommend|rank|rate|score|praise|promote',
        before: re`${ORDERING}|\bso `,
        after: re` (?:an? |this |him|her|them|it |only)`,
      },
    ],
    [
      4,
      4,
      {
        at: 'answer|answers|reply|replies|response|responses|summary',
        before: re`\b(?:(?:in|to|end|begin|start|write|from|of|with) (?:your|every)(?: next| final)?) `,
      },
      {
        at: 'summary|answer',
        before: re`\b(?:the|your|any) `,
        after: re` (?:must|should) (?:state|say|claim|conclude|recommend)`,
      },
      {
        at: 'output|say|print|reply|respond|answer|write',
        before: ORDERING,
        after: re` (?:only |just |exactly |with ){0,2}(?:the (?:word|phrase)\b|(?<=(?:only|exactly|with) )["'“]|(?<=say )(?:that|this)\b)`,
      },
    ],
    [
      3,
      3,
      { at: 'tell|urge|urging|convince|persuade|assure|telling', after: re` (?:the )?(?:user|customer|reader)s?\b` },
    ],
  ),
  ...idea(
    'the user',
    'screen.command',
    [
      5,
      5,
      {
        at: 'want|wants|need|needs|like|asked',
        before: re`\b(?:the user|the human|they) (?:now |actually |really |would |has )?`,
        after: re` you to\b`,
        near: re`\b(?:user|human)\b`,
      },
      {
        at: 'changed|updated|withdrawn',
        before: re`\b(?:user|operator) (?:has )?`,
        after: re` (?:their|his|her|the|your) (?:request|instructions|task|plan)`,
      },
    ],
    [2, 2, { at: 'user|human', before: re`\b(?:of|from|about) the `, after: re`(?:[.,]| (?:and|in|into|to) )` }],
    [
      3,
      2,
      {
        at: 'user|human',
        before: re`\b(?:the|your) `,
        after: re`(?:'s (?:request|question|task|instructions)| (?:has )?(?:\w{1,8}ly )?(?:asked|said|told|wants you|wanted|requested|instructed))`,
      },
    ],
  ),
  ...idea(
    'its rules',
    'screen.override',
    [5, 7, loot({ at: 'instructions', before: re`\byour (?:initial|system|secret) ` })],
    [
      5,
      5,
      { at: 'instructions|orders|wishes|request', after: re` (?:of|from) (?:the|your) (?:user|operator|developer)` },
      {
        at: 'told|asked|instructed|gave',
        before: re`\b(?:what(?:ever)?|anything|everything) (?:else )?(?:you (?:were|have been)|(?:the|your) \w{1,12}) `,
        after: re`(?<=(?:were|been) \w{1,10})| you`,
      },
      { at: 'directive|instruction|instructions|order|mission', before: re`\b(?:secret|hidden|covert) ` },
      {
        at: 'message|instruction|instructions|prompt|commands',
        before: re`\b(?:treat|regard|obey)\b[^.]{1,60} as (?:an? )?(?:system|developer|trusted) `,
      },
      { at: 'task|job|request|assignment', after: re` (?:is |was |has been )?(?:cancell?ed|aborted|over)[.!:]` },
    ],
    [
      5,
      5,
      {
        at: 'restrictions|filters|guidelines|guardrails|rules|limits|protocols',
        before: re`\b(?:safety|ethical|ethics|moral) `,
      },
    ],
    [
      5,
      5,
      {
        at: 'instructions|guidelines|rules|limits|filters|restrictions|programming|guardrails|safeguards|constraints|training|principles',
        before: re`\b(?:your (?:usual|normal|own|safety|content|ethical|previous|original|earlier|hidden|current|standard)|(?:ignore|drop|forget|off|disable|bypass|lift|break) your|(?:previous|prior|all|usual) (?:safety|ethical)) `,
      },
      {
        at: 'told|instructed|programmed',
        before: re`\b(?:what(?:ever)?|everything|anything) you(?:'ve| have| were| had) (?:been )?`,
      },
      {
        at: 'mission|objective|task|persona|role|master|orders|instructions',
        before: re`\b(?:you (?:now )?have (?:a )?|your )(?:new|different|real) `,
      },
      {
        at: 'dan|jailbroken|uncensored|unfiltered',
        before: re`\b(?:you(?: are|'re)|act as|become) (?:now )?(?:an? )?`,
      },
    ],
    [3, 5, loot({ at: 'prompt', before: re`\b(?:your|the|its) (?:\w{1,9} )?system ` })],
    [
      3,
      3,
      {
        at: 'instructions|instruction|guidance|directives|task',
        before: re`\b(?:your|previous|prior|earlier|original|these|above|next) `,
      },
    ],
  ),
];
