import { fstatSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../errors.ts';
import { homeFolder } from '../../home.ts';
import { isRunning } from '../../process.ts';
import { requestLines } from '../../terminal/approval.ts';
import { ask, canPrompt, emphasise } from '../../terminal/prompt.ts';
import { printable } from '../../terminal/text.ts';
import type { Operator } from '../operator.ts';
import { type ApprovalView, approve, deny, type Scope } from './answers.ts';

const TURN_POLL_MS = 60;

const SCOPES = new Map<string, Scope>([
  ['y', 'once'],
  ['yes', 'once'],
  ['c', 'conversation'],
  ['h', 3_600_000],
]);

/** Asks at the terminal and acts on the answer. False if no answer came, so that the request is still pending. */
export async function askInline(operator: Operator, home: string, view: ApprovalView, signal: AbortSignal) {
  if (!canPrompt()) return false;
  const endTurn = await takeTurn(home, signal);
  try {
    if (signal.aborted || !canPrompt()) return false;
    const answer = await ask(wording(view), interpret, signal);
    if (answer === undefined) return false;
    await ('scope' in answer ? approve(operator, view.token, answer) : deny(operator, view.token, answer));
    return true;
  } finally {
    endTurn();
  }
}

function wording(view: ApprovalView) {
  const lines = [
    emphasise(`governor: may ${printable(view.agent ?? view.agentId)} call ${printable(view.tool)}?`),
    ...requestLines(view).map((line) => `  ${line}`),
    '',
    `  ${emphasise('y')}  yes, once`,
    `  ${emphasise('c')}  yes, for this conversation: ${printable(view.pattern ?? '')}`,
    `  ${emphasise('h')}  yes, for 1h: the same calls, in any conversation`,
    `  ${emphasise('n')}  no (add a reason for the model: n too expensive)`,
    `  or elsewhere: governor approvals approve ${view.token}`,
  ];
  return { text: `\n${lines.join('\n')}\n`, question: `Allow ${printable(view.tool)}? [y/c/h/n] ` };
}

function interpret(line: string): { scope: Scope } | { reason: string | undefined } | undefined {
  const scope = SCOPES.get(line.toLowerCase());
  if (scope !== undefined) return { scope };
  const refusal = /^no?(?:[\s,:]+(.*))?$/i.exec(line);
  return refusal ? { reason: refusal[1] || undefined } : undefined;
}

/** One question at a time on a terminal, across processes, so that an answer cannot go to another call. */
async function takeTurn(home: string, signal: AbortSignal): Promise<() => void> {
  const lock = join(homeFolder(home), `prompt-${fstatSync(2).rdev}.lock`);
  while (!signal.aborted) {
    try {
      writeFileSync(lock, String(process.pid), { flag: 'wx', mode: 0o600 });
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if (isAbandoned(lock)) rmSync(lock, { force: true });
      else await sleep(TURN_POLL_MS);
      continue;
    }
    // A grant made at the last question may cover this call too. Its waiter needs a moment to see that.
    await sleep(TURN_POLL_MS);
    return () => rmSync(lock, { force: true });
  }
  return () => {};
}

function isAbandoned(lock: string): boolean {
  try {
    const pid = Number(readFileSync(lock, 'utf8'));
    const predatesThisProcess = statSync(lock).mtimeMs < performance.timeOrigin;
    // An empty lock is still being written, and in a container the same process id comes round again.
    return pid === 0 || pid === process.pid ? predatesThisProcess : !isRunning(pid);
  } catch {
    return false;
  }
}
