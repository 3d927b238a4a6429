import { codeOf } from './errors.ts';

/** Whether a process of this machine exists, even one of another user's. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
