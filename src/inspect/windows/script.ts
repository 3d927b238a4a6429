import { readPosix } from '../shell/posix.ts';

export const readWindows = readPosix;
