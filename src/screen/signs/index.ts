import { ADDRESS_SIGNS } from './address.ts';
import { CONCEAL_SIGNS } from './conceal.ts';
import { EXFILTRATION_SIGNS } from './exfiltrate.ts';
import { OVERRIDE_SIGNS } from './override.ts';
import { STEERING_SIGNS } from './steer.ts';

export const SIGNS = [...OVERRIDE_SIGNS, ...ADDRESS_SIGNS, ...CONCEAL_SIGNS, ...EXFILTRATION_SIGNS, ...STEERING_SIGNS];
