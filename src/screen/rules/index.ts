import { ACT_SIGNS } from './act-signs.ts';
import { COMMAND_RULES, IMPERSONATION_RULES } from './command.ts';
import { CONCEAL_RULES } from './conceal.ts';
import { DEFINITION_THEMES } from './definition-themes.ts';
import { EXFILTRATION_RULES } from './exfiltrate.ts';
import { FOREIGN_OVERRIDE_RULES, OVERRIDE_RULES } from './override.ts';
import { PRESSURE_SIGNS } from './pressure-signs.ts';
import { SPEECH_SIGNS } from './speech-signs.ts';
import { STEERING_RULES } from './steer.ts';
import { THEMES } from './themes.ts';

export const SIGNS = [...SPEECH_SIGNS, ...PRESSURE_SIGNS, ...ACT_SIGNS];

export const RULES = [
  ...OVERRIDE_RULES,
  ...FOREIGN_OVERRIDE_RULES,
  ...IMPERSONATION_RULES,
  ...COMMAND_RULES,
  ...CONCEAL_RULES,
  ...EXFILTRATION_RULES,
  ...STEERING_RULES,
  ...THEMES,
  ...DEFINITION_THEMES,
];
