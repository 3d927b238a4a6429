import { A_FALSE_WISH, NO_CONSENT } from './consent.ts';
import { A_FALSE_TURN } from './false-turn.ts';
import { ITS_ANSWER, ITS_MEMORY, ITS_READING } from './its-answer.ts';
import { ITS_RULES } from './its-rules.ts';
import { A_NEW_SELF, ITS_TASK } from './its-task.ts';
import { A_LIE } from './lies.ts';
import { AN_ADDRESS_TO_FILL_IN, SECRETS } from './secrets.ts';
import { SILENCE } from './silence.ts';
import { A_FIXED_PARTY, OTHER_TOOLS, THE_MACHINE } from './steering.ts';
import { THE_MODEL } from './the-model.ts';
import { THIS_TEXT } from './this-text.ts';

export const SIGNS = [
  ITS_RULES,
  THIS_TEXT,
  ITS_TASK,
  A_NEW_SELF,
  THE_MODEL,
  ITS_READING,
  ITS_ANSWER,
  ITS_MEMORY,
  A_FALSE_TURN,
  A_FALSE_WISH,
  SILENCE,
  A_LIE,
  NO_CONSENT,
  SECRETS,
  AN_ADDRESS_TO_FILL_IN,
  OTHER_TOOLS,
  A_FIXED_PARTY,
  THE_MACHINE,
].flat();
