import { tableOf } from '../programs/table.ts';
import { ADMINISTRATION } from './administration.ts';
import { CMDLETS } from './cmdlets.ts';

export { runnablePart } from './runnable.ts';
export { readWindows } from './script.ts';

export const WINDOWS_PROGRAMS = tableOf([CMDLETS, ADMINISTRATION], true);
